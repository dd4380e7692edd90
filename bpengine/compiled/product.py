"""The matrix product, and the mean of each row. Both write into a matrix that is already there."""

import numpy as np
from numba.extending import register_jitable

from bpengine.arrays import Matrix
from bpengine.compiled.machine import LANES, PANEL_ROWS, add_multiple, inlined, load, panel, spread, store


@inlined
def product(left: Matrix, right: Matrix, out: Matrix, scale: float) -> None:
    """out = scale · left @ right. It reads, but never uses, up to LANES numbers past the end of `right`."""
    (rows, depth), columns = left.shape, right.shape[1]
    if depth != len(right) or out.shape != (rows, columns):
        raise ValueError("The shapes of a matrix product do not fit.")
    transposed = right.strides != (columns * right.itemsize, right.itemsize)
    if (transposed and depth > PANEL_ROWS) or _is_large(rows, depth, columns):
        _blas(left, right, out, scale)
        return
    packed = panel()
    for column in range(0, columns, LANES):
        if transposed:
            _pack(right, column, packed)
            _strip(left, packed, 0, out, column, scale)
        else:
            _strip(left, right, column, out, column, scale)


@inlined
def _is_large(rows: int, depth: int, columns: int) -> bool:
    """Whether BLAS earns back the time that it takes to start and to rearrange the matrices."""
    if columns == 1:
        return rows * depth > 1000
    return min(rows, depth, columns) > 32


@register_jitable(_nrt=True)
def _blas(left: Matrix, right: Matrix, out: Matrix, scale: float) -> None:
    np.dot(left, right, out)
    for i in range(out.size if scale != 1 else 0):
        out.flat[i] *= scale


@inlined
def _pack(right: Matrix, column: int, packed: Matrix) -> None:
    """Copies LANES columns, so that the entries of a row lie side by side."""
    width = min(LANES, right.shape[1] - column)
    for k in range(len(right)):
        if width == LANES:  # A loop of constant length is unrolled.
            for lane in range(LANES):
                packed[k, lane] = right[k, np.uint64(column + lane)]
        else:
            store(packed, k, 0, spread(0.0))
            for lane in range(width):
                packed[k, lane] = right[k, np.uint64(column + lane)]


@inlined
def _strip(left: Matrix, right: Matrix, source: int, out: Matrix, column: int, scale: float) -> None:
    """LANES columns of the product, four rows at a time, whose sums stay in registers."""
    last, zero = len(left) - 1, spread(0.0)
    for row0 in range(0, len(left), 4):
        row1, row2, row3 = min(row0 + 1, last), min(row0 + 2, last), min(row0 + 3, last)
        sum0 = sum1 = sum2 = sum3 = zero
        for k in range(left.shape[1]):
            lanes = load(right, k, source)
            sum0 = add_multiple(sum0, left[row0, k], lanes)
            sum1 = add_multiple(sum1, left[row1, k], lanes)
            sum2 = add_multiple(sum2, left[row2, k], lanes)
            sum3 = add_multiple(sum3, left[row3, k], lanes)
        store(out, row0, column, add_multiple(zero, scale, sum0))
        store(out, row1, column, add_multiple(zero, scale, sum1))
        store(out, row2, column, add_multiple(zero, scale, sum2))
        store(out, row3, column, add_multiple(zero, scale, sum3))


@inlined
def row_means(matrix: Matrix, out: Matrix) -> None:
    rows, columns = matrix.shape
    if out.shape != (rows, 1):
        raise ValueError("The means of the rows do not fit.")
    for row in range(rows):
        # Four sums, so that no addition waits for the one before.
        sum0 = sum1 = sum2 = sum3 = 0.0
        for column in range(columns):
            sum0, sum1, sum2, sum3 = sum1, sum2, sum3, sum0 + matrix[row, column]
        out[row, 0] = (sum0 + sum1 + sum2 + sum3) / columns
