"""Paths in an experiment: allowed only where the user's own computer reads the user's own file."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from bpengine.errors import InputError


def _resolve(path: str, info: ValidationInfo) -> str:
    if info.context is None:
        raise InputError("data.{key} works on the command line only.", key=info.field_name or "file")
    return str((Path(info.context["folder"]) / Path(path).expanduser()).absolute())


LocalPath = Annotated[str, AfterValidator(_resolve)]
