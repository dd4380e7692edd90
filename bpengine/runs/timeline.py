"""A run that can be edited on its way, and go back to any earlier step.

Going back is a checkpoint plus a replay. The replay makes each mid-run change again at its step.

The past of a run that was opened is only *recalled*: another processor or version took those steps, and may
have rounded differently. A replay of it counts once it has arrived at the next checkpoint or point of the
curves. Where it does not, the past has a gap.
"""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bpengine import limits
from bpengine.data import Dataset, SampleEdit
from bpengine.errors import InputError
from bpengine.maths.optimisers import Memory
from bpengine.runs.curves import measure
from bpengine.runs.experiment import Change, Experiment
from bpengine.runs.record import RecordedRun
from bpengine.runs.run import NO_GOAL, Checkpoint, Goal, Stop
from bpengine.step.learning import Position
from bpengine.step.set_up import Training
from bpengine.step.wiring import Parameter
from bpengine.work import SLICE_WORK, Work, finish, part

Halt = Stop | Literal["gap"]


class Timeline(RecordedRun):
    def __init__(self, experiment: Experiment, dataset: Dataset | None = None) -> None:
        super().__init__(experiment, dataset)
        self._sure_until = self._sure_from(self.position.step)
        # The last state before a journey's end, which makes the next single step back instant.
        self._shortcut: tuple[Checkpoint, float] | None = None
        if experiment.progress:
            self._check_past()
        self._record()

    @property
    def sure_steps(self) -> float:
        """How far `advance` can go before it has to look ahead, which may take long."""
        return self._sure_until - self.position.step

    def advance(self, steps: int, goal: Goal = NO_GOAL) -> Stop | None:
        end = self.position.step + steps
        stopped = None
        while stopped is None and (step := self.position.step) < end:
            if not self.sure_steps:
                finish(self.looking_ahead())
                continue
            strides = (stride - step % stride + step for stride in self._strides())
            pause = min(end, self._sure_until, *strides, self._next_change())
            stopped = super().advance(int(pause) - step, goal)
            if self.position.step > step:
                self._arrive()
        return stopped

    def looking_ahead(self) -> Work[bool]:
        """Makes sure of the next recalled steps. If they are a gap, goes on to its end and returns False."""
        here = self.position.step
        if self.sure_steps or (yield from self._retracing(here)):
            return True
        if later := [at for at in self._checkpoints if at > here]:
            self._stand_on(self._checkpoints[min(later)])
        else:
            self._begin_future()
        return False

    def seek(self, step: int) -> None:
        """Goes to any step, earlier or later, as it was then. For one in a gap, to the last before it."""
        finish(self.seeking(step))

    def seeking(self, step: int) -> Work[Halt | None]:
        """`seek` in short slices. Yields the share done, and returns why it stopped short, if it did."""
        step = max(step, self.first_step)
        self._depart_for(step)
        first = self.position.step
        while (left := step - self.position.step) > 0:
            share = 1 - left / (step - first)
            if not self.sure_steps:
                if not (yield from part(self._retracing(step), share, 0)):
                    return "gap"
            else:
                self._shortcut = self.checkpoint(), self._sure_until
                if stopped := self.advance(int(min(left, self.steps_in(SLICE_WORK), self.sure_steps))):
                    return stopped
            if self.position.step < step:
                yield share
        return None

    def edit(
        self,
        *,
        training: Training | None = None,
        parameters: Mapping[Parameter, float] | None = None,
        sample: SampleEdit | None = None,
    ) -> None:
        """Changes the run from this step on, and forgets its former future. A bad edit changes nothing."""
        before, step = self.checkpoint(), self.position.step
        typed = {self.network.wiring.index(place): value for place, value in (parameters or {}).items()}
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
        if step == 0:
            self.start = self.network.parameters.copy()
        self.changes[step] = change
        self._begin_future()

    def _check_past(self) -> None:
        """Refuses a file whose edits or start cannot be. A start that is not the recorded one is left out."""
        now = self.checkpoint()
        self.original_dataset.edited([edit for change in self.changes.values() for edit in change.edits])
        if (first := self.changes.get(0)) and now.position.step:
            start = Checkpoint(
                Position(), self.start, Memory.empty(len(self.start)), first.training, first.edits
            )
            self.restore(start)
            self.check_finite()
            if 0 not in self.history or self._is_as_recorded():
                self._checkpoints[0] = start
            self.restore(now)

    def _depart_for(self, step: int) -> None:
        """Goes to the last known state on the way there. The run's end is kept, to be reached again."""
        here = self.position.step
        if step < here == self.last_step:
            if here not in self.history:
                self.history[here] = measure(self)
            if here not in self._checkpoints:
                self._keep_checkpoint()
        nearest = max(at for at in self._checkpoints if at <= step)
        if not nearest <= here <= step:
            self._stand_on(self._checkpoints[nearest])
        if self._shortcut and self.position.step < self._shortcut[0].position.step <= step:
            self.restore(self._shortcut[0])
            self._sure_until = self._shortcut[1]

    def _stand_on(self, checkpoint: Checkpoint) -> None:
        self.restore(checkpoint)
        self._sure_until = self._sure_from(checkpoint.position.step)

    def _sure_from(self, checkpoint_step: int) -> float:
        return math.inf if checkpoint_step >= self._recalled_until else checkpoint_step

    def _retracing(self, step: int) -> Work[bool]:
        """Replays one recalled stretch. If it arrives at the record, follows it to about `step`."""
        before, here, stride = self.checkpoint(), self.position.step, self._strides()[1]
        aim = min(max(step, here + 1), here - here % stride + stride, self._recalled_until)
        recorded = min(at for at in (*self.history, *self._checkpoints) if at >= aim)
        yield from self._replaying(recorded if step >= recorded else step - self.steps_in(SLICE_WORK))
        on_the_way = self.checkpoint()
        yield from self._replaying(recorded)
        if self.position.step < recorded or not self._is_as_recorded():
            self.restore(before)
            return False
        self.restore(on_the_way)
        self._sure_until = recorded
        if self.position.step == recorded:
            self._arrive()
        return True

    def _replaying(self, step: int) -> Work[None]:
        """Takes steps on trial, and records nothing."""
        while (here := self.position.step) < step:
            pause = min(step, here + self.steps_in(SLICE_WORK), self._next_change())
            if super().advance(int(pause) - here):
                return
            self._repeat_change()
            yield 0.0

    def _is_as_recorded(self) -> bool:
        if kept := self._checkpoints.get(self.position.step):
            return (self.position, self.memory.optimiser) == (
                kept.position,
                kept.memory.optimiser,
            ) and _alike([self.network.parameters, *self.memory.rows], [kept.parameters, *kept.memory.rows])
        points = measure(self), self.history[self.position.step]
        return _alike(*([point.cost, point.sample_cost, *point.change_sizes] for point in points))

    def _begin_future(self) -> None:
        """Forgets all that came after the present."""
        step = self.last_step = self.position.step
        self.changes = {at: change for at, change in self.changes.items() if at <= step}
        self.history = {at: point for at, point in self.history.items() if at < step}
        self._checkpoints = {at: kept for at, kept in self._checkpoints.items() if at < step}
        self._recalled_until, self._sure_until, self._shortcut = (
            min(self._recalled_until, step),
            math.inf,
            None,
        )
        self._keep_checkpoint()
        if len(self.changes) >= limits.CHANGES - 1:
            self._forget_oldest_changes()
        self._record()

    def _apply(self, change: Change) -> None:
        self.configure(change.training, change.edits)
        for index, value in change.parameters:
            self.network.parameters[index] = value

    def _next_change(self) -> float:
        return min((at for at in self.changes if at > self.position.step), default=math.inf)

    def _repeat_change(self) -> None:
        if change := self.changes.get(self.position.step):
            before = self.checkpoint()
            try:
                self._apply(change)
                self.check_finite()
            except InputError:
                # Only in a file that was altered since can a change fail. It is then left out.
                self.restore(before)
                self.changes[change.step] = self._change_here({}).replace(parameters=[])

    def _arrive(self) -> None:
        step = self.position.step
        if step <= self._recalled_until and step in self._checkpoints:
            self._stand_on(self._checkpoints[step])
        else:
            self._repeat_change()
            if step == self._recalled_until:
                self._keep_checkpoint()
                self._sure_until = math.inf
        self._record()


def _alike(replayed: ArrayLike, recorded: ArrayLike) -> bool:
    """To nine digits. Other rounding moves only the last few, until training has magnified it."""
    with np.errstate(all="ignore"):
        return np.allclose(replayed, recorded, rtol=1e-9, atol=1e-12)
