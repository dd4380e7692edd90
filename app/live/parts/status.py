"""Where the run stands, and what it is doing."""

from collections.abc import Mapping
from typing import Any

from app.live.commands import JobName, Pace
from app.live.jobs import Job
from app.live.player import Player
from app.live.wire import Part
from bpengine.run import Stop


class JobProgress(Part):
    name: JobName
    percent: int


class Status(Part):
    playing: bool
    pace: Pace
    phase: int
    last_phase: int
    step: int
    """Steps taken so far."""
    first_step: int
    epochs: float
    stopped: Stop | None
    can_undo: bool
    jobs: list[JobProgress]


def describe_status(player: Player, studies: Mapping[JobName, Job[Any]]) -> Status:
    timeline = player.timeline
    jobs: dict[JobName, Job[Any]] = {**studies, "seek": player.seeking} if player.seeking else dict(studies)
    return Status(
        playing=player.playing,
        pace=player.pace,
        phase=player.phase,
        last_phase=player.last_phase,
        step=timeline.position.step,
        first_step=timeline.first_step,
        epochs=timeline.epochs,
        stopped=player.stopped,
        can_undo=bool(player.undo_stack),
        jobs=[JobProgress(name=name, percent=int(100 * job.share_done)) for name, job in jobs.items()],
    )
