"""Estimates the memory that a room takes, with all that training may add."""

from collections.abc import Iterable, Iterator, Sequence

from app.server.live.room import Room
from bpengine import Timeline, limits
from bpengine.data import InlineData, NamedData, TableData
from bpengine.maths.optimisers import OPTIMISERS
from bpengine.runs.record import CHECKPOINT_BYTES, CURVE_POINTS
from bpengine.step.workspace import MATRICES

# The curves and the parts of any room.
ROOM = 2**20
# A number in a Python list, and the list around a row of them.
CELL, ROW = 40, 80


def held_by(room: Room) -> int:
    """Call it in the room's turn."""
    player = room.desk.player
    return needed_for(player.timeline, player.former_timelines())


def needed_for(timeline: Timeline, former: Iterable[Timeline] = ()) -> int:
    """Data that the runs share counts once."""
    total = network(timeline.network.layers, min(timeline.training.batch_size, len(timeline.dataset)))
    if kept := len(OPTIMISERS[timeline.training.optimizer].remembers):
        total += min(CHECKPOINT_BYTES, CURVE_POINTS * kept * timeline.start.nbytes) + 2 * CELL * kept * len(
            timeline.start
        )
    shared = dict(_data(timeline))
    for each in former:
        total += each.nbytes + CELL * len(each.start)
        shared.update(_data(each))
    return total + sum(shared.values())


def network(layers: Sequence[int], batch: int = 1) -> int:
    """The checkpoints, and the copies in the experiment, the trace, the frames and the stored form."""
    count = limits.count_parameters(layers)
    checkpoints = min(CHECKPOINT_BYTES, CURVE_POINTS * 16 * count)
    return ROOM + checkpoints + 6 * CELL * count + MATRICES * 8 * batch * sum(layers)


def _data(timeline: Timeline) -> Iterator[tuple[int, int]]:
    """The identity and the size of each large object."""
    original, data = timeline.original_dataset, timeline.experiment.data
    # The server has one copy of the digits, however many rooms show them.
    is_shared = isinstance(data, NamedData) and data.name == "mnist"
    for part in ("inputs", "targets", "test_inputs", "test_targets"):
        for array in (getattr(original, part), getattr(timeline.dataset, part)):
            if not (is_shared and array is getattr(original, part)):
                yield id(array), array.nbytes
    match data:
        case TableData(table=table):
            yield id(table.rows), len(table.rows) * (ROW + CELL * len(table.columns))
        case InlineData(inputs=inputs, targets=targets, test_inputs=test_inputs):
            row = 2 * ROW + CELL * (len(inputs[0]) + len(targets[0]))
            yield id(original), (len(inputs) + len(test_inputs)) * row
