"""Elementwise functions. Where LLVM cannot vectorise NumPy's, compiled code gets one for single numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from bpengine.arrays import Matrix
from bpengine.compiled.fusion import elementwise
from bpengine.compiled.machine import instead_of, low_bits_as_exponent, multiply_add

# ln 2 in two parts, the first so short that its multiples are exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds to a whole number, and leaves that number's float64 exponent in the lowest bits.
_ROUNDER = 1.5 * 2**52 + 1023
_TAYLOR = tuple(1 / math.factorial(n) for n in range(2, 14))
_UNDERFLOW = -708.0


def where(condition: NDArray[np.bool_], yes: Matrix | float, no: Matrix | float) -> Matrix:
    return np.where(condition, yes, no)


@instead_of(where)
def _where(condition: bool, yes: float, no: float) -> float:
    return yes if condition else no


@elementwise
def flush_tiny(x: Matrix) -> Matrix:
    """Momentum would else fade into subnormal numbers and stay there, and many CPUs crawl on those."""
    return where(np.abs(x) < 1e-300, 0.0, x)


@elementwise
def exp(x: Matrix) -> Matrix:
    """eˣ for x ≤ 0"""
    return exp_and_expm1(x)[0]


def exp_and_expm1(x: Matrix) -> tuple[Matrix, Matrix]:
    """eˣ and eˣ − 1 for x ≤ 0, each right to its last digits."""
    return np.exp(x), np.expm1(x)


@instead_of(exp_and_expm1)
def _exp_and_expm1(x: float) -> tuple[float, float]:
    """eˣ = 2ᵏ eʳ, with r so small that Taylor's series is short."""
    x = _UNDERFLOW if x < _UNDERFLOW else x
    rounded = multiply_add(x, 1 / _LN2_HIGH, _ROUNDER)
    k = rounded - _ROUNDER
    r = multiply_add(k, -_LN2_LOW, multiply_add(k, -_LN2_HIGH, x))
    square = r * r
    # Two chains of half the length, which the CPU works on side by side.
    even, odd = _TAYLOR[10], _TAYLOR[11]
    for n in range(8, -1, -2):
        even, odd = multiply_add(even, square, _TAYLOR[n]), multiply_add(odd, square, _TAYLOR[n + 1])
    expm1 = multiply_add(multiply_add(odd, r, even), square, r)
    scale = 0.0 if x == _UNDERFLOW else low_bits_as_exponent(rounded)
    return multiply_add(scale, expm1, scale), multiply_add(scale, expm1, scale - 1)
