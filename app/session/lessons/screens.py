"""The screen on show, as the commands of a slide that bring it back."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from app import links
from app.examples import first_panel
from app.session import replay
from app.session.commands import Pace, Race, Replay, View
from app.session.desk import LASTING, Desk
from app.session.laid import Laid
from app.session.parts.studies import SweepResult
from app.session.player import Trial
from bpengine import Experiment, InputError, Run, Timeline
from bpengine.formula.descent import descend
from bpengine.runs import files
from bpengine.step.notations import NotationName

Commands = list[dict[str, Any]]

# Up to here a replay is over in a blink. Beyond, the weights themselves are kept if they fit.
QUICK_WORK = replay.MOST_WORK // 40
FEWEST_CURVE_POINTS = 8


@dataclass(frozen=True)
class Snapshot:
    """Taken in a turn, so that the rest of the work can be done elsewhere."""

    run: Timeline
    example: str | None
    laid: Laid | None
    trial: Trial | None
    phase: int
    pace: Pace
    view: View
    sweep: SweepResult | None
    race: Race | None

    @classmethod
    def of(cls, desk: Desk, notation: NotationName) -> Self:
        player, moving = desk.player, desk.player.laid or desk.player
        view = desk.view.replace(notation=notation)
        held = player.timeline.fork(), player.example, player.laid, player.trial
        return cls(
            *held,
            moving.phase,
            moving.pace,
            view,
            desk.studies.sweep,
            desk.comparison.last_race(from_here=True),
        )

    def commands(self) -> Commands:
        script = _of_formula(self.laid) if self.laid else [*_of_run(self.run, self.example), *self._studies()]
        if self.pace == "phase":
            script.append({"type": "phase", "phase": self.phase})
        elif not self.laid:
            script.append({"type": "pace", "pace": self.pace})
        changes = self.view.model_dump(exclude_defaults=True) | self.view.model_dump(include=LASTING)
        if first_panel(self.example) != self.view.panel:
            changes["panel"] = self.view.panel
        if self.view.selection:
            changes["selection"]["phase"] = self.view.selection.phase
        unwanted = ("suggested", "usual", "selection" if self.laid else "gate")
        return [
            *script,
            {"type": "look", "changes": {key: changes[key] for key in changes if key not in unwanted}},
        ]

    def _studies(self) -> Iterator[dict[str, Any]]:
        if self.trial and self.trial.kind not in ("sample", "test_sample"):
            raise InputError("A drawn digit or a planted mistake cannot be kept. Go back to the run first.")
        if self.trial:
            yield {
                "type": "try_sample",
                "sample": self.trial.sample,
                "test": self.trial.kind == "test_sample",
            }
        if self.race:
            yield self.race.model_dump(mode="json")
        if self.view.panel == "sweep" and (sweep := self.sweep):
            over = "seeds" if sweep.over_seeds else "rates"
            yield {"type": "sweep", "over": over, "trials": len(sweep.trials), "epochs": sweep.epochs}


def _of_formula(laid: Laid) -> Commands:
    is_short = laid.step <= replay.MOST_FORMULA_STEPS
    repeats = (
        laid.step and is_short and descend(laid.at_start, laid.step).formula.values == laid.formula.values
    )
    formula, step = (laid.at_start, laid.step) if repeats else (laid.formula, 0)
    opening = {"type": "open", "formula": formula.model_dump(mode="json", exclude_defaults=True)}
    return [opening, {"type": "replay", "step": step}] if step or laid.pace != "phase" else [opening]


def _of_run(run: Timeline, example: str | None) -> Commands:
    step = run.position.step
    again = Replay(
        type="replay", step=step, changes=[each for at, each in sorted(run.changes.items()) if 0 < at <= step]
    )
    ways: list[Callable[[], Commands]] = [
        lambda: _from_start(run, example, again),
        lambda: _as_it_stands(run),
    ]
    for way in ways if replay.work_of(run, again) <= QUICK_WORK else reversed(ways):
        with suppress(InputError):
            if script := way():
                return script
    raise InputError("This run is too large for a slide or a link. Save it as a file instead.")


def _from_start(run: Timeline, example: str | None, again: Replay) -> Commands:
    """Nothing, unless a replay really arrives at the same numbers."""
    first = run.fork()
    first.seek(0)
    experiment = links.set_up(first, from_start=True)
    script: Commands = [_opening(experiment, example)]
    twin = replay.replayed(Timeline(experiment, run.original_dataset), again)
    if twin.position != run.position or not np.array_equal(
        twin.peek().parameters, run.peek().parameters, equal_nan=True
    ):
        return []
    if again.step:
        script.append(again.model_dump(mode="json", exclude_defaults=True))
    return script


def _opening(experiment: Experiment, example: str | None) -> dict[str, Any]:
    if example and isinstance(shipped := files.example(example), Experiment):
        with suppress(InputError):
            if links.set_up(Run(shipped), from_start=True) == experiment:
                return {"type": "open", "example": example}
    return {"type": "open", "link": links.encode(experiment)}


def _as_it_stands(run: Timeline) -> Commands:
    """With as many points of its curves as fit."""
    if len(run.start) > links.LINK_CHARACTERS:
        return []
    saved = run.saved()
    assert saved.progress
    points = saved.progress.history
    for count in (len(points), 32, 16, FEWEST_CURVE_POINTS):
        thinned = saved.progress.replace(history=points[:: math.ceil(len(points) / count)] if points else [])
        with suppress(InputError):
            return [{"type": "open", "link": links.encode(saved.replace(progress=thinned))}]
    return []
