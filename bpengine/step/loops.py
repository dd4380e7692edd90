"""The loops over the data, which Python enters: many steps, and the answers to many samples."""

from typing import NamedTuple

import numpy as np

from bpengine.arrays import Indices, Matrix, Vector
from bpengine.compiled import compiled, entry_point
from bpengine.compiled.plain import alias, as_columns, view
from bpengine.layer import Settings
from bpengine.maths.costs import sample_costs
from bpengine.step.chance import draw_mask, shuffle
from bpengine.step.passes import backward, descend, forward
from bpengine.step.workspace import Layers, Workspace, borrowed, laid_out, layer_at

# Samples that go through the network together when it only answers. Few enough to stay in the CPU's cache.
GROUP = 120
# An empty order stands for the data's own.
OWN_ORDER: Indices = np.empty(0, np.int64)


class Lot(NamedTuple):
    """What decides which neurons dropout switches off."""

    seed: int
    step: int


# All neurons are on.
WHOLE = Lot(0, -1)


class Schedule(NamedTuple):
    batch_size: int
    shuffle: bool
    seed: int
    target_cost: float
    """Negative if there is none."""


@compiled
def _put_in(layers: Layers, depth: int, x: Matrix, y: Matrix, order: Indices, first: int) -> None:
    as_columns(x, order, first, layer_at(layers, 0).a)
    if len(y):
        as_columns(y, order, first, layer_at(layers, depth + 1).a)


@compiled
def _draw_masks(layers: Layers, depth: int, work: Workspace, lot: Lot, first: int) -> None:
    for number in range(1, depth):
        if work.dropout[number]:
            draw_mask(layer_at(layers, number).mask, work.dropout[number], lot.seed, lot.step, number, first)


@entry_point
def answer(
    work: Workspace,
    lot: Lot,
    x: Matrix,
    y: Matrix,
    cost: int,
    costs: Vector,
    first_layer: int,
    answers: Vector,
) -> None:
    """Fills in the costs, and one after another the activations of the layers from `first_layer` on."""
    work, depth, own_order = borrowed(work), len(work.plan) - 2, alias(work.plan[0, :0])
    for first in range(0, len(x), GROUP):
        samples = min(GROUP, len(x) - first)
        layers = laid_out(work, samples)
        _put_in(layers, depth, alias(x), alias(y), own_order, first)
        if lot.step >= 0:
            _draw_masks(layers, depth, work, lot, first)
        forward(layers, depth, work, lot.step >= 0)
        if len(y):
            last, targets = layer_at(layers, depth), layer_at(layers, depth + 1).a
            sample_costs(cost, last, targets, alias(costs)[first : first + samples])
        start = 0
        for number in range(first_layer, depth + 1):
            a = layer_at(layers, number).a
            as_columns(a, own_order, 0, view(answers, start + first * len(a), samples, len(a)))
            start += len(x) * len(a)


@entry_point
def take_steps(
    work: Workspace,
    x: Matrix,
    y: Matrix,
    settings: Settings,
    schedule: Schedule,
    order: Indices,
    first_step: int,
    epoch: int,
    offset: int,
    steps: int,
) -> tuple[int, int, int, bool]:
    """Returns the steps taken, the epoch, the offset, and whether the cost is on target."""
    partners, costs = np.empty(len(order), np.int64), np.empty(len(x))
    work, depth, samples = borrowed(work), len(work.plan) - 2, min(schedule.batch_size, len(x) - offset)
    layers = laid_out(work, samples)
    for step in range(steps):
        if schedule.shuffle and offset == 0:
            shuffle(alias(order), alias(partners), schedule.seed, epoch)
        if samples != min(schedule.batch_size, len(x) - offset):
            samples = min(schedule.batch_size, len(x) - offset)
            layers = laid_out(work, samples)
        _put_in(layers, depth, alias(x), alias(y), alias(order), offset)
        _draw_masks(layers, depth, work, Lot(schedule.seed, first_step + step), 0)
        forward(layers, depth, work, True)
        backward(layers, depth, work, settings.cost)
        descend(layers, depth, work, settings)
        offset += samples
        if offset == len(x):
            epoch, offset = epoch + 1, 0
            if schedule.target_cost >= 0:
                answer(work, WHOLE, x, y, settings.cost, costs, depth + 1, costs)
                if costs.mean() <= schedule.target_cost:
                    return step + 1, epoch, offset, True
    return steps, epoch, offset, False
