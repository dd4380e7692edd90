"""Cost functions. A sample's cost is a sum over the outputs."""

import math

from bpengine.activations import SOFTMAX, winner
from bpengine.arrays import Matrix, Vector
from bpengine.compiled import compiled
from bpengine.layers import Layer

COSTS = ("quadratic", "squared", "cross_entropy")
QUADRATIC, SQUARED, CROSS_ENTROPY = range(len(COSTS))


@compiled
def squared_distance(a: Vector, y: Vector) -> float:
    """‖y − a‖²"""
    total = 0.0
    for j in range(len(y)):
        total += (y[j] - a[j]) * (y[j] - a[j])
    return total


@compiled
def sigmoid_cross_entropy(z: Vector, y: Vector) -> float:
    """−Σ [y ln a + (1 − y) ln(1 − a)], from z, because a saturated a rounds to 0 or 1"""
    total = 0.0
    for j in range(len(y)):
        wrong_side = 1 - y[j] if z[j] > 0 else y[j]
        total += wrong_side * abs(z[j]) + math.log1p(math.exp(-abs(z[j])))
    return total


@compiled
def softmax_cross_entropy(z: Vector, y: Vector) -> float:
    """−Σ y ln a, from z, because a saturated a rounds to 0 or 1"""
    best, others = winner(z), 0.0
    for j in range(len(y)):
        others += 0.0 if j == best else math.exp(z[j] - z[best])
    total, surprise = 0.0, math.log1p(others)
    for j in range(len(y)):
        total += y[j] * (z[best] - z[j] + surprise)
    return total


@compiled
def sample_cost(cost: int, last: Layer, y: Matrix, sample: int) -> float:
    """Cₓ"""
    if cost != CROSS_ENTROPY:
        return (0.5 if cost == QUADRATIC else 1.0) * squared_distance(last.a[:, sample], y[:, sample])
    if last.activation == SOFTMAX:
        return softmax_cross_entropy(last.z[:, sample], y[:, sample])
    return sigmoid_cross_entropy(last.z[:, sample], y[:, sample])


@compiled
def cost_gradient(cost: int, last: Layer, y: Matrix) -> None:
    """∇ₐC = aᴸ − y for the quadratic cost ½ ‖y − aᴸ‖², and twice that without the ½"""
    factor = 1.0 if cost == QUADRATIC else 2.0
    last.arriving[:] = factor * (last.a - y)
