"""Paths in an experiment: allowed only where the user's own computer reads the user's own file."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from bpengine.errors import InputError


def _resolve(path: str, info: ValidationInfo) -> str:
    if info.context is None:
        raise InputError("data.{key} works on the command line only.", key=info.field_name or "file")
    # Path.expanduser would raise for an unknown user, where this leaves a file that is not found.
    return str((Path(info.context["folder"]) / os.path.expanduser(path)).absolute())  # noqa: PTH111


LocalPath = Annotated[str, Field(pattern=r"^[^\x00]*$"), AfterValidator(_resolve)]
