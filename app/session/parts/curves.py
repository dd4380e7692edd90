"""The run's whole history, thinned to a bounded size."""

from collections.abc import Sequence

import numpy as np

from app.session.commands import Selection
from app.session.rivals import Rival
from app.session.traits import Traits, differences, traits_of
from app.session.wire import Floats, Part
from bpengine import Parameter, Timeline
from bpengine.step.wiring import Wiring


class Curves(Part):
    """The sizes have one curve per layer."""

    steps: Floats
    epochs: Floats
    cost: Floats
    test_cost: Floats | None
    sample_cost: Floats
    delta_sizes: list[Floats]
    change_sizes: list[Floats]


class RivalCurves(Part):
    """The sizes are the first layer's."""

    slot: int
    pinned: bool
    differences: Traits
    epochs: Floats
    cost: Floats
    test_cost: Floats
    delta: Floats
    change: Floats


class Rivals(Part):
    differences: Traits
    """Of the run on show."""
    runs: list[RivalCurves]


class RivalPath(Part):
    slot: int
    epochs: Floats
    values: list[Floats]
    """For each parameter that was asked for."""


class WeightCurve(Part):
    epochs: Floats
    values: Floats
    rivals: list[RivalPath]


def describe_curves(timeline: Timeline) -> Curves:
    points = timeline.curves()
    tested = len(timeline.dataset.test_inputs) > 0
    return Curves(
        steps=[point.step for point in points],
        epochs=[point.epoch for point in points],
        cost=[point.cost for point in points],
        test_cost=[point.test_cost for point in points] if tested else None,
        sample_cost=[point.sample_cost for point in points],
        delta_sizes=list(np.array([point.delta_sizes for point in points]).T),
        change_sizes=list(np.array([point.change_sizes for point in points]).T),
    )


def describe_weight_curve(
    timeline: Timeline, selection: Selection | None, rivals: Sequence[Rival]
) -> WeightCurve | None:
    wiring = timeline.network.wiring
    if selection is None or not wiring.has(selection.parameter):
        return None
    epochs, values = timeline.path([wiring.index(selection.parameter)])
    return WeightCurve(
        epochs=epochs, values=values, rivals=rival_paths(rivals, wiring, [selection.parameter])
    )


def describe_rivals(timeline: Timeline, rivals: Sequence[Rival]) -> Rivals | None:
    if not rivals:
        return None
    own, *names = differences([traits_of(timeline), *(rival.traits for rival in rivals)])
    runs = []
    for rival, name in zip(rivals, names, strict=True):
        epochs, cost, test_cost, delta, change = rival.points.T
        curves = {"epochs": epochs, "cost": cost, "test_cost": test_cost, "delta": delta, "change": change}
        runs.append(RivalCurves(slot=rival.slot, pinned=not rival.raced, differences=name, **curves))
    return Rivals(differences=own, runs=runs)


def rival_paths(rivals: Sequence[Rival], wiring: Wiring, parameters: Sequence[Parameter]) -> list[RivalPath]:
    paths = {rival.slot: rival.path_of(wiring, parameters) for rival in rivals}
    return [
        RivalPath(slot=slot, epochs=path[:, 0], values=[*path.T[1:]])
        for slot, path in paths.items()
        if path is not None
    ]
