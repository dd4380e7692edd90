"""Activation functions. Each takes z and gives both σ(z) and the slope σ′(z).

Only numbers up to 0 are exponentiated, so nothing overflows and a saturated neuron keeps its tiny slope.
"""

import numpy as np

from bpengine.arrays import Matrix, Vector
from bpengine.compiled import compiled, elementwise, exp, exp_and_expm1, where
from bpengine.layers import Layer

ACTIVATIONS = ("sigmoid", "tanh", "relu", "linear", "softmax")
SIGMOID, TANH, RELU, LINEAR, SOFTMAX = range(len(ACTIVATIONS))


@elementwise
def sigmoid(z: Matrix) -> tuple[Matrix, Matrix]:
    """σ(z) = 1 / (1 + e⁻ᶻ), σ′(z) = σ(z) σ(−z)"""
    power = exp(-np.abs(z))
    upper = 1 / (1 + power)
    lower = power * upper
    return where(z >= 0, upper, lower), upper * lower


@elementwise
def tanh(z: Matrix) -> tuple[Matrix, Matrix]:
    """tanh z = (1 − e⁻²ᶻ) / (1 + e⁻²ᶻ), tanh′ z = 4 e⁻²ᶻ / (1 + e⁻²ᶻ)²"""
    power, power_minus_one = exp_and_expm1(-2 * np.abs(z))
    total = 1 + power
    return np.copysign(power_minus_one / total, z), 4 * power / (total * total)


@elementwise
def relu(z: Matrix) -> tuple[Matrix, Matrix]:
    """max(z, 0), whose slope at 0 counts as 0"""
    return where(z <= 0, 0.0, z), where(z > 0, 1.0, 0.0)


@compiled
def winner(z: Vector) -> int:
    """The neuron with the largest z."""
    best = 0
    for j in range(len(z)):
        best = j if z[j] > z[best] else best
    return best


@compiled
def softmax(z: Matrix, a: Matrix, slope: Matrix) -> None:
    """aⱼ = exp zⱼ / Σ exp zₖ. The slope ∂aⱼ/∂zⱼ is only for show, as cross-entropy cancels it."""
    neurons, samples = z.shape
    for sample in range(samples):
        largest = z[winner(z[:, sample]), sample]
        for j in range(neurons):
            a[j, sample] = z[j, sample] - largest
    a[:] = exp(a)
    for sample in range(samples):
        total = 0.0
        for j in range(neurons):
            total += a[j, sample]
        for j in range(neurons):
            a[j, sample] /= total
    slope[:] = a * (1 - a)


@compiled
def activate(layer: Layer) -> None:
    """aˡ = σ(zˡ)"""
    if layer.activation == SIGMOID:
        layer.a[:], layer.slope[:] = sigmoid(layer.z)
    elif layer.activation == TANH:
        layer.a[:], layer.slope[:] = tanh(layer.z)
    elif layer.activation == RELU:
        layer.a[:], layer.slope[:] = relu(layer.z)
    elif layer.activation == LINEAR:
        layer.a[:], layer.slope[:] = layer.z, 1.0
    else:
        softmax(layer.z, layer.a, layer.slope)
