"""Where samples come from. One key of an experiment's `data` section tells which source it is."""

from typing import Annotated

from pydantic import Discriminator, Tag

from bpengine.data.dataset import Dataset, SampleEdit, Source
from bpengine.data.idx import IdxData
from bpengine.data.inline import InlineData
from bpengine.data.named import NamedData
from bpengine.data.tabular import FileData, TableData

__all__ = ["Data", "Dataset", "FileData", "IdxData", "InlineData", "NamedData", "SampleEdit", "TableData"]


def _kind(data: object) -> str:
    keys = type(data).model_fields if isinstance(data, Source) else data if isinstance(data, dict) else {}
    return next((f"<{key}>" for key in ("file", "idx", "table", "name") if key in keys), "<inline>")


Data = Annotated[
    Annotated[InlineData, Tag("<inline>")]
    | Annotated[NamedData, Tag("<name>")]
    | Annotated[TableData, Tag("<table>")]
    | Annotated[FileData, Tag("<file>")]
    | Annotated[IdxData, Tag("<idx>")],
    Discriminator(_kind),
]
