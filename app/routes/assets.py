"""Scripts, styles and fonts. Each is compressed once, not per request."""

import gzip
import hashlib
import mimetypes
from functools import lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response

router = APIRouter()

ROOT = Path(__file__).resolve().parents[2]
STATIC = ROOT / "static"
# Python's own table, since the system's may call a script plain text.
TYPES = mimetypes.MimeTypes()
TYPES.add_type("font/woff2", ".woff2")


class Packed(NamedTuple):
    content: bytes
    etag: str


@router.get("/static/vendor/plotly.js")
def plotly(request: Request) -> Response:
    return _send(request, Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))))


@router.get("/static/{name:path}")
def static(request: Request, name: str) -> Response:
    try:
        path = (STATIC / name).resolve()
        if path.is_relative_to(STATIC) and path.is_file():
            return _send(request, path)
    except (OSError, ValueError):
        pass
    raise HTTPException(404)


def _send(request: Request, path: Path) -> Response:
    packed = _pack(path, path.stat().st_mtime_ns)
    headers = {"ETag": packed.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    media_type = TYPES.guess_type(path)[0]
    if request.headers.get("if-none-match") == packed.etag:
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(path.read_bytes(), media_type=media_type, headers=headers)
    return Response(packed.content, media_type=media_type, headers={**headers, "Content-Encoding": "gzip"})


@lru_cache(maxsize=512)
def _pack(path: Path, modified: int) -> Packed:
    content = path.read_bytes()
    return Packed(gzip.compress(content, 6), f'W/"{hashlib.sha256(content).hexdigest()[:16]}"')
