"""Made-up samples. Each function returns one row of inputs, and one answer, per sample."""

from itertools import product

import numpy as np
from numpy.random import RandomState

from bpengine.arrays import Matrix, Vector

Samples = tuple[Matrix, Vector]

# Points lie within about ±3: one full wave of the sin features, and not yet enough to saturate a tanh.
REACH = 3.0


def conjunction(bits: int, random: RandomState) -> Samples:
    patterns = _patterns(bits)
    return patterns, patterns.min(axis=1)


def disjunction(bits: int, random: RandomState) -> Samples:
    patterns = _patterns(bits)
    return patterns, patterns.max(axis=1)


def parity(bits: int, random: RandomState) -> Samples:
    patterns = _patterns(bits)
    return patterns, patterns.sum(axis=1) % 2


def symmetry(bits: int, random: RandomState) -> Samples:
    patterns = _patterns(bits)
    return patterns, np.all(patterns == patterns[:, ::-1], axis=1).astype(np.float64)


def encoder(size: int, random: RandomState) -> Samples:
    return np.eye(size), _in_turn(size, classes=size)


def circle(size: int, random: RandomState) -> Samples:
    inside = _in_turn(size, classes=2)
    radius = np.where(inside, 0.45 * np.sqrt(random.uniform(size=size)), random.uniform(0.7, 1, size))
    return _polar(REACH * radius, random.uniform(0, 2 * np.pi, size)), inside


def quadrants(size: int, random: RandomState) -> Samples:
    signs = np.resize([(1, -1), (1, 1), (-1, 1), (-1, -1)], (size, 2))
    return signs * random.uniform(0.2, REACH, (size, 2)), _in_turn(size, classes=2)


def blobs(size: int, random: RandomState) -> Samples:
    blob = _in_turn(size, classes=3)
    centres = _polar(np.full(size, 0.6 * REACH), np.pi / 2 + blob * 2 * np.pi / 3)
    return centres + random.normal(0, 0.4, (size, 2)), blob


def moons(size: int, random: RandomState) -> Samples:
    lower = _in_turn(size, classes=2)
    upper_moon = _polar(np.ones(size), random.uniform(0, np.pi, size)) - (0.5, 0.25)
    return 0.6 * REACH * upper_moon * (1 - 2 * lower[:, None]), lower


def spiral(size: int, random: RandomState) -> Samples:
    arm, along = _in_turn(size, classes=2), np.linspace(0.08, 1, size)
    return _polar(REACH * along, 3.5 * np.pi * along + np.pi * arm), arm


def sine(size: int, random: RandomState) -> Samples:
    x = random.uniform(-REACH, REACH, size)
    return x[:, None], np.sin(2 * x)


def surface(size: int, random: RandomState) -> Samples:
    points = random.uniform(-REACH, REACH, (size, 2))
    return points, np.sin(points[:, 0]) * np.cos(points[:, 1] / 2)


def _patterns(bits: int) -> Matrix:
    return np.array(list(product((0.0, 1.0), repeat=bits)))


def _in_turn(size: int, classes: int) -> Vector:
    return np.arange(size, dtype=np.float64) % classes


def _polar(radius: Vector, angle: Vector) -> Matrix:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
