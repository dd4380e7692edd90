"""Activation functions σ, each beside its slope σ′. Both take z."""

import numpy as np

from bpengine.arrays import Matrix
from bpengine.compiled import compiled

ACTIVATIONS = ("sigmoid", "tanh", "relu", "linear", "softmax")
SIGMOID, TANH, RELU, LINEAR, SOFTMAX = range(len(ACTIVATIONS))


@compiled
def activate(kind: int, z: Matrix) -> tuple[Matrix, Matrix]:
    if kind == SIGMOID:
        small = np.exp(-np.abs(z))
        return np.where(z >= 0, 1.0, small) / (1 + small), small / (1 + small) ** 2
    if kind == TANH:
        small = np.exp(-2 * np.abs(z))
        return np.tanh(z), 4 * small / (1 + small) ** 2
    if kind == RELU:
        return np.maximum(z, 0.0), np.where(z > 0, 1.0, 0.0)
    if kind == LINEAR:
        return z.copy(), np.ones_like(z)
    a = np.empty_like(z)
    for sample in range(len(z)):
        powers = np.exp(z[sample] - z[sample].max())
        a[sample] = powers / powers.sum()
    return a, a * (1 - a)
