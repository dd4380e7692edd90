"""Learning steps: one with its trace, or many at full speed. Both run the same compiled code."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bpengine import loops
from bpengine.arrays import Indices, Matrix, Vector
from bpengine.compiled import is_compiled
from bpengine.costs import COSTS
from bpengine.data import Dataset
from bpengine.experiment import Training
from bpengine.layers import layer_at
from bpengine.network import Network
from bpengine.passes import Rule
from bpengine.trace import LayerTrace, Trace

__all__ = ["Position", "is_compiled", "learn", "next_batch", "trace_step", "warm_up"]


class Position(NamedTuple):
    """Steps and whole epochs done, and how many samples of the next epoch are used up."""

    step: int = 0
    epoch: int = 0
    offset: int = 0


def next_batch(samples: int, training: Training, seed: int, position: Position) -> Indices:
    """The rows that the step at this position learns from."""
    first, end = position.offset, min(position.offset + training.batch_size, samples)
    if training.shuffle:
        return _shuffled(samples, seed, position.epoch)[first:end].copy()
    return np.arange(first, end)


def learn(
    network: Network,
    previous_change: Vector,
    dataset: Dataset,
    training: Training,
    seed: int,
    position: Position,
    steps: int,
    target_cost: float | None = None,
) -> tuple[Position, bool]:
    """Takes steps in place. Stops early, and says so, when an epoch ends with the mean cost on target."""
    x, y = network.checked(dataset.inputs, dataset.targets)
    step, epoch, offset = position
    if not 0 <= offset < len(x):
        raise ValueError("The position lies outside the data.")
    width = training.batch_size if target_cost is None else max(training.batch_size, loops.GROUP)
    work = network.workspace(min(width, len(x)), network.parameters, previous_change)
    order = loops.OWN_ORDER
    if training.shuffle:  # The loop shuffles when an epoch begins.
        order = _shuffled(len(x), seed, epoch).copy() if offset else np.empty(len(x), np.int64)
    # The loop adds up the costs in another order than NumPy, so it stops when close and NumPy decides.
    close = -1.0 if target_cost is None else target_cost * (1 + 1e-10)
    schedule = loops.Schedule(training.batch_size, training.shuffle, int(seed), close)
    end, reached = step + steps, False
    while step < end and not reached:
        taken, epoch, offset, is_close = loops.take_steps(
            work, x, y, _rule(training), schedule, order, epoch, offset, end - step
        )
        step += taken
        if is_close and target_cost is not None:
            reached = float(network.evaluate(x, y, training.cost)[0].mean()) <= target_cost
    return Position(step, epoch, offset), reached


def trace_step(
    network: Network, previous_change: Vector, inputs: Matrix, targets: Matrix, training: Training
) -> Trace:
    """The step on this batch, taken on copies."""
    x, y = network.checked(inputs, targets)
    work = network.workspace(len(x), network.parameters.copy(), previous_change.copy())
    one_batch = loops.Schedule(len(x), shuffle=False, seed=0, target_cost=-1.0)
    loops.take_steps(work, x, y, _rule(training), one_batch, loops.OWN_ORDER, 0, 0, 1)

    weights_before, biases_before = network.unflatten(network.parameters.copy())
    previous_weight_changes, previous_bias_changes = network.unflatten(previous_change.copy())
    layers = []
    for index, activation in enumerate(network.activations):
        layer = layer_at(work, index + 1)
        cancelled = training.cost == "cross_entropy" and index + 1 == len(network.activations)
        layers.append(
            LayerTrace(
                activation=activation,
                z=layer.z.T.copy(),
                a=layer.a.T.copy(),
                slope=layer.slope.T.copy(),
                arriving=None if cancelled else layer.arriving.T.copy(),
                delta=layer.delta.T.copy(),
                weight_gradient=layer.w_gradient,
                bias_gradient=layer.b_gradient[:, 0],
                previous_weight_change=previous_weight_changes[index],
                previous_bias_change=previous_bias_changes[index],
                weight_change=layer.w_change,
                bias_change=layer.b_change[:, 0],
                weights_before=weights_before[index],
                biases_before=biases_before[index],
                weights=layer.w,
                biases=layer.b[:, 0],
            )
        )
    costs, _ = network.evaluate(x, y, training.cost)
    return Trace(training, inputs, targets, costs, layers, work.gradient, work.parameters)


@cache
def warm_up() -> None:
    """Compiles the engine, or loads it from the cache, so that the first real step need not wait."""
    network, sample = Network((1, 1), ("sigmoid",), np.zeros(2)), np.zeros((1, 1))
    next_batch(1, Training(), 0, Position())
    trace_step(network, np.zeros(2), sample, sample, Training())


@lru_cache(maxsize=32)
def _shuffled(samples: int, seed: int, epoch: int) -> Indices:
    """Kept, because a long epoch is asked for many times. Nobody may write to it."""
    order = np.empty(samples, np.int64)
    loops.shuffle(order, seed, epoch)
    return order


def _rule(training: Training) -> Rule:
    rates = (training.learning_rate, training.momentum, training.l1, training.l2)
    eta, momentum, l1, l2 = map(float, rates)
    return Rule(COSTS.index(training.cost), eta, momentum, l1, l2, training.train_biases)
