"""The matrix product, and the mean of each row. Both write into a matrix that is already there."""

import numpy as np
from numba.extending import register_jitable

from bpengine.arrays import Matrix
from bpengine.compiled.machine import INLINED, LANES, PANEL_ROWS, add_multiple, load, panel, spread, store


@register_jitable(**INLINED)
def product(left: Matrix, right: Matrix, out: Matrix) -> None:
    """out = left @ right. It may read, but never uses, up to LANES numbers past the end of `right`."""
    (rows, depth), columns = left.shape, right.shape[1]
    if depth != len(right) or out.shape != (rows, columns):
        raise ValueError("The shapes of a matrix product do not fit.")
    transposed = right.strides[1] != right.itemsize
    if (transposed and depth > PANEL_ROWS) or _is_large(rows, depth, columns):
        _blas(left, right, out)
        return
    packed = panel()
    for column in range(0, columns, LANES):
        if transposed:
            for lane in range(LANES):
                source = min(column + lane, columns - 1)
                for k in range(depth):
                    packed[k, lane] = right[k, source]
            _strip(left, packed, 0, out, column)
        else:
            _strip(left, right, column, out, column)


@register_jitable(_nrt=True)
def _blas(left: Matrix, right: Matrix, out: Matrix) -> None:
    np.dot(left, right, out)


@register_jitable(**INLINED)
def _is_large(rows: int, depth: int, columns: int) -> bool:
    """Whether BLAS earns back the time that it takes to start and to rearrange the matrices."""
    if columns == 1:
        return rows * depth > 1000
    return min(rows, depth, columns) > 32


@register_jitable(**INLINED)
def _strip(left: Matrix, right: Matrix, source: int, out: Matrix, column: int) -> None:
    """LANES columns of the product, four rows at a time, whose sums stay in registers."""
    last = len(left) - 1
    for row0 in range(0, len(left), 4):
        row1, row2, row3 = min(row0 + 1, last), min(row0 + 2, last), min(row0 + 3, last)
        sum0 = sum1 = sum2 = sum3 = spread(0.0)
        for k in range(left.shape[1]):
            lanes = load(right, k, source)
            sum0 = add_multiple(sum0, left[row0, k], lanes)
            sum1 = add_multiple(sum1, left[row1, k], lanes)
            sum2 = add_multiple(sum2, left[row2, k], lanes)
            sum3 = add_multiple(sum3, left[row3, k], lanes)
        store(out, row0, column, sum0)
        store(out, row1, column, sum1)
        store(out, row2, column, sum2)
        store(out, row3, column, sum3)


@register_jitable(**INLINED)
def row_means(matrix: Matrix, out: Matrix) -> None:
    rows, columns = matrix.shape
    if out.shape != (rows, 1):
        raise ValueError("The means of the rows do not fit.")
    for row in range(rows):
        total = 0.0
        for column in range(columns):
            total += matrix[row, column]
        out[row, 0] = total / columns
