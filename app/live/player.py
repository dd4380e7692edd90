"""Moves through a run: phase by phase, at a pace, or back in time."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

from app.live.commands import Pace
from app.live.jobs import Job
from app.live.slices import slice_seconds
from bpengine import Timeline, Trace
from bpengine.run import NO_GOAL, Goal, Stop

BEAT_SECONDS: dict[Pace, float] = {"phase": 2.2, "sample": 1.0, "epoch": 0.05, "max": 0.0}
UNDO_STEPS = 50
UNDO_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Trial:
    """A step that is on show instead of the run's own, and is never taken."""

    kind: Literal["sample", "test_sample", "picture", "unlabelled", "faulty"]
    trace: Trace
    sample: int | None = None


class Player:
    """The step on show is the timeline's next one. It is taken when its last phase is left."""

    def __init__(self, timeline: Timeline, example: str | None) -> None:
        self.timeline, self.example = timeline, example
        self.phase = 0
        self.pace: Pace = "phase"
        self.playing = False
        self.stopped: Stop | None = None
        self.trial: Trial | None = None
        self.seeking: Job[Timeline] | None = None
        self.undo_stack: list[tuple[Timeline, str | None, int]] = []
        self.revision = 0
        """Counts every change to the numbers on show."""
        self.edition = 0
        """Counts the changes to the network's shape, its data or its starting weights."""
        self._trace: Trace | None = None
        self._goal = NO_GOAL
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
        """The phases are: sample, forward through each layer, cost, each layer's error, update."""
        depth = len(self.timeline.network.activations)
        return depth if self.trial and self.trial.kind == "unlabelled" else 2 * depth + 2

    @property
    def is_fast(self) -> bool:
        return self.playing and self.pace in ("epoch", "max")

    @property
    def due(self) -> float:
        """When `work` next has something to do."""
        if self.seeking or (self.playing and self._steps_owed):
            return 0.0
        return self._next_beat if self.playing else math.inf

    def play(self, *, at_once: bool = True) -> None:
        self.playing, self.stopped, self._steps_owed = True, None, 0
        self._next_beat = 0.0 if at_once else time.monotonic() + BEAT_SECONDS[self.pace]
        self._aim()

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
            self.seek(step - 1 if back else step + 1)
        elif back:
            self.seek(step - math.ceil((offset or len(timeline.dataset)) / timeline.training.batch_size))
        else:
            self.seek(step + timeline.steps_until(epoch + 1))

    def seek(self, step: int, phase: int = 0) -> None:
        """Replays on a copy, so that a cancelled journey leaves the run where it was."""

        def journey(traveller: Timeline) -> Generator[float, None, Timeline]:
            yield from traveller.seeking(step)
            return traveller

        def arrive(traveller: Timeline) -> None:
            self.timeline, self.phase = traveller, phase
            self._moved("diverged" if traveller.position.step < step else None)

        self.pause()
        self.seeking = Job(journey(self.timeline.fork()), arrive)

    def show_trial(self, trial: Trial | None) -> None:
        if trial or self.trial:
            self.trial, self.phase = trial, 0
            self.revision += 1

    def adopt(self, timeline: Timeline, example: str | None, *, same_run: bool = False) -> None:
        """Goes on with an edited or a new run, and keeps the former one for Undo."""
        self.undo_stack = [*self.undo_stack[1 - UNDO_STEPS :], (self.timeline, self.example, self.phase)]
        while sum(_weight(entry[0]) for entry in self.undo_stack[:-1]) > UNDO_BYTES:
            del self.undo_stack[0]
        self._switch(timeline, example, self.phase if same_run else 0)
        self.edition += not same_run

    def undo(self) -> None:
        if self.undo_stack:
            self.pause()
            self._switch(*self.undo_stack.pop())
            self.edition += 1

    def work(self) -> None:
        if self.seeking:
            if self.seeking.work():
                self.seeking = None
        elif self.playing:
            if not self._steps_owed and (now := time.monotonic()) >= self._next_beat:
                self._next_beat = now + BEAT_SECONDS[self.pace]
                self._beat()
            if self._steps_owed:
                self._train_slice()

    def _beat(self) -> None:
        if self.pace == "phase":
            self._next_phase()
        elif self.pace == "epoch":
            self._steps_owed = self.timeline.steps_until(self.timeline.position.epoch + 1)
        else:
            self._steps_owed = 1 if self.pace == "sample" else math.inf

    def _train_slice(self) -> None:
        steps, began = int(min(self._slice_steps, self._steps_owed)), time.perf_counter()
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
        else:
            self._advance(1)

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

    def _switch(self, timeline: Timeline, example: str | None, phase: int) -> None:
        self.timeline, self.example, self.seeking, self._steps_owed = timeline, example, None, 0
        self._moved(None)
        self.phase = min(phase, self.last_phase)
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

    def _moved(self, stopped: Stop | None) -> None:
        self.stopped, self.trial, self._trace = stopped, None, None
        self.revision += 1
        if stopped:
            self.pause()


def _weight(timeline: Timeline) -> int:
    return timeline.nbytes + timeline.dataset.inputs.nbytes
