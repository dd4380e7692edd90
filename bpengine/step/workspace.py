"""Where the numbers of a learning step lie: in one workspace, of which each layer is a view."""

from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bpengine.arrays import Indices, Matrix, Vector
from bpengine.compiled import compiled, instead_of
from bpengine.compiled.plain import alias, view
from bpengine.layer import Layer, Parameters, SkipEdge
from bpengine.maths.activations import ACTIVATIONS, Activation
from bpengine.step.wiring import Wiring

# z, a, slope, arriving, delta and mask
MATRICES, DELTA = 6, 4
# The compiled matrix product reads whole groups of numbers, also at the very end.
SPARE = 16
# The columns of `skips` that hold an edge's two layers. Each is followed by its neuron.
START, END = 0, 2


class Workspace(NamedTuple):
    plan: Indices
    """Per layer: its activation, neurons, inputs, and how many neurons and parameters come before it."""
    skips: Indices
    """Per skip edge: where it starts, where it ends, and its place among the parameters."""
    dropout: Vector
    """Per layer, the share of its neurons that is off."""
    parameters: Parameters
    matrices: Vector
    """Of each layer."""


Plan: TypeAlias = tuple[Indices, Indices, Vector]
"""A workspace's `plan`, `skips` and `dropout`."""
Layers: TypeAlias = Any
"""What `laid_out` gives, and `layer_at` takes."""


@lru_cache(maxsize=256)
def make_plan(wiring: Wiring, activations: tuple[Activation, ...]) -> Plan:
    sizes = wiring.sizes
    columns = (
        (0, *map(list(ACTIVATIONS).index, activations), 0),
        (*sizes, sizes[-1]),
        (0, *sizes[:-1], 0),
        (0, *accumulate(sizes)),
        (0, *wiring.starts),
    )
    first = wiring.starts[-1]
    skips = [(*wiring.origin(edge), edge.layer, edge.neuron, n) for n, edge in enumerate(wiring.skips, first)]
    return (
        np.array([*zip(*columns, strict=True)], np.int64),
        np.array(skips, np.int64).reshape(-1, 5),
        np.array([*map(wiring.dropout_of, range(len(sizes)))], np.float64),
    )


def make_workspace(plan: Plan, parameters: Parameters, samples: int) -> Workspace:
    """Room for a batch of up to so many samples."""
    neurons = int(plan[0][-1, 1] + plan[0][-1, 3])
    return Workspace(*plan, parameters, np.empty(MATRICES * neurons * samples + SPARE))


def laid_out(work: Workspace, samples: int) -> Layers:
    """The layers for a batch of so many samples. NumPy makes their views once."""
    # Python's own numbers are quicker to calculate with.
    listed = work._replace(plan=work.plan.tolist())
    return [_layer((listed, samples), number) for number in range(len(work.plan))]


def layer_at(layers: Layers, number: int) -> Layer:
    layer: Layer = layers[number]
    return layer


# In compiled code a view costs next to nothing, and a list of them would cost more.
instead_of(laid_out)(lambda work, samples: (work, samples))


@instead_of(layer_at)
def _layer(layers: tuple[Workspace, int], number: int) -> Layer:
    work, samples = layers
    own = work.plan[number]
    neurons, inputs, w = own[1], own[2], own[4]
    start, size = MATRICES * own[3] * samples, neurons * samples
    b, biases = w + neurons * inputs, neurons if inputs else 0
    return Layer(
        activation=int(own[0]),
        z=view(work.matrices, start, neurons, samples),
        a=view(work.matrices, start + size, neurons, samples),
        slope=view(work.matrices, start + 2 * size, neurons, samples),
        arriving=view(work.matrices, start + 3 * size, neurons, samples),
        delta=view(work.matrices, start + DELTA * size, neurons, samples),
        mask=view(work.matrices, start + 5 * size, neurons, samples),
        w=view(work.parameters.w, w, neurons, inputs),
        w_gradient=view(work.parameters.gradient, w, neurons, inputs),
        b=view(work.parameters.w, b, biases, 1),
        b_gradient=view(work.parameters.gradient, b, biases, 1),
    )


def matrices_in(work: Workspace, samples: int) -> list[Matrix]:
    """For each layer after the input, its matrices as one stack."""
    return [
        view(work.matrices, MATRICES * before * samples, MATRICES * neurons, samples).reshape(
            MATRICES, -1, samples
        )
        for _, neurons, _, before, _ in work.plan[1:-1].tolist()
    ]


@compiled
def skip_at(layers: Layers, work: Workspace, number: int) -> SkipEdge:
    skips, every = work.skips, work.parameters
    start, end = layer_at(layers, skips[number, START]), layer_at(layers, skips[number, END])
    k, j, w = skips[number, START + 1], skips[number, END + 1], skips[number, 4]
    return SkipEdge(
        every.w[w : w + 1],
        every.gradient[w : w + 1],
        start.a[k],
        start.slope[k],
        start.arriving[k],
        start.delta[k],
        end.z[j],
        end.delta[j],
    )


@compiled
def borrowed(work: Workspace) -> Workspace:
    w, gradient, change, is_weight, learns, kept = work.parameters
    parameters = Parameters(
        alias(w), alias(gradient), alias(change), alias(is_weight), alias(learns), alias(kept)
    )
    return Workspace(
        alias(work.plan), alias(work.skips), alias(work.dropout), parameters, alias(work.matrices)
    )
