"""Holds back a value that is being asked for, and all that would give it away without the work."""

import math
from collections.abc import Sequence

import numpy as np

from app.classroom.questions import Value
from app.live.parts.prediction import Prediction
from app.live.parts.step import Step, describe_step
from app.live.reporter import Reporter
from bpengine.experiment import Activation

FORWARD = ("z", "a", "slope")
BACKWARD = ("arriving", "delta")
UPDATE = ("weight_gradient", "bias_gradient", "weight_change", "bias_change")


class MaskingReporter(Reporter):
    hidden: Value | None = None

    def report_step(self, every: float) -> None:
        if (value := self.hidden) is None:
            super().report_step(every)
            return
        player, sample = self.desk.player, self.desk.view.sample
        activations = player.timeline.network.activations
        reached = player.phase >= phase_of(value, len(activations))
        self.board.post(
            "step",
            (player.revision, sample, value, reached),
            lambda: masked(describe_step(player, sample), value, activations, reached),
        )

    def report_prediction(self, every: float) -> None:
        """The maps and the scores are made of activations. Only a mean over several samples tells nothing."""
        if self.hidden is None or self.hidden.kind != "activation":
            super().report_prediction(every)
            return
        unknown = dict.fromkeys(("accuracy", "test_cost", "test_accuracy", "measured"))
        timeline = self.desk.player.timeline

        def bare() -> Prediction:
            cost = timeline.score().cost if len(timeline.dataset) > 1 else math.nan
            return Prediction(cost=cost, dead=[], **unknown)

        self.board.post("prediction", ("hidden", self.desk.player.revision), bare)

    def report_studies(self) -> None:
        if self.hidden is None:
            super().report_studies()
            return
        for name in self.desk.studies.results:
            self.board.show(name, None)


def phase_of(value: Value, depth: int) -> int:
    """The phase that computes this value, in a network with so many layers after the input."""
    if value.kind == "activation":
        return value.layer
    return 2 * depth + 2 - (value.layer if value.kind in ("error", "delta") else 0)


def masked(step: Step, value: Value, activations: Sequence[Activation], reached: bool) -> Step:
    """Later phases are held back whole. Once its own phase is `reached`, the other neurons show theirs."""
    depth = len(step.layers)
    asked = phase_of(value, depth)
    for number, layer in enumerate(step.layers, 1):
        # A softmax's activations add up to 1 and its errors to 0, so the others would tell.
        alone = reached and activations[number - 1] != "softmax"
        for names, phase in ((FORWARD, number), (BACKWARD, 2 * depth + 2 - number), (UPDATE, 2 * depth + 2)):
            if phase < asked or (phase == asked and alone and number != value.layer):
                continue
            neurons = value.neuron if phase == asked and alone else slice(None)
            for name in names:
                if (values := getattr(layer, name)) is not None:
                    held = np.array(values)
                    (held if names is UPDATE else held.T)[neurons] = math.nan
                    setattr(layer, name, held)
    step.cost_after = step.input_error = None
    if value.kind == "activation":
        step.cost, step.sample_costs = None, np.full_like(step.sample_costs, math.nan)
    return step
