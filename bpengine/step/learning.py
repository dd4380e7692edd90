"""Learning steps: one with its trace, or many at full speed. Both run the same compiled code."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from bpengine.arrays import Indices, Matrix, Vector
from bpengine.data import Dataset
from bpengine.errors import InputError
from bpengine.layer import Settings
from bpengine.maths.activations import ACTIVATIONS
from bpengine.maths.costs import COSTS
from bpengine.maths.optimisers import OPTIMISERS, Memory, before
from bpengine.maths.terms import Name, Remembered
from bpengine.step import chance, loops
from bpengine.step.network import Network
from bpengine.step.set_up import Training
from bpengine.step.trace import LayerTrace, Trace, fields_of
from bpengine.step.wiring import Wiring
from bpengine.step.workspace import DELTA, Workspace, matrices_in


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
    memory: Memory,
    dataset: Dataset,
    training: Training,
    seed: int,
    position: Position,
    steps: int,
    target_cost: float | None = None,
) -> tuple[Position, bool]:
    """Takes steps in place. Stops early, and says so, when an epoch ends with the mean cost on target."""
    if memory.optimiser != training.optimizer:
        raise ValueError("The memory is another optimiser's.")
    x, y = network.checked(dataset.inputs, dataset.targets)
    step, epoch, offset = position
    if not 0 <= offset < len(x):
        raise ValueError("The position lies outside the data.")
    width = training.batch_size if target_cost is None else max(training.batch_size, loops.GROUP)
    work = network.workspace(min(width, len(x)), memory, training.train_biases)
    order = loops.OWN_ORDER
    if training.shuffle:  # The loop shuffles when an epoch begins.
        order = _shuffled(len(x), seed, epoch).copy() if offset else np.empty(len(x), np.int64)
    # The loop adds up the costs in another order than NumPy, so it stops when close and NumPy decides.
    close = -1.0 if target_cost is None else target_cost * (1 + 1e-10)
    schedule = loops.Schedule(training.batch_size, training.shuffle, int(seed), close)
    end, reached = step + steps, False
    while step < end and not reached:
        taken, epoch, offset, is_close = loops.take_steps(
            work, x, y, _settings(network, training, memory), schedule, order, step, epoch, offset, end - step
        )
        step += taken
        if is_close and target_cost is not None:
            reached = float(network.evaluate(x, y, training.cost)[0].mean()) <= target_cost
    return Position(step, epoch, offset), reached


def trace_step(
    network: Network, inputs: Matrix, targets: Matrix, training: Training, memory: Memory | None = None
) -> Trace:
    """The step on this batch, taken on copies. It has dropout only if the network is that of a step."""
    x, y = network.checked(inputs, targets)
    network = _as_it_answers(network).with_parameters(network.parameters.copy())
    memory = (memory or Memory.empty(len(network.parameters))).for_(training.optimizer)
    work = _one_step(network, after := memory.copy(), x, y, training)
    wiring, every = network.wiring, work.parameters
    if wiring.absent:
        every.gradient[wiring.marks().exists == 0] = 0
    flat: dict[Name, Vector] = {
        "value": network.parameters,
        "gradient": every.gradient,
        "previous": memory.rows[0],
        "change": every.change,
        "updated": every.w,
    }
    for name, old in memory.by_name.items():
        flat |= {before(name): old, Remembered(name): after.by_name[name]}
    by_layer = {name: wiring.unflatten(numbers) for name, numbers in flat.items()}
    layers = []
    for index, matrices in enumerate(matrices_in(work, len(x))):
        z, a, slope, arriving, delta, mask = matrices.transpose(0, 2, 1).copy()
        cancelled = COSTS[training.cost].gradient is None and index + 1 == len(network.activations)
        if is_thinned := wiring.dropout_of(index + 1):
            # This takes the sign off −0.
            a, delta = a + 0.0, delta + 0.0
        of_neurons = z, a, slope, None if cancelled else arriving, delta, mask if is_thinned else None
        of_parameters = fields_of(
            {name: (weights[index], biases[index]) for name, (weights, biases) in by_layer.items()}
        )
        layers.append(LayerTrace(network.activations[index], *of_neurons, **of_parameters))
    costs, _ = network.evaluate(x, y, training.cost)
    skips = {name: wiring.of_skips(numbers) for name, numbers in flat.items()}
    return Trace(training, network, inputs, targets, costs, layers, skips, every.gradient, every.w)


def errors_and_changes(
    network: Network, inputs: Matrix, targets: Matrix, training: Training, memory: Memory
) -> tuple[list[Matrix], list[Matrix]]:
    """Of `trace_step` only each layer's δ, a column per sample, and its Δw. That is much quicker."""
    x, y = network.checked(inputs, targets)
    work = _one_step(_as_it_answers(network), memory.for_(training.optimizer), x, y, training)
    weight_changes, _ = network.wiring.unflatten(work.parameters.change)
    return [matrices[DELTA] for matrices in matrices_in(work, len(x))], weight_changes


@cache
def warm_up() -> None:
    """Compiles the engine, or loads it from the cache, so that the first real step need not wait.

    It also takes a small step with and without the compiler, in case an edit means another thing to each.
    """
    next_batch(1, Training(), 0, Position())
    random, sizes = np.random.RandomState(0), (3,) * (len(ACTIVATIONS) + 1)
    wiring = Wiring(sizes, skips=(Wiring(sizes).edge((1, 0), (3, 1)),), dropout=(0.0, 0.2))
    parameters, (x, y) = random.rand(wiring.count) - 0.3, random.rand(2, 4, 3)
    network = Network(wiring, tuple(ACTIVATIONS), parameters).in_step(seed=0, step=0)
    x, y = network.checked(x, y)
    training = Training(cost="cross_entropy", momentum=0.5, l1=0.1, l2=0.1)
    compiled, plain = (
        [
            _one_step(
                network, Memory("sgd", parameters[None]).for_(name), x, y, training, take_steps
            ).parameters.w
            for name in OPTIMISERS
        ]
        for take_steps in (loops.take_steps, getattr(loops.take_steps, "py_func", None))
    )
    if not np.allclose(compiled, plain, rtol=1e-9, equal_nan=True):
        raise InputError(
            "The equations mean one thing to NumPy and another when compiled. In a loop over `each`, "
            "every round must stand alone. NUMBA_DISABLE_JIT=1 runs them as NumPy does."
        )


def _as_it_answers(network: Network) -> Network:
    is_whole = network.wiring.dropout and network.lot == loops.WHOLE
    return replace(network, wiring=replace(network.wiring, dropout=())) if is_whole else network


def _one_step(
    network: Network, memory: Memory, x: Matrix, y: Matrix, training: Training, take_steps: Any = None
) -> Workspace:
    copy = network.with_parameters(np.array(network.parameters, np.float64))
    work = copy.workspace(len(x), memory, training.train_biases)
    one_batch = loops.Schedule(len(x), shuffle=False, seed=network.lot.seed, target_cost=-1.0)
    (take_steps or loops.take_steps)(
        work,
        x,
        y,
        _settings(network, training, memory),
        one_batch,
        loops.OWN_ORDER,
        network.lot.step,
        0,
        0,
        1,
    )
    return work


@lru_cache(maxsize=32)
def _shuffled(samples: int, seed: int, epoch: int) -> Indices:
    """Kept, because a long epoch is asked for many times. Nobody may write to it."""
    order = np.empty(samples, np.int64)
    chance.shuffle(order, np.empty_like(order), seed, epoch)
    return order


def _settings(network: Network, training: Training, memory: Memory) -> Settings:
    rates = (training.learning_rate, training.momentum, training.l1, training.l2)
    eta, momentum, l1, l2 = map(float, rates)
    cost, optimiser = list(COSTS).index(training.cost), list(OPTIMISERS).index(memory.optimiser)
    all_learn = training.train_biases and not (network.wiring.absent or network.wiring.frozen)
    return Settings(cost, optimiser, eta, momentum, l1, l2, all_learn, training.reduction == "mean")
