"""Backpropagation, equation by equation. What stands here is what runs.

Row j of `w` holds the weights into neuron j. The other matrices have a row per neuron and a column per
sample of the batch. `matmul` is the matrix product, and `multiply` is ∘ (entry by entry). As in NumPy, each
writes its result into `out`. Any other NumPy works too, such as `layer.z[:] = layer.w @ before.a + layer.b`.
`step/passes.py` calls these in order.
"""

from typing import Any

import numpy as np

from bpengine.arrays import Matrix
from bpengine.compiled import compiled
from bpengine.compiled.plain import add, dot, each, matmul, multiply, row_sums, subtract, where
from bpengine.layer import Layer, Parameters, Settings, SkipEdge


@compiled
def weighted_sum(layer: Layer, before: Layer) -> None:
    """zˡ = wˡ aˡ⁻¹ + bˡ"""
    matmul(layer.w, before.a, out=layer.z)
    add(layer.z, layer.b, out=layer.z)


@compiled
def output_error(last: Layer) -> None:
    """BP1: δᴸ = ∇ₐC ∘ σ′(zᴸ). What arrives at the last layer is ∇ₐC, from `maths/costs.py`."""
    multiply(last.arriving, last.slope, out=last.delta)


@compiled
def cross_entropy_error(last: Layer, y: Matrix) -> None:
    """BP1 for cross-entropy, where the slope cancels: δᴸ = aᴸ − y"""
    subtract(last.a, y, out=last.delta)


@compiled
def hidden_error(layer: Layer, after: Layer) -> None:
    """BP2: δˡ = (wˡ⁺¹)ᵀ δˡ⁺¹ ∘ σ′(zˡ)"""
    matmul(after.w.T, after.delta, out=layer.arriving)
    multiply(layer.arriving, layer.slope, out=layer.delta)


@compiled
def bias_gradient(layer: Layer, m: int) -> None:
    """BP3: ∂C/∂bˡ = δˡ, averaged over the batch's m samples. For their sum, m is 1."""
    row_sums(layer.delta, over=m, out=layer.b_gradient)


@compiled
def weight_gradient(layer: Layer, before: Layer, m: int) -> None:
    """BP4: ∂C/∂wˡ = δˡ (aˡ⁻¹)ᵀ, averaged likewise"""
    matmul(layer.delta, before.a.T, times=1 / m, out=layer.w_gradient)


@compiled
def update(every: Parameters, settings: Settings) -> None:
    """Δw = −η ∂C/∂w, for all weights and biases at once. `maths/optimisers.py` has other ways."""
    if settings.momentum:
        for i in each(len(every.w)):
            carried = settings.momentum * faded(every.change[i])
            move(every, i, -settings.eta * pull(every, i, settings) + carried, settings)
    else:
        for i in each(len(every.w)):
            move(every, i, -settings.eta * pull(every, i, settings), settings)


@compiled
def pull(every: Parameters, i: Any, settings: Settings) -> Any:
    """∂C/∂w, and for a weight what the L2 and L1 penalties add"""
    if not (settings.l1 or settings.l2):
        return every.gradient[i]
    w = every.is_weight[i] * every.w[i]
    with_l2 = every.gradient[i] + settings.l2 * w
    return with_l2 + settings.l1 * np.sign(w) if settings.l1 else with_l2


@compiled
def move(every: Parameters, i: Any, step: Any, settings: Settings) -> None:
    """w ← w + Δw"""
    if not settings.all_learn:
        step = where(every.learns[i], step, 0.0)
    every.change[i] = step
    every.w[i] += step


@compiled
def drop_activations(layer: Layer) -> None:
    """Dropout: aˡ = rˡ ∘ σ(zˡ), where r is 0 for the neurons that are off."""
    multiply(layer.mask, layer.a, out=layer.a)


@compiled
def drop_errors(layer: Layer) -> None:
    """So BP2 has the factor rˡ too, and no error flows through those."""
    multiply(layer.mask, layer.delta, out=layer.delta)


@compiled
def skip_sum(edge: SkipEdge) -> None:
    """An edge that skips layers adds one more term, w a, to the sum at its end."""
    for sample in each(len(edge.a)):
        edge.z_after[sample] += edge.w[0] * edge.a[sample]


@compiled
def skip_error(edge: SkipEdge) -> None:
    """In BP2, it hands one more share, w δ, back to the neuron at its start."""
    for sample in each(len(edge.a)):
        edge.arriving[sample] += edge.w[0] * edge.delta_after[sample]
        edge.delta[sample] = edge.arriving[sample] * edge.slope[sample]


@compiled
def skip_gradient(edge: SkipEdge, m: int) -> None:
    """BP4, as for any other weight"""
    edge.gradient[0] = dot(edge.delta_after, edge.a) / m


@compiled
def faded(x: Any) -> Any:
    """What keeps shrinking would else end among the subnormal numbers, and many CPUs crawl on those."""
    return where(np.abs(x) < 1e-300, 0.0, x)
