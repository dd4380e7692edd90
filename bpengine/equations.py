"""Backpropagation, equation by equation.

Row j of `w` holds the weights into neuron j. The other matrices have a row per neuron and a column per
sample of the batch. `@` is the matrix product, `*` is ∘ (entry by entry), and `z[:] = …` writes into z.
`passes.py` calls these in order.
"""

import numpy as np

from bpengine.arrays import Matrix
from bpengine.compiled import compiled, elementwise, flush_tiny
from bpengine.layers import Layer


@compiled
def weighted_sum(layer: Layer, before: Layer) -> None:
    """zˡ = wˡ aˡ⁻¹ + bˡ"""
    layer.z[:] = layer.w @ before.a + layer.b


@compiled
def output_error(last: Layer) -> None:
    """BP1: δᴸ = ∇ₐC ∘ σ′(zᴸ). What arrives at the last layer is ∇ₐC, from `costs.py`."""
    last.delta[:] = last.arriving * last.slope


@compiled
def cross_entropy_error(last: Layer, y: Matrix) -> None:
    """BP1 for cross-entropy, where the slope cancels: δᴸ = aᴸ − y"""
    last.delta[:] = last.a - y


@compiled
def hidden_error(layer: Layer, after: Layer) -> None:
    """BP2: δˡ = (wˡ⁺¹)ᵀ δˡ⁺¹ ∘ σ′(zˡ)"""
    layer.arriving[:] = after.w.T @ after.delta
    layer.delta[:] = layer.arriving * layer.slope


@compiled
def bias_gradient(layer: Layer) -> None:
    """BP3: ∂C/∂bˡ = δˡ, averaged over the batch"""
    layer.b_gradient[:] = layer.delta.mean(axis=1, keepdims=True)


@compiled
def weight_gradient(layer: Layer, before: Layer) -> None:
    """BP4: ∂C/∂wˡ = δˡ (aˡ⁻¹)ᵀ, averaged over the batch"""
    layer.w_gradient[:] = layer.delta @ before.a.T / layer.samples


@elementwise
def update(
    w: Matrix, gradient: Matrix, previous: Matrix, eta: float, momentum: float, l1: float, l2: float
) -> tuple[Matrix, Matrix]:
    """Δw = −η ∂C/∂w, with momentum and regularisation if they are not 0. Returns the new w, and Δw."""
    change = momentum * previous - eta * (gradient + l2 * w + l1 * np.sign(w))
    return w + change, flush_tiny(change)
