"""A drawn digit, prepared as MNIST's were."""

import numpy as np

from bpengine.arrays import Matrix, Vector
from bpengine.errors import InputError

SIDE = 28
BOX = 20
FAINTEST_INK = 0.05


def centre_digit(picture: Matrix) -> Vector:
    """Fits the ink (1 on a ground of 0) into 20×20 pixels, and centres its mass in 28×28."""
    if picture.ndim != 2 or not np.all((picture >= 0) & (picture <= 1)):
        raise InputError("A picture needs rows of grey values between 0 and 1.")
    rows, columns = np.nonzero(picture > FAINTEST_INK)
    if len(rows) == 0:
        raise InputError("Draw a digit first.")
    ink = picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    height, width = (max(1, round(side * BOX / max(ink.shape))) for side in ink.shape)
    small = _resampling(ink.shape[0], height) @ ink @ _resampling(ink.shape[1], width).T
    top, left = _start(small.sum(axis=1)), _start(small.sum(axis=0))
    digit = np.zeros((SIDE, SIDE))
    digit[top : top + height, left : left + width] = small / small.max()
    return digit.ravel()


def _resampling(old: int, new: int) -> Matrix:
    """How much of each new pixel (a row) is covered by each old one (a column)."""
    edges, pixels = np.linspace(0, new, old + 1), np.arange(new)[:, None]
    return np.diff(np.clip(edges - pixels, 0, 1))


def _start(mass: Vector) -> int:
    """Where the ink begins when its centre lies on pixel 14, as far as it fits."""
    centre = float(np.average(np.arange(len(mass)), weights=mass))
    return min(max(round(SIDE / 2 - centre), 0), SIDE - len(mass))
