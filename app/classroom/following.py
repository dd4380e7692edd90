"""What pupils are sent in place of the teacher's parts: no value before its phase."""

import math

import numpy as np

from app.session.masking import harmless_cost, knows, step_so_far
from app.session.parts.prediction import Prediction
from app.session.parts.step import PAGE_ROWS, Step
from app.session.player import Player
from app.session.session import Session
from app.session.wire import Floats, Part, encode

# Followers get the board's entry "follower:NAME" in place of NAME. The owner never does.
FOR_FOLLOWERS = "follower:"
# A follower's page has no charts, which spares a phone the chart library and the line these parts.
OWNER_ONLY = frozenset(
    {
        "curves",
        "rivals",
        "weight_curve",
        "histograms",
        "gradients",
        "landscape",
        "sweep",
        "trouble",
        "classroom",
        "reply",
    }
)
# A larger network's weights travel once a step, and not again with every phase.
FEW_PARAMETERS = 2000

_STEP, _STANDING, _PREDICTION, _CHECK = (
    FOR_FOLLOWERS + n for n in ("step", "standing", "prediction", "check")
)
_NO_STEP = encode("step", None)


class StandingLayer(Part):
    weights: Floats
    biases: Floats
    recalled: dict[str, list[Floats]]


class Standing(Part):
    """What a follower's `step` leaves out because no phase changes it."""

    inputs: Floats
    layers: list[StandingLayer]


def for_followers(parts: dict[str, bytes]) -> dict[str, bytes]:
    """Nothing once the class is over: a phone's socket closes a moment later."""
    if parts.get(_STEP) == _NO_STEP:
        return {}
    own = {
        name.removeprefix(FOR_FOLLOWERS): part
        for name, part in parts.items()
        if name.startswith(FOR_FOLLOWERS)
    }
    return {name: part for name, part in for_owner(parts).items() if name not in OWNER_ONLY} | own


def for_owner(parts: dict[str, bytes]) -> dict[str, bytes]:
    return {name: part for name, part in parts.items() if not name.startswith(FOR_FOLLOWERS)}


def report(session: Session, *, is_followed: bool) -> None:
    board, player, view = session.board, session.desk.player, session.desk.view
    if not is_followed:
        for name in (_STEP, _STANDING, _PREDICTION, _CHECK):
            board.show(name, None)
        return

    def step() -> Step:
        return step_so_far(player, view.sample, session.quiz.hidden)

    is_stepping, is_large = player.pace == "phase", len(player.timeline.start) > FEW_PARAMETERS
    if not is_stepping:
        board.repeat("step", _STEP)
    else:
        version = (player.revision, view.sample, player.phase, session.quiz.hidden)
        board.post(_STEP, version, lambda: _without_standing(step()) if is_large else step())
        rows = player.revision, player.row(view.sample) // PAGE_ROWS
        board.post(_STANDING, is_large and rows, lambda: _standing(step()) if is_large else None)

    version_of_prediction = (board.version("prediction"), is_stepping, knows(player, "cost"))
    board.post(_PREDICTION, version_of_prediction, lambda: _prediction(session.reporter.prediction, player))
    if view.detail == "check":
        board.repeat("check", _CHECK)
    else:
        board.show(_CHECK, None)


def _prediction(teachers: Prediction, player: Player) -> Prediction:
    prediction = teachers.model_copy(update={"measured": None})
    if player.pace != "phase":
        return prediction
    if prediction.maps:
        prediction.maps = prediction.maps.model_copy(update={"neurons": []})
    if not knows(player, "cost"):
        prediction.cost = harmless_cost(prediction, player)
        if prediction.scatter and not len(player.timeline.dataset.test_inputs):
            outputs, batch = np.array(prediction.scatter.outputs), player.timeline.batch
            outputs[batch[batch < len(outputs)]] = math.nan
            prediction.scatter = prediction.scatter.model_copy(update={"outputs": outputs})
    return prediction


def _standing(step: Step) -> Standing:
    layers = [
        StandingLayer(weights=each.weights, biases=each.biases, recalled=each.recalled)
        for each in step.layers
    ]
    return Standing(inputs=step.inputs, layers=layers)


def _without_standing(step: Step) -> Step:
    left_out: dict[str, object] = {"weights": [], "biases": [], "recalled": {}}
    step.inputs, step.layers = [], [layer.model_copy(update=left_out) for layer in step.layers]
    return step
