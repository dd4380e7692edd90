"""Where the numbers of a learning step lie: in one workspace, of which each layer is a view."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bpengine.arrays import Indices, Matrix, Vector
from bpengine.compiled import LANES, compiled, view

# z, a, slope, arriving and delta
MATRICES = 5


class Layer(NamedTuple):
    """Layer 0 is the input, and has nothing but its `a`."""

    activation: int
    samples: int
    # A row per neuron, a column per sample.
    z: Matrix
    a: Matrix
    slope: Matrix
    """σ′(z)"""
    arriving: Matrix
    """∂C/∂a"""
    delta: Matrix
    """∂C/∂z"""
    # A row per neuron, a column per neuron of the layer before.
    w: Matrix
    w_gradient: Matrix
    w_change: Matrix
    # A row per neuron, one column.
    b: Matrix
    b_gradient: Matrix
    b_change: Matrix


class Workspace(NamedTuple):
    plan: Indices
    """Per layer: its activation, neurons, inputs, and how many neurons and parameters come before it."""
    parameters: Vector
    gradient: Vector
    change: Vector
    memory: Vector
    """The targets, and then each layer's matrices."""
    samples: int


@lru_cache(maxsize=256)
def make_plan(sizes: tuple[int, ...], activations: tuple[int, ...]) -> Indices:
    # The targets come first in the memory, and count as neurons.
    rows, earlier_neurons, earlier_parameters = [], sizes[-1], 0
    for activation, neurons, inputs in zip((0, *activations), sizes, (0, *sizes[:-1]), strict=True):
        rows.append((activation, neurons, inputs, earlier_neurons, earlier_parameters))
        earlier_neurons += neurons
        earlier_parameters += neurons * (inputs + 1) if inputs else 0
    return np.array(rows, dtype=np.int64)


def make_workspace(plan: Indices, parameters: Vector, change: Vector, samples: int) -> Workspace:
    """Room for a batch of up to so many samples."""
    _, neurons, _, earlier_neurons, _ = plan[-1].tolist()
    # The matrix product reads whole groups of lanes, also at the very end.
    memory = np.empty(MATRICES * (earlier_neurons + neurons) * samples + LANES)
    return Workspace(plan, parameters, np.empty(len(parameters)), change, memory, samples)


@compiled
def narrowed(work: Workspace, samples: int) -> Workspace:
    """The same memory, laid out for a smaller batch."""
    return Workspace(work.plan, work.parameters, work.gradient, work.change, work.memory, samples)


@compiled
def layer_at(work: Workspace, number: int) -> Layer:
    plan, samples = work.plan, work.samples
    neurons, inputs = plan[number, 1], plan[number, 2]
    start, size = MATRICES * plan[number, 3] * samples, neurons * samples
    w = plan[number, 4]
    b, biases = w + neurons * inputs, neurons if inputs else 0
    return Layer(
        activation=plan[number, 0],
        samples=samples,
        z=view(work.memory, start, neurons, samples),
        a=view(work.memory, start + size, neurons, samples),
        slope=view(work.memory, start + 2 * size, neurons, samples),
        arriving=view(work.memory, start + 3 * size, neurons, samples),
        delta=view(work.memory, start + 4 * size, neurons, samples),
        w=view(work.parameters, w, neurons, inputs),
        w_gradient=view(work.gradient, w, neurons, inputs),
        w_change=view(work.change, w, neurons, inputs),
        b=view(work.parameters, b, biases, 1),
        b_gradient=view(work.gradient, b, biases, 1),
        b_change=view(work.change, b, biases, 1),
    )


@compiled
def output_and_targets(work: Workspace) -> tuple[Layer, Matrix]:
    last = layer_at(work, len(work.plan) - 1)
    return last, view(work.memory, 0, len(last.a), work.samples)
