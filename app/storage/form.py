"""The stored form of a room: three pieces of gzipped JSON, each written only when it has changed.

`data` is the experiment's data section, `run` the rest of the experiment, and `memo` the room's memo.
"""

import gzip
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from app.classroom.room import ClassRoom
from app.live.room import Room
from bpengine import Experiment, Timeline
from bpengine.data import Data, InlineData, NamedData, TableData
from bpengine.data.dataset import Source

FORMAT = 1
PIECES = frozenset({"data", "run", "memo"})
# No other thread runs while JSON is made or read, so a large table goes in lines of this many cells.
LINE_CELLS = 5000

_DATA: TypeAdapter[Source] = TypeAdapter(Data)


@dataclass(frozen=True)
class Snapshot:
    """A room at one moment. It is quick to take, and can be packed while the room goes on."""

    timeline: Timeline
    revision: int
    memo: bytes

    @classmethod
    def of(cls, room: Room) -> "Snapshot":
        player = room.desk.player
        return cls(player.timeline.fork(), player.revision, to_json(room.memo()))

    def changed_since(self, earlier: "Snapshot | None") -> set[str]:
        if earlier is None:
            return set(PIECES)
        changed = {
            "data": self.timeline.original_dataset is not earlier.timeline.original_dataset,
            "run": self.revision != earlier.revision,
            "memo": self.memo != earlier.memo,
        }
        return {name for name in PIECES if changed[name]}

    def numbers_in(self, names: Iterable[str]) -> int:
        tables = _tables(self.timeline.experiment.data).values()
        cells = sum(len(rows) * len(rows[0]) for rows in tables if rows)
        return sum({"data": cells, "run": 3 * len(self.timeline.start), "memo": 0}[name] for name in names)

    def pack(self, names: Iterable[str]) -> dict[str, bytes]:
        lines = {"data": _data_lines(self.timeline), "run": _run_lines(self.timeline), "memo": [self.memo]}
        return {name: _gzipped(lines[name]) for name in names}


def unpack(pieces: Mapping[str, bytes]) -> Room:
    head, *lines = gzip.decompress(pieces["data"]).splitlines()
    data = _DATA.validate_json(head)
    for line in lines:
        name, rows = from_json(line)
        _tables(data)[name].extend(rows)
    run = from_json(gzip.decompress(pieces["run"]))
    room = ClassRoom(Timeline(Experiment.model_validate({**run, "data": data.replace(**run["data"])})))
    room.recall(from_json(gzip.decompress(pieces["memo"])))
    return room


def _run_lines(timeline: Timeline) -> Iterator[bytes]:
    # Saving the real data would read all of it. A stand-in carries the edits, which belong to the run.
    run = timeline.fork()
    run.experiment = run.experiment.model_copy(update={"data": NamedData(name="xor")})
    yield to_json(run.saved(), exclude={"data": set(NamedData.model_fields) - {"edits"}})


def _data_lines(timeline: Timeline) -> Iterator[bytes]:
    """The data section with the first row of each table, and then the other rows."""
    data = timeline.experiment.data.portable(timeline.original_dataset)
    first_rows: dict[str, Any] = {name: rows[:1] for name, rows in _tables(data).items()}
    if isinstance(data, TableData):
        first_rows = {"table": data.table.model_copy(update=first_rows)}
    yield to_json(data.model_copy(update={**first_rows, "edits": []}))
    for name, rows in _tables(data).items():
        count = 1 + LINE_CELLS // len(rows[0]) if rows else 1
        for start in range(1, len(rows), count):
            yield to_json([name, rows[start : start + count]])


def _tables(data: Source) -> dict[str, list[Any]]:
    if isinstance(data, InlineData):
        return {name: getattr(data, name) for name in ("inputs", "targets", "test_inputs", "test_targets")}
    return {"rows": data.table.rows} if isinstance(data, TableData) else {}


def _gzipped(lines: Iterable[bytes]) -> bytes:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1, mtime=0) as file:
        file.writelines(line + b"\n" for line in lines)
    return packed.getvalue()
