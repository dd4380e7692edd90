"""Moves through a run: phase by phase, at a pace, or back in time."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from app.session.commands import Pace
from app.session.jobs import Job
from app.session.laid import Laid
from app.session.rivals import Rival
from app.session.slices import slice_seconds
from app.session.sweeps import FinishedSweep
from app.session.undo import Deed, Entry, Situation, UndoStacks
from app.session.wire import Part
from bpengine import Timeline, Trace
from bpengine.maths.terms import Quantity
from bpengine.runs.run import NO_GOAL, Goal
from bpengine.runs.timeline import Halt
from bpengine.step.phases import phase_of
from bpengine.work import Work

Outcome = TypeVar("Outcome")

BEAT_SECONDS: dict[Pace, float] = {"phase": 2.2, "sample": 1.0, "epoch": 0.05, "max": 0.0, "auto": 0.05}
# At the pace "auto", a beat makes the run longer by this share. So the first steps, in which most changes,
# get as much time on screen as the next thousand.
GROWTH, MOST_STEPS_A_BEAT = 0.075, 100


@dataclass(frozen=True)
class Trial:
    """A step that is on show instead of the run's own, and is never taken."""

    kind: Literal["sample", "test_sample", "picture", "unlabelled", "faulty"]
    trace: Trace
    sample: int | None = None


class Remark(Part):
    """What the last command did that the screen alone would not tell."""

    kind: Literal["undone", "redone", "cut_short", "left_behind", "new_settings"]
    deed: Deed
    revision: int
    steps: int = 0
    """How much training went with it."""


class Player:
    """The step on show is the timeline's next one. It is taken when its last phase is left."""

    def __init__(self, timeline: Timeline, example: str | None) -> None:
        self.timeline, self.example = timeline, example
        self.laid: Laid | None = None
        """A formula that is on show in place of the run. The bench works it."""
        self.phase = 0
        self.pace: Pace = "phase"
        self.speed: Pace = "auto"
        """The pace at which `train` plays."""
        self.playing = False
        self.stopped: Halt | None = None
        self.trial: Trial | None = None
        self.seeking: Job[Any] | None = None
        self.sweeps: tuple[FinishedSweep, ...] = ()
        self.race: tuple[Rival, ...] = ()
        self.stacks = UndoStacks()
        self.remark: Remark | None = None
        self.admit: Callable[[Timeline], None] = lambda timeline: None
        """Raises InputError if there is no space for this run."""
        self.revision = 0
        """Counts every change to the numbers on show."""
        self.edition = 0
        """Counts the changes to the network's shape, its data or its starting weights."""
        self._trace: Trace | None = None
        self._goal = NO_GOAL
        self._stopped_at_pace: Pace = self.pace
        self._next_beat = 0.0
        self._steps_owed = 0.0
        self._slice_steps = 1

    @property
    def trace(self) -> Trace:
        if self.trial:
            return self.trial.trace
        self._trace = self._trace or self.timeline.peek()
        return self._trace

    @property
    def last_phase(self) -> int:
        depth = len(self.timeline.network.activations)
        is_unlabelled = self.trial and self.trial.kind == "unlabelled"
        return phase_of(Quantity("a" if is_unlabelled else "updated", depth), depth)

    @property
    def is_fast(self) -> bool:
        return self.playing and (self.laid or self).pace not in ("phase", "sample")

    @property
    def due(self) -> float:
        """When `work` next has something to do."""
        if self.seeking or (self.playing and self._steps_owed):
            return 0.0
        return self._next_beat if self.playing else math.inf

    def former_timelines(self) -> list[Timeline]:
        """All that Undo and Redo hold. This may be called from any thread."""
        return [entry.situation.timeline for entry in (*self.stacks.done, *self.stacks.undone)]

    def as_shown(self) -> Timeline:
        """A copy of the run with the weights that are on show: during the update, the new ones."""
        run = self.timeline.fork()
        is_updating = self.pace == "phase" and self.phase == self.last_phase and not self.trial
        if is_updating and np.isfinite(self.trace.parameters).all():
            run.network = run.network.with_parameters(self.trace.parameters)
        return run

    def play(self, *, at_once: bool = True) -> None:
        if self.trial and self.phase == self.last_phase:
            self.show_trial(None)
        self.playing, self.stopped, self._steps_owed = True, None, 0
        self._next_beat = 0.0 if at_once else time.monotonic() + BEAT_SECONDS[self.pace]
        self._aim()

    def train(self) -> None:
        self.set_pace(self.speed)
        self.play()

    def row(self, chosen: int) -> int:
        """The sample on show, counted within the batch. Unless stepping, it is the worst guess."""
        costs = self.trace.sample_costs
        return min(chosen, len(costs) - 1) if self.pace == "phase" else int(costs.argmax())

    def keep_training(self) -> None:
        self.show_trial(None)
        self.set_pace(self._stopped_at_pace)
        self.play()

    def pause(self) -> None:
        self.playing = False

    def set_pace(self, pace: Pace) -> None:
        self.pace, self._steps_owed, self._next_beat = pace, 0, 0.0
        if pace != "phase":
            self.phase = 0
            self.show_trial(None)

    def go_to_phase(self, phase: int) -> None:
        self.playing, self.pace, self.phase = False, "phase", min(phase, self.last_phase)

    def move(self, by: Literal["phase", "sample", "epoch"], back: bool) -> None:
        self.pause()
        timeline = self.timeline
        step, epoch, offset = timeline.position
        if by == "phase":
            self.pace = "phase"
            self._previous_phase() if back else self._next_phase()
        elif by == "sample":
            self.seek(step - 1) if back else self._skip_to(step + 1)
        elif back:
            self.seek(step - math.ceil((offset or len(timeline.dataset)) / timeline.training.batch_size))
        else:
            self._skip_to(step + timeline.steps_until(epoch + 1))

    def seek(self, step: int, phase: int = 0) -> None:
        def arrive(halt: Halt | None) -> None:
            self.phase = 0 if halt else phase
            self._moved(halt)

        self.pause()
        self._travel(lambda traveller: traveller.seeking(step), arrive)

    def show_trial(self, trial: Trial | None) -> None:
        if trial or self.trial:
            self.trial, self.phase = trial, 0
            self.revision += 1

    def adopt(self, timeline: Timeline, example: str | None, deed: Deed, draft: int | None = None) -> None:
        """Goes on with an edited or a new run, and keeps the former one for Undo."""
        self.admit(timeline)
        same_run = deed in ("settings", "parameter", "sample", "name")
        self.stacks.note(Entry(deed, self._situation(), timeline.last_step, draft))
        sweeps, race = ((), ()) if deed == "open" else (self.sweeps, self.race)
        self._switch(Situation(timeline, example, self.phase if same_run else 0, sweeps, race=race))
        self.edition += not same_run

    def lay(self, laid: Laid | None, deed: Deed | None = None, draft: int | None = None) -> None:
        """Puts a formula over the run, or takes it away. The run stays as it is."""
        if deed:
            self.stacks.note(Entry(deed, self._situation(), self.timeline.last_step, draft))
        self.laid, self.playing, self.seeking = laid, False, None

    def undo(self) -> None:
        if self.stacks.done:
            last_step, entry = self.timeline.last_step, self.stacks.undo(self._situation())
            self._return_to(entry, "undone", max(0, last_step - entry.last_step))

    def redo(self) -> None:
        if self.stacks.undone:
            self._return_to(self.stacks.redo(self._situation()), "redone")

    def discard(self, draft: int) -> None:
        """Leaves no trace, unless training goes with it."""
        if self.stacks.ends_with(draft):
            self.undo()
            if self.remark and not self.remark.steps:
                self.remark, self.stacks.undone = None, []

    def work(self) -> None:
        if self.seeking:
            self.seeking.work()
        elif self.playing:
            if not self._steps_owed and (now := time.monotonic()) >= self._next_beat:
                self._next_beat = now + BEAT_SECONDS[self.pace]
                self._beat()
            if self._steps_owed and not self.seeking:
                self._train_slice()

    def _beat(self) -> None:
        if self.pace == "phase":
            self._next_phase()
        elif self.pace == "epoch":
            self._steps_owed = self.timeline.steps_until(self.timeline.position.epoch + 1)
        elif self.pace == "auto":
            self._steps_owed = min(1 + int(GROWTH * self.timeline.position.step), MOST_STEPS_A_BEAT)
        else:
            self._steps_owed = 1 if self.pace == "sample" else math.inf

    def _train_slice(self) -> None:
        steps, began = int(min(self._slice_steps, self._steps_owed)), time.perf_counter()
        if not (steps := int(min(steps, self.timeline.sure_steps))):
            self._look_ahead(then=lambda: None)
            return
        self._advance(steps)
        self._steps_owed -= steps
        fitting = steps * slice_seconds.get() / (time.perf_counter() - began + 1e-6)
        self._slice_steps = max(1, int(min(fitting, 4 * self._slice_steps)))

    def _next_phase(self) -> None:
        if self.stopped != "diverged":
            self.stopped = None
        if self.phase < self.last_phase:
            self.phase += 1
        elif self.trial and self.playing:
            self.pause()
        elif self.trial:
            self.show_trial(None)
        elif self.timeline.sure_steps:
            self._advance(1)
        else:
            self._look_ahead(then=self._next_phase)

    def _previous_phase(self) -> None:
        if self.phase > 0:
            self.phase -= 1
        elif self.trial:
            self.show_trial(None)
        elif (step := self.timeline.position.step) > self.timeline.first_step:
            self.seek(step - 1, self.last_phase)

    def _advance(self, steps: int) -> None:
        stopped = self.timeline.advance(steps, self._goal if self.playing else NO_GOAL)
        self.phase = 0
        self._moved(stopped)

    def _skip_to(self, step: int) -> None:
        if self.timeline.sure_steps:
            self.seek(step)
        else:
            self._look_ahead(then=lambda: self.seek(step))

    def _look_ahead(self, then: Callable[[], None]) -> None:
        """Goes on if the recalled steps ahead can be repeated, or else stops at the end of their gap."""

        def arrive(repeatable: bool) -> None:
            if repeatable:
                then()
            else:
                self.phase = 0
                self._moved("gap")

        self._travel(Timeline.looking_ahead, arrive)

    def _travel(self, journey: Callable[[Timeline], Work[Outcome]], then: Callable[[Outcome], None]) -> None:
        """On a copy, so that a cancelled journey leaves the run where it was."""
        traveller = self.timeline.fork()

        def arrive(outcome: Outcome) -> None:
            self.timeline, self.seeking = traveller, None
            then(outcome)

        self.seeking = Job(journey(traveller), arrive)

    def _situation(self) -> Situation:
        return Situation(self.timeline, self.example, self.phase, self.sweeps, self.laid, self.race)

    def _return_to(self, entry: Entry, kind: Literal["undone", "redone"], steps: int = 0) -> None:
        self.pause()
        self._switch(entry.situation)
        self.edition += 1
        self.remark = Remark(kind=kind, deed=entry.deed, revision=self.revision, steps=steps)

    def _switch(self, situation: Situation) -> None:
        self.timeline, self.example, self.sweeps = situation.timeline, situation.example, situation.sweeps
        self.laid, self.seeking, self.remark, self._steps_owed = situation.laid, None, None, 0
        self.race = situation.race
        self._moved(None)
        self.phase = min(situation.phase, self.last_phase)
        if self.playing:
            self._aim()

    def _aim(self) -> None:
        """Whoever presses Play after a goal was reached wants to go beyond it."""
        timeline = self.timeline
        epochs, cost = timeline.training.epochs, timeline.training.target_cost
        self._goal = Goal(
            epochs if epochs is not None and timeline.position.epoch < epochs else None,
            cost if cost is not None and timeline.score().cost > cost else None,
        )

    def _moved(self, stopped: Halt | None) -> None:
        self.stopped, self.trial, self._trace = stopped, None, None
        self.revision += 1
        if stopped:
            self._stopped_at_pace = self.pace
            self.pause()
