"""Files on disk, with errors that a user can act on."""

import os
from pathlib import Path

from bpengine.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(
            "Cannot read {path}: {reason}.", path=str(path), reason=str(error.strerror)
        ) from None
    if len(content) > limit:
        raise InputError("The file is larger than the limit of {limit} MB.", limit=limit >> 20)
    return content


def write_whole(path: Path, content: bytes) -> None:
    """Replaces the file in one move, so that a crash leaves the old one or the new one, never half."""
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            "Cannot write {path}: {reason}.", path=str(path), reason=str(error.strerror)
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
