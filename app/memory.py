"""Estimates the memory that rooms take, so that too much can be refused before it is allocated.

It reads the rooms outside their turns. That is safe, since it only looks at sizes.
"""

from collections.abc import Iterable, Iterator, Sequence

from app.live import commands
from app.live.commands import Command
from app.live.room import Room
from bpengine import Timeline, limits
from bpengine.data import InlineData, TableData
from bpengine.timeline import CHECKPOINT_BYTES, CURVE_POINTS

# A room with a small network and little data, once its curves and checkpoints are full.
SMALL_ROOM = 2 * 2**20
# A number in a Python list, and the list around a row of them.
CELL, ROW = 40, 80
# What reading a file takes at its peak, for each of its bytes.
PER_UPLOADED_BYTE = 16


def held_by(rooms: Iterable[Room]) -> int:
    """With all that training and the waiting commands may add. What rooms share counts once."""
    total, shared = 0, dict[int, int]()
    for room in rooms:
        player = room.desk.player
        timeline = player.timeline
        total += _network(timeline.network.layers, _batch(timeline))
        total += sum(needed_for(room, command) for _, command in room.inbox.copy())
        shared.update(_data(timeline))
        for former, *_ in player.undo_stack.copy():
            total += former.nbytes + CELL * len(former.start)
            shared.update(_data(former))
    return total + sum(shared.values())


def needed_for(room: Room, command: Command) -> int:
    """About the most that a command adds. It is 0 for all that a lesson under way needs."""
    timeline = room.desk.player.timeline
    layers, batch = timeline.network.layers, _batch(timeline)
    match command:
        case commands.Open():
            return needed_to_open(command)
        case commands.Reshape(hidden=list(hidden)):
            return _network([layers[0], *hidden, layers[-1]], batch)
        case commands.ChooseData():
            return SMALL_ROOM + _network(layers, batch)
        case commands.Configure(changes={"batch_size": int(size)}) if size > batch:
            return _trace(layers, min(size, len(timeline.dataset)))
        case commands.SetSample():
            return timeline.dataset.inputs.nbytes
    return 0


def needed_to_open(command: commands.Open) -> int:
    """A short link can ask for the largest network there is."""
    return _parameters(limits.PARAMETERS) if command.link else SMALL_ROOM


def _batch(timeline: Timeline) -> int:
    return min(timeline.training.batch_size, len(timeline.dataset))


def _network(layers: Sequence[int], batch: int) -> int:
    return _parameters(min(limits.count_parameters(layers), limits.PARAMETERS)) + _trace(layers, batch)


def _parameters(count: int) -> int:
    """The checkpoints, and the copies in the experiment, the trace, the frames and the stored form."""
    return SMALL_ROOM // 2 + min(CHECKPOINT_BYTES, CURVE_POINTS * 16 * count) + 6 * CELL * count


def _trace(layers: Sequence[int], batch: int) -> int:
    return 5 * 8 * min(batch * sum(layers), limits.BATCH_TIMES_NEURONS)


def _data(timeline: Timeline) -> Iterator[tuple[int, int]]:
    """The identity and the size of each large object."""
    for dataset in (timeline.original_dataset, timeline.dataset):
        for array in (dataset.inputs, dataset.targets, dataset.test_inputs, dataset.test_targets):
            yield id(array if array.base is None else array.base), array.nbytes
    match timeline.experiment.data:
        case TableData(table=table):
            yield id(table.rows), len(table.rows) * (ROW + CELL * len(table.columns))
        case InlineData(inputs=inputs, targets=targets, test_inputs=test_inputs):
            row = 2 * ROW + CELL * (len(inputs[0]) + len(targets[0]))
            yield id(timeline.original_dataset), (len(inputs) + len(test_inputs)) * row
