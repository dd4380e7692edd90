"""Guided lessons: the files in this folder, and teachers' own. docs/lessons.md describes the format."""

import tomllib
from pathlib import Path

from app.classroom.lessons.model import Lesson
from bpengine import InputError
from bpengine.schema import named_errors

FILE_BYTES = 200_000

# A file's number gives the order, and is no part of its name.
SHIPPED = {path.stem.partition("-")[2]: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def shipped(name: str) -> bytes:
    if name not in SHIPPED:
        raise InputError("There is no lesson called “{name}”.", name=name[:50])
    return SHIPPED[name].read_bytes()


def parse(document: bytes) -> Lesson:
    if len(document) > FILE_BYTES:
        raise InputError("A lesson file has at most {limit} kB.", limit=FILE_BYTES // 1000)
    try:
        content = tomllib.loads(document.decode("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError("This lesson file is not valid TOML: {reason}.", reason=str(error)[-200:]) from None
    except (ValueError, RecursionError):
        raise InputError("This is not a lesson file: it must be TOML, saved as UTF-8.") from None
    with named_errors():
        return Lesson.model_validate(content)
