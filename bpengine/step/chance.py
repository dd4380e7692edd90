"""What a run leaves to chance: the order of its samples, and the neurons that dropout switches off.

Both come from SplitMix64, which can give its nth number without the ones before. So any step can be repeated.
"""

from typing import Any

import numpy as np
from numpy import uint64

from bpengine.arrays import Indices, Matrix
from bpengine.compiled import compiled, entry_point
from bpengine.compiled.plain import flat, numbers, where


@entry_point
def shuffle(order: Indices, partners: Indices, seed: int, epoch: int) -> None:
    """Fisher and Yates's shuffle."""
    stream = _stream(seed, epoch)
    for row in numbers(len(order)):
        drawn = _drawn(stream, uint64(len(order)) - uint64(row))
        order[row], partners[row] = row, (drawn * (uint64(row) + uint64(1))) >> uint64(32)
    for last in range(len(order) - 1, 0, -1):
        other = partners[last]
        order[last], order[other] = order[other], order[last]


@compiled
def draw_mask(mask: Matrix, share: float, seed: int, step: int, layer: int, first: int) -> None:
    """For the batch's samples from the first on. Each has other neurons switched off."""
    stream, samples = _stream(seed, step) + (uint64(layer) << uint64(56)), uint64(mask.shape[1])
    factors = flat(mask)
    for i in numbers(len(factors)):
        neuron, sample = uint64(i) // samples, uint64(first) + uint64(i) % samples
        drawn = _drawn(stream, (sample << uint64(16)) + neuron)
        factors[i] = where(np.float64(drawn) < share * 2**32, 0.0, 1 / (1 - share))


@compiled
def _stream(seed: int, count: int) -> Any:
    return uint64(seed) * uint64(0xD1342543DE82EF95) + uint64(count) * uint64(0xA0761D6478BD642F)


@compiled
def _drawn(stream: Any, n: Any) -> Any:
    """A whole number under 2³²."""
    state = stream + n * uint64(0x9E3779B97F4A7C15)
    mixed = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    return (mixed ^ (mixed >> uint64(27))) * uint64(0x94D049BB133111EB) >> uint64(32)
