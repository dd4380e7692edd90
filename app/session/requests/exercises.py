"""A learner's own exercise: the numbers that its form opens on, and the check of her working."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from app.session.commands import Play, SetPace
from app.session.requests.errand import JSON_BYTES, Errand
from app.teaching.own_working import GateSheet, Sheet
from bpengine import Timeline
from bpengine.schema import Model
from bpengine.step.notations import NotationName, notation_of

# What the form has room for: in a layer, and in all.
TYPED_NEURONS, TYPED_SAMPLES = 12, 30


class Typed(Model):
    texts: Annotated[dict[str, Annotated[str, Field(max_length=200)]], Field(max_length=5000)]


async def describe(errand: Errand, weights: Literal["start", "now"] = "now") -> dict[str, object]:
    """Nothing for a network that is too large to type. Of too many samples, the first of the step on show."""

    def on_show() -> Timeline:
        errand.session.quiz.check_closed()
        return errand.session.desk.player.timeline.fork()

    run = await errand.ask(on_show)
    if max(run.network.layers) > TYPED_NEURONS:
        return {}
    network = run.network.with_parameters(run.start) if weights == "start" else run.network
    rows = slice(None) if len(run.dataset) <= TYPED_SAMPLES else run.batch[:TYPED_SAMPLES]
    return {
        "network": network.given_in(run.experiment.network).model_dump(by_alias=True),
        "inputs": run.dataset.inputs[rows].tolist(),
        "targets": run.dataset.targets[rows].tolist(),
        "training": run.training,
    }


async def list_fields(errand: Errand, notation: NotationName) -> dict[str, object]:
    """The step holds still from now on, and so does the sample on show."""

    def hold_still() -> object:
        errand.session.quiz.check_closed()
        desk = errand.session.desk
        errand.session.obey(Play(type="play", playing=False))
        errand.session.obey(SetPace(type="pace", pace="phase"))
        laid, run = desk.player.laid, desk.player.timeline
        return laid.formula.formula if laid else (run.experiment.title, run.network.layers)

    about = await errand.ask(hold_still)
    sheet = await _sheet(errand, notation)
    groups = [
        group._asdict() | {"rows": [[field._asdict() for field in row] for row in group.rows]}
        for group in sheet.groups()
    ]
    return {"groups": groups, "whole": sheet.is_whole, "about": str(about)}


async def check(errand: Errand, notation: NotationName) -> dict[str, object]:
    """The body holds what was typed, by the fields' keys."""
    typed = (await errand.json(Typed, await errand.body(JSON_BYTES))).texts
    return (await errand.make((await _sheet(errand, notation)).mark, typed))._asdict()


async def _sheet(errand: Errand, notation: NotationName) -> Sheet | GateSheet:
    """Even right or wrong would give away what a question hides."""

    def on_show() -> Callable[[], Sheet | GateSheet]:
        errand.session.quiz.check_closed()
        player, view = errand.session.desk.player, errand.session.desk.view
        if player.laid:
            return partial(GateSheet, player.laid.formula, notation_of(notation))
        is_own = not player.trial or player.trial.kind not in ("faulty", "unlabelled")
        trace = player.trace if is_own else player.timeline.peek()
        selected = view.selection.parameter if view.selection else None
        book = notation_of(notation, view.thresholds, trace.wiring.names)
        return partial(Sheet, trace, book, player.row(view.sample), selected)

    return await errand.make(await errand.ask(on_show))
