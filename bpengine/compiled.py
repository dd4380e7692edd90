"""What makes the equations fast. With NUMBA_DISABLE_JIT=1 they run as plain NumPy."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

from bpengine.arrays import Matrix

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))


@compiled
def product(left: Matrix, right: Matrix) -> Matrix:
    return np.dot(left, right)
