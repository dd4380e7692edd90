"""Looks now and then whether the run learns, and keeps what it found for as long as that run goes on."""

import math
import time

from app.session.jobs import Job
from app.session.parts.studies import Diagnosis
from app.session.player import Player
from app.session.slices import crowding
from bpengine import Timeline
from bpengine.analysis.trouble import Trouble, diagnose
from bpengine.step.architecture import Place

# She gets to see it fail before she is told why.
FIRST_SECONDS = 1.5
# Looking takes at most this share of a room's time.
TIME_SHARE = 0.1


class Doctor:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._patient: Timeline | None = None
        """An edit, a journey through time and Undo each make another object of it."""
        self._step, self._next_look = 0, math.inf
        """The step last looked at, or −1 once it has been seen to diverge."""
        self._job: Job[Trouble | None] | None = None
        self._trouble: Trouble | None = None
        self._diagnosis: Diagnosis | None = None

    @property
    def trouble(self) -> Trouble | None:
        return self._trouble if self._patient is self._player.timeline else None

    @property
    def diagnosis(self) -> Diagnosis | None:
        return self._diagnosis if self.trouble else None

    @property
    def due(self) -> float:
        player = self._player
        if self._patient is not player.timeline or self._job:
            return 0.0
        if player.stopped == "diverged":
            return math.inf if self._step < 0 else 0.0
        is_news = player.pace != "phase" and player.timeline.position.step != self._step
        return self._next_look if is_news else math.inf

    def work(self) -> None:
        player, now = self._player, time.monotonic()
        if self._patient is not player.timeline:
            self._patient, self._step, self._job, self._trouble = player.timeline, 0, None, None
            self._next_look = now + FIRST_SECONDS
        elif not (self._step or player.timeline.position.step):
            self._next_look = now + FIRST_SECONDS
        if self._job is None and self.due <= now:
            diverged = player.stopped == "diverged"
            self._step = -1 if diverged else player.timeline.position.step
            self._job = Job(diagnose(player.timeline, diverged), lambda trouble: self._note(trouble, now))
        if job := self._job:
            self._job = None
            self._job = None if job.work() else job

    def _note(self, trouble: Trouble | None, began: float) -> None:
        now = time.monotonic()
        self._trouble, self._next_look = (
            trouble,
            now + max(FIRST_SECONDS * crowding(), (now - began) / TIME_SHARE),
        )
        if trouble is None:
            return
        self._diagnosis = Diagnosis(
            cause=trouble.cause,
            sentence=trouble.sentence,
            neurons=[Place(layer=layer, neuron=neuron) for layer, neuron in trouble.neurons],
            remedy=trouble.remedy.changes if trouble.remedy else None,
        )
