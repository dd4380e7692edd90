"""The loops over the data, which Python enters: shuffling, many steps, and the answers to many samples."""

from typing import NamedTuple

import numpy as np

from bpengine.arrays import Indices, Matrix, Vector
from bpengine.compiled import compiled, compiled_once, entry_point, view
from bpengine.costs import sample_cost
from bpengine.layers import Workspace, layer_at, narrowed, output_and_targets
from bpengine.passes import Rule, backward, descend, forward

# Samples that go through the network together when it only answers. Few enough to stay in the CPU's cache.
GROUP = 120
# An empty order stands for the data's own.
OWN_ORDER: Indices = np.empty(0, np.int64)


class Schedule(NamedTuple):
    batch_size: int
    shuffle: bool
    seed: int
    target_cost: float
    """Negative if there is none."""


@compiled_once
def _shuffle(order: Indices, seed: int, epoch: int) -> None:
    """Fisher and Yates's shuffle on SplitMix64's numbers. An epoch's order needs no earlier one."""
    u = np.uint64
    state = u(seed) * u(0xD1342543DE82EF95) + u(epoch) * u(0xA0761D6478BD642F)
    for row in range(len(order)):
        order[row] = row
    for last in range(len(order) - 1, 0, -1):
        state += u(0x9E3779B97F4A7C15)
        mixed = (state ^ (state >> u(30))) * u(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> u(27))) * u(0x94D049BB133111EB)
        other = ((mixed >> u(32)) * u(last + 1)) >> u(32)
        order[last], order[other] = order[other], order[last]


@compiled_once
def _present(data: Matrix, order: Indices, first: int, columns: Matrix) -> None:
    """Rows of the data become columns."""
    # A few neurons at a time, whose rows stay in the CPU's cache until they are full.
    for low in range(0, len(columns), 32):
        for sample in range(columns.shape[1]):
            row = order[first + sample] if len(order) else first + sample
            source, column = data[row, low:], columns[low : low + 32, sample]
            for neuron in range(len(column)):
                column[neuron] = source[neuron]


@compiled
def _forward_on(work: Workspace, x: Matrix, y: Matrix, order: Indices, first: int) -> None:
    _present(x, order, first, layer_at(work, 0).a)
    if len(y):
        _present(y, order, first, output_and_targets(work)[1])
    forward(work)


@compiled
def _mean_cost(work: Workspace, x: Matrix, y: Matrix, own_order: Indices, cost: int) -> float:
    total = 0.0
    for first in range(0, len(x), GROUP):
        group = narrowed(work, min(GROUP, len(x) - first))
        _forward_on(group, x, y, own_order, first)
        last, targets = output_and_targets(group)
        for sample in range(group.samples):
            total += sample_cost(cost, last, targets, sample)
    return total / len(x)


@entry_point
def shuffle(order: Indices, seed: int, epoch: int) -> None:
    _shuffle(order, seed, epoch)


@entry_point
def take_steps(
    work: Workspace,
    x: Matrix,
    y: Matrix,
    rule: Rule,
    schedule: Schedule,
    order: Indices,
    epoch: int,
    offset: int,
    steps: int,
) -> tuple[int, int, int, bool]:
    """Returns the steps taken, the epoch, the offset, and whether the cost is on target."""
    for step in range(steps):
        if schedule.shuffle and offset == 0:
            _shuffle(order, schedule.seed, epoch)
        batch = narrowed(work, min(schedule.batch_size, len(x) - offset))
        _forward_on(batch, x, y, order, offset)
        backward(batch, rule.cost)
        descend(batch, rule)
        offset += batch.samples
        if offset == len(x):
            epoch, offset = epoch + 1, 0
            target = schedule.target_cost
            if target >= 0 and _mean_cost(work, x, y, order[:0], rule.cost) <= target:
                return step + 1, epoch, offset, True
    return steps, epoch, offset, False


@entry_point
def answer(
    work: Workspace,
    x: Matrix,
    y: Matrix,
    own_order: Indices,
    cost: int,
    costs: Vector,
    first_layer: int,
    answers: Vector,
) -> None:
    """Fills in the costs, and one after another the activations of the layers from `first_layer` on."""
    for first in range(0, len(x), GROUP):
        group = narrowed(work, min(GROUP, len(x) - first))
        _forward_on(group, x, y, own_order, first)
        last, targets = output_and_targets(group)
        for sample in range(group.samples if len(y) else 0):
            costs[first + sample] = sample_cost(cost, last, targets, sample)
        start = 0
        for number in range(first_layer, len(work.plan)):
            a = layer_at(group, number).a
            rows = view(answers, start + first * len(a), group.samples, len(a))
            for neuron in range(len(a)):
                for sample in range(group.samples):
                    rows[sample, neuron] = a[neuron, sample]
            start += len(x) * len(a)
