"""The mean cost over two parameters, with all others held as they are now: a slice, not the whole."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bpengine.analysis.probe import Probe, require_finite, spread
from bpengine.arrays import Matrix, Vector
from bpengine.errors import InputError
from bpengine.runs.run import Run
from bpengine.runs.timeline import Timeline
from bpengine.step.wiring import Parameter
from bpengine.work import SLICE_WORK, Work, paced, part

GRID, FINE_GRID = 41, 81
# Up to so many multiplications for one cost, the grid is fine.
FINE_WORK = 2000
# The picture takes in a minimum that lies no further than this from the run.
NEARBY = 8
SAMPLES = 500
RECENT_STEPS = 300
# Multiplications for the replay of the recent steps.
REPLAY_WORK = 1_000_000_000


@dataclass(frozen=True, eq=False)
class Landscape:
    first: Vector
    second: Vector
    costs: Matrix
    """`costs[i][j]` belongs to `second[i]` and `first[j]`."""
    samples: int
    subset: bool
    """Whether those samples are only a part of the training set."""
    lowest: Vector
    """The first, the second and the cost, where that is lowest."""
    has_minimum: bool
    """Or else the ground falls on beyond the edge, or is flat."""
    path: Matrix
    """A row (first, second) for each point of the way here. The last is the present."""
    epochs: list[float]
    """When each point was passed."""
    every_step_from: int
    """From this row on, the path leaves no step out."""
    basis: object = field(repr=False)
    """All that the costs depend on."""


def steepest_pair(run: Run) -> tuple[Parameter, Parameter]:
    """The two learning parameters on which the mean cost depends most just now."""
    probe = Probe(run)
    steepness = np.abs(probe.gradient(*_affordable_samples(probe)))
    _, exists, learns = run.network.wiring.marks(run.training.train_biases)
    if exists.sum() < 2:
        raise InputError("A landscape needs two weights or biases, and this network has only one.")
    first, second = np.lexsort((-steepness, -learns, -exists))[:2].tolist()
    return probe.network.wiring.parameter_at(first), probe.network.wiring.parameter_at(second)


@paced
def landscape(
    timeline: Timeline,
    first: Parameter,
    second: Parameter,
    beside: Sequence[Matrix] = (),
    former: Landscape | None = None,
) -> Work[Landscape]:
    """It also makes room for the paths `beside`. A `former` one lends its costs, if they still hold."""
    pair = [timeline.network.wiring.index(first), timeline.network.wiring.index(second)]
    if first == second:
        raise InputError("Choose two different weights or biases.")
    probe, twin = Probe(timeline), timeline.fork()
    yield 0.0
    points, every_step_from = yield from part(_path(twin, pair), 0, 0.2)
    path, (inputs, targets) = np.array(list(points.values())), _affordable_samples(probe)
    mean_cost = probe.network.costing(inputs, targets, probe.training.cost)

    def cost_at(place: Vector) -> float:
        probe.parameters[pair] = place
        return mean_cost()

    valley = yield from part(_downhill(cost_at, path[-1], path[-1] - NEARBY, path[-1] + NEARBY), 0.2, 0)
    # Another run may have flown off, and would squeeze this one into a dot.
    others = [other[(np.abs(other - path[0]) <= NEARBY).all(axis=1)] for other in beside]
    visited = np.vstack([path, *others, *[valley] * bool((np.abs(valley - path[-1]) < 0.99 * NEARBY).all())])
    grid = FINE_GRID if len(inputs) * len(probe.parameters) <= FINE_WORK else GRID
    firsts, seconds = (_axis(values, grid) for values in visited.T)
    low, high = np.array([firsts[0], seconds[0]]), np.array([firsts[-1], seconds[-1]])
    held = np.delete(probe.parameters, pair).tobytes()
    basis = pair, held, *low, *high, probe.dataset, probe.training.cost, probe.network.activations
    if former and former.basis == basis:
        return replace(former, path=path, epochs=list(points), every_step_from=every_step_from)

    costs = np.empty((grid, grid))
    for done, (row, column) in enumerate(np.ndindex(grid, grid)):
        yield 0.2 + 0.8 * done / costs.size
        costs[row, column] = cost_at(np.array([firsts[column], seconds[row]]))
    require_finite(costs)
    row, column = divmod(int(costs.argmin()), grid)
    lowest = yield from part(_downhill(cost_at, np.array([firsts[column], seconds[row]]), low, high), 1, 0)
    # In a vast picture that is only roughly right, and it counts if a closer look confirms it.
    near = np.maximum(low, lowest - NEARBY), np.minimum(high, lowest + NEARBY)
    lowest = yield from part(_downhill(cost_at, lowest, *near), 1, 0)
    least, rim = cost_at(lowest), min(costs[[0, -1]].min(), costs[:, [0, -1]].min())
    is_inside = (near[0] < lowest).all() and (lowest < near[1]).all()
    around = [cost_at(lowest + nudge) for nudge in 0.01 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])]
    return Landscape(
        firsts,
        seconds,
        costs,
        samples=len(inputs),
        subset=len(inputs) < len(probe.dataset),
        lowest=np.append(lowest, least),
        has_minimum=bool(least < rim * (1 - 1e-9) and is_inside and least < min(around)),
        path=path,
        epochs=list(points),
        every_step_from=every_step_from,
        basis=basis,
    )


def _downhill(cost_at: Callable[[Vector], float], place: Vector, low: Vector, high: Vector) -> Work[Vector]:
    """Newton's method within these bounds. A grid alone would miss the bottom of a narrow valley."""
    h = 1e-4 * (high - low)
    for _ in range(20):
        near = np.array([[cost_at(place + h * (i, j)) for j in (-1, 0, 1)] for i in (-1, 0, 1)])
        with np.errstate(all="ignore"):
            slope = np.array([near[2, 1] - near[0, 1], near[1, 2] - near[1, 0]]) / 2
            twist = (near[2, 2] - near[2, 0] - near[0, 2] + near[0, 0]) / 4
            bend = np.array([[np.diff(near[:, 1], 2)[0], twist], [twist, np.diff(near[1], 2)[0]]])
            if not np.isfinite(bend).all():
                break
            # Where the ground bends downwards, the step still has to go downhill.
            sizes, directions = np.linalg.eigh(bend)
            step = -h * (directions @ (slope @ directions / (np.abs(sizes) + 1e-300)))
        tries = (np.clip(place + step / 4**shortened, low, high) for shortened in range(8))
        better = next((each for each in tries if cost_at(each) < near[1, 1] * (1 - 1e-12)), None)
        if better is None:
            break
        place = better
        yield 0.0
    return place


def _path(twin: Timeline, pair: list[int]) -> Work[tuple[dict[float, Vector], int]]:
    """The pair's values by epoch: from the checkpoints, and then step by step."""
    now, present = twin.position.step, {twin.epochs: twin.network.parameters[pair]}
    epochs, checkpoints = twin.path(pair)
    if len(epochs) == now + 1:
        return dict(zip(epochs, checkpoints, strict=True)), 0
    yield from part(twin.seeking(now - min(RECENT_STEPS, REPLAY_WORK // twin.step_work)), 0, 0.5)
    points = {epoch: kept for epoch, kept in zip(epochs, checkpoints, strict=True) if epoch < twin.epochs}
    every_step_from, first = len(points), twin.position.step
    while (step := twin.position.step) < now:
        share = 0.5 + 0.5 * (step - first) / (now - first)
        yield share
        points[twin.epochs] = twin.network.parameters[pair]
        if (yield from part(twin.looking_ahead(), share, 0)):
            twin.advance(1)
        else:
            every_step_from = len(points)
    return points | present, every_step_from


def _axis(visited: Vector, count: int) -> Vector:
    """Around these, with a margin. Its ends are round, so that they seldom move as the path grows."""
    low, high = float(visited.min()), float(visited.max())
    margin = max((high - low) / 8, 0.75, abs(high) / 1e6)
    require_finite((high + 3 * margin) - (low - 3 * margin))
    unit = 2.0 ** math.floor(math.log2(margin))
    return np.linspace(
        unit * math.floor((low - margin) / unit), unit * math.ceil((high + margin) / unit), count
    )


def _affordable_samples(probe: Probe) -> tuple[Matrix, Matrix]:
    return probe.samples(spread(len(probe.dataset), min(SAMPLES, SLICE_WORK // len(probe.parameters))))
