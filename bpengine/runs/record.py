"""What a run keeps of its past: the points of its curves, checkpoints, and the changes made on the way.

Curves and checkpoints thin out as the run grows, so their memory is bounded.
"""

import copy
import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from bpengine import limits
from bpengine.arrays import Matrix, Vector
from bpengine.data import Dataset
from bpengine.maths.optimisers import OPTIMISERS, Memory
from bpengine.runs.curves import measure
from bpengine.runs.experiment import Change, Experiment, Measurement
from bpengine.runs.run import Checkpoint, Run
from bpengine.step.learning import Position

CURVE_POINTS = 400
CHECKPOINT_BYTES = 16 * 2**20
# Up to this many multiplications, scoring is cheap enough to do after every early step.
CHEAP_SCORING = 1_000_000


class RecordedRun(Run):
    def __init__(self, experiment: Experiment, dataset: Dataset | None = None) -> None:
        super().__init__(experiment, dataset)
        saved, step = experiment.progress, self.position.step
        self.changes = {change.step: change for change in saved.changes} if saved else {}
        self.history = {point.step: point for point in saved.history} if saved else {}
        self.changes[step] = self._change_here({})
        self.last_step = max([step, *self.history])
        self._checkpoints = {step: self.checkpoint()}
        self._recalled_until = self.last_step
        """Up to here, the past was read from a file or from storage."""
        scoring = len(self.dataset) * len(self.start)
        self._least_stride = 1 if scoring <= CHEAP_SCORING else _power_of_two(scoring / self.step_work / 4)

    @property
    def first_step(self) -> int:
        """The earliest step that a replay can reach."""
        return min(self._checkpoints)

    @property
    def checkpoint_bytes(self) -> int:
        return self.start.nbytes * (2 + len(OPTIMISERS[self.training.optimizer].remembers))

    @property
    def nbytes(self) -> int:
        """About how much memory this holds, beside its data."""
        return (len(self._checkpoints) + 3) * (self.checkpoint_bytes + 600) + 1000 * len(self.history)

    def fork(self) -> Self:
        """An independent copy, which shares the data and the checkpoints."""
        twin = copy.copy(self)
        twin.changes, twin.history = dict(self.changes), dict(self.history)
        twin._checkpoints = dict(self._checkpoints)
        twin.restore(self.checkpoint())
        return twin

    def checkpoints(self, at_most: int = CURVE_POINTS) -> list[Checkpoint]:
        """About so many, evenly spread, without the start and the present: what `saved` leaves out."""
        spread = self._spread(max(self._strides()[1], _power_of_two(self.last_step / at_most)))
        return [kept for at, kept in spread.items() if at not in (0, self.position.step)]

    def recall(self, states: Iterable[tuple[Position, Vector, Memory]]) -> None:
        """Gives a run that was just opened its checkpoints back."""
        steps = sorted(self.changes)
        for position, parameters, memory in states:
            then = self.changes[steps[bisect_right(steps, position.step) - 1]]
            self._checkpoints[position.step] = Checkpoint(
                position, parameters, memory, then.training, then.edits
            )

    def curves(self) -> list[Measurement]:
        """Their points in order, with the present among them."""
        present = {} if self.position.step in self.history else {self.position.step: measure(self)}
        return [point for _, point in sorted((self.history | present).items())]

    def path(self, which: list[int] | slice = slice(None)) -> tuple[list[float], Matrix]:
        """The epochs of the checkpoints up to now, and for each a row of all parameters, or of these."""
        now = self.position.step
        kept = [*(kept for at, kept in sorted(self._checkpoints.items()) if at < now), self.checkpoint()]
        epochs = [each.position.epoch + each.position.offset / len(self.dataset) for each in kept]
        return epochs, np.array([each.parameters[which] for each in kept])

    def outline(self) -> dict[str, Any]:
        # Opening a file notes its settings as a change; where they changed nothing, that need not be kept.
        changes: list[Change] = []
        for _, change in sorted(self.changes.items()):
            last = changes[-1] if changes else None
            if (
                not last
                or change.parameters
                or (change.training, change.edits) != (last.training, last.edits)
            ):
                changes.append(change)
        history = [point for _, point in sorted(self.history.items())]
        return {**super().outline(), "changes": changes, "history": history}

    def _forget_oldest_changes(self) -> None:
        """A quarter of them. The way back then ends at the next checkpoint."""
        oldest = sorted(self.changes)[limits.CHANGES // 4 - 1]
        self._checkpoints = {at: kept for at, kept in self._checkpoints.items() if at >= oldest}
        step = self.first_step
        kept = self._checkpoints[step]
        self.changes = {at: change for at, change in self.changes.items() if at > step}
        self.changes[step] = Change(step=step, training=kept.training, edits=kept.edits)

    def _keep_checkpoint(self) -> None:
        self._checkpoints[self.position.step] = self.checkpoint()
        self._checkpoints = self._spread(self._strides()[1])

    def _spread(self, stride: int) -> dict[int, Checkpoint]:
        """The first checkpoint of each stride and of each quarter of the changes, and where stretches end."""
        changes, firsts = sorted(self.changes), dict[tuple[int, int], int]()
        for at in sorted(self._checkpoints):
            firsts.setdefault((at // stride, bisect_right(changes, at) // (limits.CHANGES // 4)), at)
        wanted = {*firsts.values(), self._recalled_until, self.last_step}
        return {at: kept for at, kept in sorted(self._checkpoints.items()) if at in wanted}

    def _strides(self) -> tuple[int, int]:
        """How many steps lie between the curves' points, and between checkpoints."""
        room = min(CURVE_POINTS, CHECKPOINT_BYTES // self.checkpoint_bytes)
        points, checkpoints = (_power_of_two(self.last_step / count) for count in (CURVE_POINTS, room))
        return max(points, self._least_stride), max(checkpoints, self._least_stride)

    def _change_here(self, typed: Mapping[int, float]) -> Change:
        earlier = self.changes.get(self.position.step)
        parameters = {**dict(earlier.parameters if earlier else []), **typed}
        return Change.model_construct(
            step=self.position.step,
            training=self.training,
            edits=self.edits,
            parameters=[*parameters.items()],
        )

    def _record(self) -> None:
        step, former = self.position.step, self._strides()
        if step > self.last_step:
            if self.last_step % former[0]:
                self.history.pop(self.last_step, None)
            self.last_step = step
        points, checkpoints = self._strides()
        if (points, checkpoints) != former:
            self.history = {at: point for at, point in self.history.items() if at % points == 0}
            self._checkpoints = self._spread(checkpoints)
        if step % points == 0 and step not in self.history:
            self.history[step] = measure(self)
        if step % checkpoints == 0 and step not in self._checkpoints:
            self._checkpoints[step] = self.checkpoint()


def _power_of_two(at_least: float) -> int:
    return 1 << max(0, math.ceil(at_least) - 1).bit_length()
