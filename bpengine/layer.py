"""What the equations work on."""

from typing import NamedTuple

from bpengine.arrays import Flags, Matrix, Vector


class Layer(NamedTuple):
    """Layer 0 is the input, and has nothing but its `a`. So have the targets, which follow the last layer."""

    activation: int
    # A row per neuron, a column per sample.
    z: Matrix
    a: Matrix
    slope: Matrix
    """σ′(z)"""
    arriving: Matrix
    """∂C/∂a"""
    delta: Matrix
    """∂C/∂z"""
    mask: Matrix
    """Dropout's factor: 0 for a neuron that is off, and a little over 1 for the others, to make up for it."""
    # A row per neuron, a column per neuron of the layer before.
    w: Matrix
    w_gradient: Matrix
    # A row per neuron, one column.
    b: Matrix
    b_gradient: Matrix


class SkipEdge(NamedTuple):
    """An edge that jumps over layers. `w` and `gradient` hold one number, the others one for each sample."""

    w: Vector
    gradient: Vector
    # Of the neuron at its start.
    a: Vector
    slope: Vector
    arriving: Vector
    delta: Vector
    # Of the neuron at its end.
    z_after: Vector
    delta_after: Vector


class Parameters(NamedTuple):
    """All weights and biases of a network, side by side."""

    w: Vector
    gradient: Vector
    change: Vector
    """It comes into a step as the previous Δw."""
    is_weight: Flags
    """Or else a bias."""
    learns: Vector
    """1, or 0 for one that is frozen or absent."""
    kept: Matrix
    """A row for each thing that the optimiser remembers."""


class Settings(NamedTuple):
    cost: int
    optimiser: int
    eta: float
    momentum: float
    l1: float
    l2: float
    all_learn: bool
    averages: bool
    """Whether a batch's gradient is the mean of its samples', and not their sum."""
