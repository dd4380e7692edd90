"""Cost functions."""

import numpy as np

from bpengine.activations import SOFTMAX
from bpengine.arrays import Matrix, Vector
from bpengine.compiled import compiled

COSTS = ("quadratic", "squared", "cross_entropy")
QUADRATIC, SQUARED, CROSS_ENTROPY = range(len(COSTS))


@compiled
def sample_costs(kind: int, activation: int, z: Matrix, a: Matrix, y: Matrix) -> Vector:
    if kind != CROSS_ENTROPY:
        return (0.5 if kind == QUADRATIC else 1.0) * ((y - a) ** 2).sum(axis=1)
    if activation != SOFTMAX:
        return (np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))).sum(axis=1)
    costs = np.empty(len(z))
    for sample in range(len(z)):
        shifted = z[sample] - z[sample].max()
        costs[sample] = (y[sample] * (np.log(np.exp(shifted).sum()) - shifted)).sum()
    return costs
