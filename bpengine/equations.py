"""Backpropagation, equation by equation."""

import numpy as np

from bpengine.arrays import Matrix, Vector
from bpengine.compiled import compiled, product


@compiled
def weighted_sum(w: Matrix, a_before: Matrix, b: Vector) -> Matrix:
    """zˡ = wˡ aˡ⁻¹ + bˡ"""
    return product(a_before, w.T) + b


@compiled
def output_error(cost_slope: Matrix, slope: Matrix) -> Matrix:
    """BP1: δᴸ = ∇ₐC ∘ σ′(zᴸ)"""
    return cost_slope * slope


@compiled
def hidden_error(w_next: Matrix, delta_next: Matrix, slope: Matrix) -> tuple[Matrix, Matrix]:
    """BP2: δˡ = (wˡ⁺¹)ᵀ δˡ⁺¹ ∘ σ′(zˡ)"""
    arriving = product(delta_next, w_next)
    return arriving, arriving * slope


@compiled
def bias_gradient(delta: Matrix) -> Vector:
    """BP3: ∂C/∂bˡ = δˡ"""
    return delta.sum(axis=0) / len(delta)


@compiled
def weight_gradient(delta: Matrix, a_before: Matrix) -> Matrix:
    """BP4: ∂C/∂wˡ = δˡ (aˡ⁻¹)ᵀ"""
    return product(delta.T, a_before) / len(delta)


@compiled
def change(
    w: Vector, gradient: Vector, previous: Vector, eta: float, mu: float, l1: float, l2: float
) -> Vector:
    return mu * previous - eta * (gradient + l2 * w + l1 * np.sign(w))
