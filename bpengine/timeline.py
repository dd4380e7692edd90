"""A run that remembers: its curves, and the way back to any earlier step.

Going back is a checkpoint plus a replay. The replay makes each mid-run change again at its step.
Checkpoints and curves thin out as the run grows, so their memory is bounded.
"""

import copy
import math
from collections.abc import Mapping

import numpy as np

from bpengine import limits
from bpengine.arrays import Matrix
from bpengine.data import Dataset, SampleEdit
from bpengine.errors import InputError
from bpengine.experiment import Change, Experiment, Measurement, Progress, Training
from bpengine.network import Parameter
from bpengine.run import NO_GOAL, Checkpoint, Goal, Run, Stop
from bpengine.training import Position
from bpengine.work import SLICE_WORK, Work, finish

CURVE_POINTS = 400
CHECKPOINT_BYTES = 16 * 2**20
SIZE_SAMPLES = 256
# Up to this many multiplications, scoring is cheap enough to do after every early step.
CHEAP_SCORING = 1_000_000


class Timeline(Run):
    def __init__(self, experiment: Experiment, dataset: Dataset | None = None) -> None:
        super().__init__(experiment, dataset)
        saved, step = experiment.progress, self.position.step
        self.changes = {change.step: change for change in saved.changes} if saved else {}
        self.history = {point.step: point for point in saved.history} if saved else {}
        self.changes[step] = self._change_here({})
        self.last_step = max([step, *self.history])
        # Another machine may round a replay differently, so the state that was opened always counts.
        self._anchor: Checkpoint | None = self.checkpoint()
        self._checkpoints: dict[int, Checkpoint] = {}
        if saved:
            self._check_past()
        cheap = len(self.dataset) * len(self.start) <= CHEAP_SCORING
        self._least_stride = (
            1 if cheap else _power_of_two(len(self.dataset) * len(self.start) / self.step_work / 4)
        )
        self._record()

    @property
    def first_step(self) -> int:
        """The earliest step that a replay can reach."""
        return 0 if 0 in self.changes or self._anchor is None else self._anchor.position.step

    @property
    def nbytes(self) -> int:
        """About how much memory this holds, beside its data."""
        return (len(self._checkpoints) + 3) * (2 * self.start.nbytes + 600) + 1000 * len(self.history)

    def advance(self, steps: int, goal: Goal = NO_GOAL) -> Stop | None:
        end = self.position.step + steps
        stopped = None
        while stopped is None and (step := self.position.step) < end:
            strides = (stride - step % stride + step for stride in self._strides())
            pinned = [*self.changes, self._anchor.position.step] if self._anchor else self.changes
            pause = min(end, *strides, *(later for later in pinned if later > step))
            stopped = super().advance(pause - step, goal)
            if self.position.step > step:
                self._arrive()
        return stopped

    def seek(self, step: int) -> None:
        """Goes to any step, earlier or later. The network is exactly as it was then."""
        finish(self.seeking(step))

    def seeking(self, step: int) -> Work[None]:
        """`seek` in short slices; yields the share done."""
        step = max(step, self.first_step)
        known = [checkpoint for checkpoint in self._known() if checkpoint.position.step <= step]
        nearest = max(known, key=lambda checkpoint: checkpoint.position.step, default=None)
        here = self.position.step
        if nearest and not nearest.position.step <= here <= step:
            self.restore(nearest)
        elif here > step:
            self.restore(self._start())
            self._record()
        first = self.position.step
        while (left := step - self.position.step) > 0:
            if self.advance(min(left, self.steps_in(SLICE_WORK))):
                return
            # The last checkpoint before the destination makes the next single step back instant.
            if self.position.step < step:
                self._checkpoints[-1] = self.checkpoint()
                yield (self.position.step - first) / (step - first)

    def edit(
        self,
        *,
        training: Training | None = None,
        parameters: Mapping[Parameter, float] | None = None,
        sample: SampleEdit | None = None,
    ) -> None:
        """Changes the run from this step on, and forgets its former future. A bad edit changes nothing."""
        before, step = self.checkpoint(), self.position.step
        typed = {self.network.index(place): value for place, value in (parameters or {}).items()}
        edits = self.edits
        if sample:
            edits = [edit for edit in edits if edit.replace(value=sample.value) != sample] + [sample]
        try:
            change = self._change_here(typed).replace(training=training or self.training, edits=edits)
            self._apply(change)
            self.check_finite()
        except InputError:
            self.restore(before)
            raise
        self.changes = {at: earlier for at, earlier in self.changes.items() if at < step}
        self.history = {at: point for at, point in self.history.items() if at < step}
        self._checkpoints = {at: kept for at, kept in self._checkpoints.items() if 0 <= at < step}
        if len(self.changes) >= limits.CHANGES - 2:
            self.changes, self._checkpoints, self._anchor = {}, {}, None
        if 0 not in self.changes and (self._anchor is None or self._anchor.position.step >= step):
            self._anchor = self.checkpoint()
        elif self._anchor and self._anchor.position.step >= step:
            self._anchor = None
        if step == 0:
            self.start = self.network.parameters.copy()
        self.changes[step], self.last_step = change, step
        self._record()

    def fork(self) -> "Timeline":
        """An independent copy, which shares the data and the checkpoints."""
        twin = copy.copy(self)
        twin.changes, twin.history = dict(self.changes), dict(self.history)
        twin._checkpoints = dict(self._checkpoints)
        twin.restore(self.checkpoint())
        return twin

    def path(self) -> tuple[list[float], Matrix]:
        """The epochs of the checkpoints up to now, and a row of all parameters for each."""
        past = {kept.position.step: kept for kept in (*self._known(), self.checkpoint())}
        kept = [past[step] for step in sorted(past) if step <= self.position.step]
        epochs = [each.position.epoch + each.position.offset / len(self.dataset) for each in kept]
        return epochs, np.array([each.parameters for each in kept])

    def measure(self) -> Measurement:
        """The curves' point for this step. δ is averaged over the training set, or an even part of it."""
        score, trace, data = self.score(), self.peek(), self.dataset
        every = math.ceil(len(data) / SIZE_SAMPLES)
        typical = self.trace_on(data.inputs[::every].copy(), data.targets[::every].copy())
        return Measurement(
            step=self.position.step,
            epoch=self.epochs,
            cost=score.cost,
            test_cost=score.test_cost,
            sample_cost=float(trace.sample_costs[0]),
            delta_sizes=[_mean_length(layer.delta) for layer in typical.layers],
            change_sizes=[_mean_length(layer.weight_change.reshape(1, -1)) for layer in trace.layers],
        )

    def _progress(self) -> Progress:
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
        return super()._progress().replace(changes=changes, history=history)

    def _check_past(self) -> None:
        """Refuses a file whose changes or start could not be replayed."""
        now, data = self.checkpoint(), self.original_dataset
        # The inputs may be large, so they are copied once for all changes.
        data.edited([edit for change in self.changes.values() for edit in change.edits])
        for change in self.changes.values():
            of_targets = [edit for edit in change.edits if edit.part == "targets"]
            self.experiment.check_fit(data.edited(of_targets), change.training)
        if 0 in self.changes:
            self.restore(self._start())
            self.check_finite()
            self.restore(now)

    def _known(self) -> list[Checkpoint]:
        return [*self._checkpoints.values(), *([self._anchor] if self._anchor else [])]

    def _strides(self) -> tuple[int, int]:
        """How many steps lie between the curves' points, and between checkpoints."""
        room = min(CURVE_POINTS, CHECKPOINT_BYTES // (2 * self.start.nbytes))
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

    def _apply(self, change: Change) -> None:
        self.configure(change.training, change.edits)
        for index, value in change.parameters:
            self.network.parameters[index] = value

    def _start(self) -> Checkpoint:
        first = self.changes[0]
        return Checkpoint(Position(), self.start, np.zeros_like(self.start), first.training, first.edits)

    def _arrive(self) -> None:
        step = self.position.step
        if self._anchor and self._anchor.position.step == step:
            self.restore(self._anchor)
        elif step in self.changes:
            before = self.checkpoint()
            self._apply(self.changes[step])
            # Only in a file that was altered since can a change overflow. It is then left out.
            if not self._is_finite():
                self.restore(before)
                self.changes[step] = self._change_here({}).replace(parameters=[])
        self._record()

    def _record(self) -> None:
        step, former = self.position.step, self._strides()
        self.last_step = max(self.last_step, step)
        points, checkpoints = self._strides()
        if (points, checkpoints) != former:
            self.history = {at: point for at, point in self.history.items() if at % points == 0}
            self._checkpoints = {at: kept for at, kept in self._checkpoints.items() if at % checkpoints == 0}
        if step % points == 0 and step not in self.history:
            self.history[step] = self.measure()
        if step % checkpoints == 0:
            self._checkpoints[step] = self.checkpoint()


def _power_of_two(at_least: float) -> int:
    return 1 << max(0, math.ceil(at_least) - 1).bit_length()


def _mean_length(rows: Matrix) -> float:
    """Just before a run diverges the squares overflow; the curve then shows the largest float."""
    with np.errstate(all="ignore"):
        length = float(np.sqrt(np.einsum("ij,ij->i", rows, rows)).mean())
    return length if math.isfinite(length) else float(np.finfo(float).max)
