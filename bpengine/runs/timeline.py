"""A run that remembers: its curves, and the way back to any earlier step.

Going back is a checkpoint plus a replay. The replay makes each mid-run change again at its step.
Checkpoints and curves thin out as the run grows, so their memory is bounded.

The past of a run that was opened is only *recalled*: another processor or version took those steps, and may
have rounded differently. A replay of it counts once it has arrived at the next checkpoint or point of the
curves. Where it does not, the past has a gap.
"""

import copy
import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bpengine import limits
from bpengine.arrays import Matrix, Vector
from bpengine.data import Dataset, SampleEdit
from bpengine.errors import InputError
from bpengine.maths.optimisers import OPTIMISERS, Memory
from bpengine.runs.curves import measure
from bpengine.runs.experiment import Change, Experiment, Measurement
from bpengine.runs.run import NO_GOAL, Checkpoint, Goal, Run, Stop
from bpengine.step.learning import Position
from bpengine.step.set_up import Training
from bpengine.step.wiring import Parameter
from bpengine.work import SLICE_WORK, Work, finish, part

Halt = Stop | Literal["gap"]

CURVE_POINTS = 400
CHECKPOINT_BYTES = 16 * 2**20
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
        self._checkpoints = {step: self.checkpoint()}
        self._recalled_until = self.last_step
        self._sure_until = self._sure_from(step)
        # The last state before a journey's end, which makes the next single step back instant.
        self._shortcut: tuple[Checkpoint, float] | None = None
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
        return min(self._checkpoints)

    @property
    def sure_steps(self) -> float:
        """How far `advance` can go before it has to look ahead, which may take long."""
        return self._sure_until - self.position.step

    @property
    def checkpoint_bytes(self) -> int:
        return self.start.nbytes * (2 + len(OPTIMISERS[self.training.optimizer].remembers))

    @property
    def nbytes(self) -> int:
        """About how much memory this holds, beside its data."""
        return (len(self._checkpoints) + 3) * (self.checkpoint_bytes + 600) + 1000 * len(self.history)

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

    def fork(self) -> "Timeline":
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


def _alike(replayed: ArrayLike, recorded: ArrayLike) -> bool:
    """To nine digits. Other rounding moves only the last few, until training has magnified it."""
    with np.errstate(all="ignore"):
        return np.allclose(replayed, recorded, rtol=1e-9, atol=1e-12)


def _power_of_two(at_least: float) -> int:
    return 1 << max(0, math.ceil(at_least) - 1).bit_length()
