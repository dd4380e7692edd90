"""From an uploaded table to a run: its preview, its samples, and a network that suits them.

Between the preview and its use a table stays pickled: that is compact, and quick to hand to the worker.
"""

import base64
import pickle
from collections.abc import Sequence
from dataclasses import asdict
from weakref import WeakKeyDictionary

import numpy as np
from pydantic_core import to_json

from app.live.editing import output_for
from app.live.room import Room
from bpengine import Experiment, InputError, Run, files, tables
from bpengine.data import Dataset, InlineData, TableData
from bpengine.data.tabular import Choices, default_test_share
from bpengine.experiment import Architecture, Training
from bpengine.tables import Cell, ReadOptions, Table
from bpengine.tables.table import shown

SHELF_BYTES = 200 * 2**20
PREVIEW_ROWS = 5
LISTED = 20


class Shelf:
    """Each room's table that waits for its choices. When it is full, the oldest go."""

    def __init__(self, room_for: int = SHELF_BYTES) -> None:
        self._tables: WeakKeyDictionary[Room, bytes] = WeakKeyDictionary()
        self._room_for = room_for

    def put(self, room: Room, packed: bytes) -> None:
        self.drop(room)
        while self._tables and len(packed) + sum(map(len, self._tables.values())) > self._room_for:
            self.drop(next(iter(self._tables)))
        self._tables[room] = packed

    def get(self, room: Room) -> bytes:
        if room not in self._tables:
            raise InputError("The server no longer has this table. Open it again.")
        return self._tables[room]

    def drop(self, room: Room) -> None:
        self._tables.pop(room, None)


def read(content: bytes, options: ReadOptions) -> tuple[bytes, bytes]:
    """The pickled table, and its preview as JSON."""
    reading = tables.read(content, options)
    how = {
        "options": reading.options,
        "sheets": reading.sheets,
        "skipped": len(reading.skipped_lines),
        "skipped_lines": reading.skipped_lines[:LISTED],
    }
    return pickle.dumps(reading.table), to_json({**_preview(reading.table, None), "reading": how})


def review(packed: bytes, choices: Choices) -> bytes:
    """The preview of a table that is in use."""
    return to_json(_preview(pickle.loads(packed), choices))


def choices_of(data: TableData, dataset: Dataset) -> Choices:
    explicit = data.portable(dataset)
    kept = Choices.model_fields.keys() - {"encoding"}
    return Choices(**{key: getattr(explicit, key) for key in kept})


def build(packed: bytes, choices: Choices) -> tuple[TableData, Dataset]:
    data = TableData(table=pickle.loads(packed), **dict(choices))
    dataset = data.build()
    return data.portable(dataset), dataset


def unpack(document: bytes) -> tuple[Experiment, Dataset | None]:
    """An experiment file with its samples. Built-in ones are left to the server, whose rooms share them."""
    experiment = files.parse(document)
    if not isinstance(data := experiment.data, TableData | InlineData):
        return experiment, None
    dataset = data.build(experiment.network.layers[-1])
    return experiment.replace(data=data.portable(dataset)), dataset


def experiment_for(data: TableData, dataset: Dataset, title: str, former: Run | None = None) -> Experiment:
    """A network that learns these samples as it is, or the former one where it has the same kind of task."""
    inputs, outputs = dataset.inputs.shape[1], dataset.targets.shape[1]
    if former and former.dataset.task == dataset.task:
        layers = [inputs, *former.network.layers[1:-1], outputs]
        network = former.experiment.network.replace(layers=layers, weights=None, biases=None)
        return Experiment(
            title=title, seed=former.experiment.seed, network=network, data=data, training=former.training
        )
    output, cost = output_for(dataset)
    hidden = max(6, min(inputs, 12), min(outputs, 24))
    # A linear output needs shorter steps, and so do many inputs, which often move together.
    rate = (0.03 if output == "linear" else 0.1) * min(1, 20 / inputs)
    training = Training(
        cost="cross_entropy" if output == "sigmoid" else cost,
        learning_rate=float(f"{rate:.1g}"),
        batch_size=1 if len(dataset) < 50 else 10 if len(dataset) < 5000 else 32,
    )
    network = Architecture(layers=[inputs, hidden, outputs], activations=["tanh", output])
    return Experiment(title=title, network=network, data=data, training=training)


def _preview(table: Table, choices: Choices | None) -> dict[str, object]:
    profiles = tables.describe(table)
    inputs, targets = ([p for p in profiles if p.role == role] for role in ("input", "target"))
    defaults = {
        "inputs": [profile.name for profile in inputs],
        "target": [profile.name for profile in targets],
        "task": None,
        "test_share": default_test_share(inputs, len(table.rows)),
    }
    columns = [
        {
            **asdict(profile),
            "first": [shown(cell) if isinstance(cell, str) else cell for cell in cells[:PREVIEW_ROWS]],
            "gap_rows": _gap_rows(cells) if profile.gaps else "",
        }
        for profile, cells in zip(profiles, table.by_column().values(), strict=True)
    ]
    doubts = [{"template": each.template, "values": each.values} for each in tables.doubts(table, profiles)]
    return {
        "rows": len(table.rows),
        "columns": columns,
        "doubts": doubts[:LISTED],
        "choices": choices or defaults,
    }


def _gap_rows(cells: Sequence[Cell]) -> str:
    """A bit for each row, so that the page can count the rows with gaps for any choice of columns."""
    return base64.b64encode(np.packbits([cell is None for cell in cells]).tobytes()).decode()
