"""Learning steps: one with its trace, or many at full speed. Both run the same compiled code."""

from typing import NamedTuple

import numpy as np

from bpengine import passes
from bpengine.arrays import Indices, Matrix, Vector
from bpengine.costs import COSTS
from bpengine.data import Dataset
from bpengine.experiment import Training
from bpengine.network import Network
from bpengine.trace import LayerTrace, Trace


class Position(NamedTuple):
    """Steps and whole epochs done, and how many samples of the next epoch are used up."""

    step: int = 0
    epoch: int = 0
    offset: int = 0


def next_batch(samples: int, training: Training, seed: int, position: Position) -> Indices:
    """The rows that the step at this position learns from."""
    order = passes.order(samples, training.shuffle, seed, position.epoch)
    return order[position.offset : position.offset + training.batch_size]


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
    taken, epoch, offset, reached = passes.many_steps(
        *network.compiled_form(), network.parameters, previous_change, dataset.inputs, dataset.targets,
        *_rule(training), training.batch_size, training.shuffle, seed, position.epoch, position.offset,
        steps, -1.0 if target_cost is None else target_cost,
    )  # fmt: skip
    return Position(position.step + taken, epoch, offset), reached


def trace_step(
    network: Network, previous_change: Vector, inputs: Matrix, targets: Matrix, training: Training
) -> Trace:
    """The step on this batch, taken on copies."""
    after, change = network.parameters.copy(), previous_change.copy()
    z, a, slope, arriving, delta, gradient = passes.one_step(
        *network.compiled_form(), after, change, inputs, targets, *_rule(training)
    )
    if training.cost == "cross_entropy":
        arriving[-1] = None
    flats = (gradient, previous_change.copy(), change, network.parameters.copy(), after)
    per_parameter = [views for flat in flats for views in network.unflatten(flat)]
    columns = zip(network.activations, z, a[1:], slope, arriving, delta, *per_parameter, strict=True)
    costs, _ = network.evaluate(inputs, targets, training.cost)
    return Trace(training, inputs, targets, costs, [LayerTrace(*layer) for layer in columns], gradient, after)


def warm_up() -> None:
    """Compiles the engine, or loads it from the cache, so that the first real step need not wait."""
    from bpengine.data import InlineData

    network = Network((1, 1), ("sigmoid",), np.zeros(2))
    dataset = InlineData(inputs=[[0]], targets=[[0]]).build()
    next_batch(1, Training(), 0, Position())
    learn(network, np.zeros(2), dataset, Training(), 0, Position(), 1)
    trace_step(network, np.zeros(2), dataset.inputs, dataset.targets, Training())
    network.respond(dataset.inputs)


def _rule(training: Training) -> tuple[int, float, float, float, float, bool]:
    t = training
    return COSTS.index(t.cost), t.learning_rate, t.momentum, t.l1, t.l2, t.train_biases
