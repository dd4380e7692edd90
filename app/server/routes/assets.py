"""Scripts, styles and fonts. Each is compressed once, not per request."""

import gzip
import hashlib
import mimetypes
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response

from app.assets import every_file

router = APIRouter()

# Python's own table, since the system's may call a script plain text.
TYPES = mimetypes.MimeTypes()
TYPES.add_type("font/woff2", ".woff2")


class Packed(NamedTuple):
    content: bytes
    compressed: bytes
    etag: str


@router.get("/static/{name:path}")
def static(request: Request, name: str) -> Response:
    if (path := every_file().get(name)) is None:
        raise HTTPException(404)
    packed = _pack(path, path.stat().st_mtime_ns)
    headers = {"ETag": packed.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    media_type = TYPES.guess_type(path)[0]
    if request.headers.get("if-none-match") == packed.etag:
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(packed.content, media_type=media_type, headers=headers)
    return Response(packed.compressed, media_type=media_type, headers={**headers, "Content-Encoding": "gzip"})


@lru_cache(maxsize=512)
def _pack(path: Path, modified: int) -> Packed:
    plain = path.read_bytes()
    return Packed(plain, gzip.compress(plain, 6), f'W/"{hashlib.sha256(plain).hexdigest()[:16]}"')
