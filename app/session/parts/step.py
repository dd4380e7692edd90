"""The trace of the step on show. Arrays are flat, row by row.

NaN means one thing on the wire: a value that is being held back. An overflow travels as infinity,
or in JSON as the largest float, which the page rounds up to it.
"""

import math
import sys
from typing import Any, Literal

import numpy as np

from app.session.player import Player
from app.session.wire import Floats, Part
from bpengine import LayerTrace
from bpengine.maths.optimisers import REMEMBERED
from bpengine.step.set_up import Training
from bpengine.step.working import without_noise

PAGE_ROWS = 16


class StepLayer(Part):
    z: Floats
    a: Floats
    slope: Floats
    arriving: Floats | None
    delta: Floats
    mask: Floats | None
    weights: Floats
    biases: Floats
    weight_gradient: Floats
    bias_gradient: Floats
    weight_change: Floats
    bias_change: Floats
    recalled: dict[str, list[Floats]]
    """What the optimiser brings into the step, of the weights and of the biases."""
    remembered: dict[str, list[Floats]]
    """What it takes on to the next."""


class Step(Part):
    """Of a large batch, only the rows around the sample on show. Weights are those before the update."""

    edition: int
    revision: int
    number: int
    trial: Literal["sample", "test_sample", "picture", "unlabelled", "faulty"] | None
    training: Training
    batch_size: int
    first_row: int
    row: int
    """The sample on show, counted within the batch."""
    samples: list[int]
    """Where the rows lie in the data set."""
    inputs: Floats
    targets: Floats
    sample_costs: Floats
    cost: float | None
    cost_after: float | None
    input_error: Floats | None
    """Of the sample on show."""
    layers: list[StepLayer]
    skips: dict[str, Floats]
    """By the quantity's name, a number for each skip edge."""


def describe_step(player: Player, sample: int) -> Step:
    timeline, trace, trial = player.timeline, player.trace, player.trial
    trace = trace if player.is_fast else without_noise(trace)
    size = len(trace.inputs)
    row = player.row(sample)
    page = 1 if player.is_fast else PAGE_ROWS
    rows = slice(row - row % page, row - row % page + page)
    samples = (
        timeline.batch[rows].tolist() if trial is None or trial.kind == "faulty" else [trial.sample or 0]
    )
    with np.errstate(all="ignore"):
        cost_after = trace.cost_with(trace.parameters)
        step = Step(
            edition=player.edition,
            revision=player.revision,
            number=timeline.position.step + 1,
            trial=trial and trial.kind,
            training=trace.training,
            batch_size=size,
            first_row=rows.start,
            row=row,
            samples=samples,
            inputs=trace.inputs[rows],
            targets=trace.targets[rows],
            sample_costs=trace.sample_costs[rows],
            cost=trace.cost,
            cost_after=cost_after if math.isfinite(cost_after) else sys.float_info.max,
            input_error=trace.input_error[row],
            layers=[_describe_layer(layer, rows, trace.training) for layer in trace.layers],
            skips={name: each for name, each in trace.skips.items() if len(each) and name != "updated"},
        )
    if not np.isfinite(trace.parameters).all():
        for layer in step.layers:
            for name, values in layer:
                setattr(layer, name, _overflowed(values))
        step.skips = {name: _overflowed(values) for name, values in step.skips.items()}
    return step


def _describe_layer(layer: LayerTrace, rows: slice, training: Training) -> StepLayer:
    memory = layer.memory or ({"previous": layer.of_parameters["previous"]} if training.momentum else {})
    return StepLayer(
        z=layer.z[rows],
        a=layer.a[rows],
        slope=layer.slope[rows],
        arriving=None if layer.arriving is None else layer.arriving[rows],
        delta=layer.delta[rows],
        mask=None if layer.mask is None else layer.mask[rows],
        weights=layer.weights_before,
        biases=layer.biases_before,
        weight_gradient=layer.weight_gradient,
        bias_gradient=layer.bias_gradient,
        weight_change=layer.weight_change,
        bias_change=layer.bias_change,
        recalled={name: pair for name, pair in memory.items() if name not in REMEMBERED},
        remembered={name: pair for name, pair in memory.items() if name in REMEMBERED},
    )


def _overflowed(values: Any) -> Any:
    if isinstance(values, dict):
        return {name: [*map(_overflowed, pair)] for name, pair in values.items()}
    return None if values is None else np.where(np.isnan(values), np.inf, values)
