"""Exercises: an experiment's next step on its own, and variants of it with friendly numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import RandomState

from app.teaching.mistakes import far_apart
from app.teaching.questions import Value
from bpengine import Experiment, InputError, Run, Trace, limits
from bpengine.arrays import Matrix
from bpengine.data import InlineData
from bpengine.maths.activations import ACTIVATIONS, Activation
from bpengine.maths.optimisers import Memory
from bpengine.runs.experiment import Progress
from bpengine.step.architecture import Architecture
from bpengine.step.learning import trace_step
from bpengine.step.network import Network

# What fits one A4 page: each neuron takes a line per sample, and one more for its new weights.
# A skip edge takes one as well.
WIDEST_LAYER = 4
HIDDEN_LAYERS = 2
NEURONS = 7
SAMPLES = 8
LINES = 16
SKIPS = 4

GAP = 0.002
ATTEMPTS = 3000
# Hundreds of fine variants are made at once. Where mistakes lie close, a question asks for more digits.
FINE_TRIES = 3
TITLE_LENGTH = 80

# 5 and 8 share no factor, so 40 variants in a row differ already in their first input or first weight.
DISTINCT = 40
FIRST_INPUTS = (2, 3, -2, 4, -3)
SMALL_WEIGHTS = (1, 0.5, -1, 2, -0.5, 1.5, -2, -1.5)
INPUTS = (-2, -1, 2, 3)
# A sigmoid passes on at most a quarter of an error, so the weights after it are larger.
LARGE_WEIGHTS = (-4, -3, -2, -1, 1, 2, 3, 4)
NUDGES = (-1, -0.5, 0.5, 1)
TENTHS = (-0.4, -0.3, -0.2, -0.1, 0.1, 0.2, 0.3, 0.4)
PREVIOUS_CHANGES = (-0.2, -0.1, 0.1, 0.2)
RATES = (2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01)


def exercise(experiment: Experiment, number: int, *, round_sums: bool = True) -> Experiment:
    """Number 1 is the experiment's own next step. Every other has the same form and numbers of its own.

    With `round_sums`, a sigmoid layer whose z are all 0 keeps them so: σ(0) = ½ needs no calculator.
    """
    return exercises(experiment, [number], round_sums=round_sums)[0]


def exercises(
    experiment: Experiment, numbers: Sequence[int], *, round_sums: bool = True, fine: bool = False
) -> list[Experiment]:
    """Several at once, which reads the experiment's data only once.

    `fine` numbers have a decimal. Round ones leave so few sums that many variants share an answer.
    """
    if not all(1 <= number <= limits.SEED for number in numbers):
        raise InputError("Exercises are numbered from 1 to {limit}.", limit=limits.SEED)
    _check_size(experiment.network, samples=1)
    if experiment.training.optimizer != "sgd":
        raise InputError("Exercises are worked by plain gradient descent. Choose that optimiser first.")
    if experiment.network.wiring.dropout:
        raise InputError("Exercises are worked without dropout. Switch it off first.")
    run = Run(experiment)
    _check_size(experiment.network, samples=len(run.batch))
    own = run.peek()
    at_zero = [round_sums and layer.activation == "sigmoid" and not layer.z.any() for layer in own.layers]
    steps: list[Trace] = []
    seen: set[bytes] = set()
    for number in numbers:
        step = own if number == 1 else _variant(run.network, own, at_zero, number, fine=fine)
        # A tiny network runs out of round numbers.
        for other in range(number, number + ATTEMPTS):
            if number <= DISTINCT or _givens(step) not in seen:
                break
            step = _variant(run.network, own, at_zero, other, fine=True)
        steps.append(step)
        seen.add(_givens(step))
    return [_experiment(experiment, step) for step in steps]


def questioned(trace: Trace) -> list[Value]:
    """The values in which a variant keeps the mistakes apart: those of the first layer's first neuron."""
    learners = [each.source for each in trace.wiring.into(1, 0) if each not in trace.wiring.frozen]
    sources = [source for source in learners if source is not None]
    return [
        *[Value(kind="error", layer=1, neuron=0)] * (trace.layers[0].arriving is not None),
        Value(kind="delta", layer=1, neuron=0),
        *(Value(kind="weight", layer=1, neuron=0, source=source) for source in sources[:1]),
        *[Value(kind="bias", layer=1, neuron=0)] * (None in learners and trace.training.train_biases),
    ]


def _check_size(network: Architecture, samples: int) -> None:
    layers, skips = network.layers, len(network.skips)
    if max(layers) > WIDEST_LAYER or len(layers) - 2 > HIDDEN_LAYERS or sum(layers[1:]) > NEURONS:
        raise InputError(
            "This network is too large to work by hand. An exercise has at most {width} neurons in a layer, "
            "{depth} hidden layers and {neurons} neurons after the input.",
            width=WIDEST_LAYER,
            depth=HIDDEN_LAYERS,
            neurons=NEURONS,
        )
    if skips > (limit := min(SKIPS, LINES - 2 * sum(layers[1:]))):
        raise InputError("With so many neurons, an exercise has at most {limit} skip edges.", limit=limit)
    if samples > (limit := min(SAMPLES, (LINES - skips) // sum(layers[1:]) - 1)):
        raise InputError(
            "This batch is too large to work by hand. "
            "For this network, set the batch size to at most {limit}.",
            limit=limit,
        )


def _givens(step: Trace) -> bytes:
    return np.concatenate([step.flat("value"), *step.inputs, *step.targets]).tobytes()


def _variant(network: Network, own: Trace, at_zero: list[bool], number: int, *, fine: bool) -> Trace:
    # RandomState's numbers are the same in every NumPy version, so a variant keeps its number.
    random, values, tries = RandomState(number), questioned(own), 0
    for _ in range(ATTEMPTS):
        inputs = _inputs(random, own.inputs.shape, number)
        drawn = _network(random, network, at_zero, inputs, number)
        if fine:
            inputs = (inputs + random.choice(TENTHS, inputs.shape)).round(1)
            nudges = random.choice(TENTHS, len(drawn.parameters)) * network.wiring.marks().exists
            drawn = drawn.with_parameters((drawn.parameters + nudges).round(2) + 0.0)
        targets = _targets(random, network.activations[-1], drawn.predict(inputs))
        previous = random.choice(PREVIOUS_CHANGES, len(drawn.parameters)) * (own.training.momentum > 0)
        memory = Memory("sgd", previous[None] * network.wiring.marks().learns + 0.0)
        trace = trace_step(drawn, inputs, targets, own.training, memory)
        if _is_instructive(trace) and (rate := _downhill_rate(trace)):
            trace = trace_step(drawn, inputs, targets, own.training.replace(learning_rate=rate), memory)
            if (fine and (tries := tries + 1) > FINE_TRIES) or far_apart(trace, values, GAP):
                return trace
    raise InputError("No friendly numbers keep the usual mistakes apart in this network. Try a smaller one.")


def _inputs(random: RandomState, shape: tuple[int, ...], number: int) -> Matrix:
    first = random.choice(INPUTS, shape[1]).astype(float)
    first[0] = FIRST_INPUTS[number % len(FIRST_INPUTS)]
    # The other samples lie nearby, or they would saturate the neurons.
    inputs = np.vstack([first, first + random.choice(NUDGES, (shape[0] - 1, shape[1]))])
    return np.where(np.isin(inputs, (0, 1)), inputs + 0.5, inputs)


def _network(random: RandomState, form: Network, at_zero: list[bool], inputs: Matrix, number: int) -> Network:
    """Draws the weights, and gives each neuron the bias that brings its z to a convenient place."""
    network = replace(form, parameters=np.zeros_like(form.parameters))
    network.skips[:] = [random.choice(SMALL_WEIGHTS) for _ in network.skips]
    edges, biases = form.wiring.unflatten(form.wiring.marks().exists)
    for index, (w, b) in enumerate(zip(network.weights, network.biases, strict=True)):
        after_sigmoid = index > 0 and form.activations[index - 1] == "sigmoid"
        w[:] = random.choice(LARGE_WEIGHTS if after_sigmoid else SMALL_WEIGHTS, w.shape)
        # Without a bias to make up for it, that first weight might leave the neuron nothing to learn.
        if index == 0 and biases[0][0]:
            w[0, 0] = SMALL_WEIGHTS[number % len(SMALL_WEIGHTS)]
        w[edges[index] == 0] = 0
        # The activations of linear neurons are their sums.
        linear = (*form.activations[:index], *["linear"] * (len(edges) - index))
        weighted = replace(network, activations=linear).respond(inputs)[index + 1][0]
        if at_zero[index]:
            b[:] = -weighted.round(2) + 0.0
        else:
            z = random.choice((0.5, 1, 2) if form.activations[index] == "relu" else NUDGES, len(b))
            b[:] = np.round(2 * (z - weighted)) / 2 + 0.0
        b[biases[index] == 0] = 0
    return network


def _targets(random: RandomState, activation: Activation, outputs: Matrix) -> Matrix:
    if activation == "softmax":
        return np.eye(outputs.shape[1])[random.randint(outputs.shape[1], size=len(outputs))]
    low, high = reach = ACTIVATIONS[activation].reach
    if high < np.inf:
        return random.choice(reach, outputs.shape).astype(float)
    targets: Matrix = outputs.round() + random.choice((-2, -1, 1, 2), outputs.shape)
    return np.abs(targets) if low == 0 else targets


def _is_instructive(trace: Trace) -> bool:
    """Every neuron has something to learn, and none sits on the ReLU's corner."""
    on_corner = any(ACTIVATIONS[layer.activation].has_kink and not layer.z.all() for layer in trace.layers)
    return not on_corner and all((np.abs(layer.delta[0]) >= GAP).all() for layer in trace.layers)


def _downhill_rate(trace: Trace) -> float | None:
    """The largest friendly learning rate that lowers the cost: the larger, the further apart the mistakes."""
    for rate in RATES:
        change = -rate * trace.gradient * trace.wiring.marks().learns
        if trace.cost_with(trace.network.parameters + change) < trace.cost:
            return rate
    return None


def _experiment(original: Experiment, step: Trace) -> Experiment:
    """The smallest experiment whose next step is this one."""
    start, previous = step.flat("value"), step.flat("previous")
    network = step.network.given_in(original.network)
    progress = None
    if step.training.momentum and previous.any():
        progress = Progress(
            step=0, epoch=0, offset=0, previous_change=previous.tolist(), start=start.tolist()
        )
    return Experiment(
        title=original.title[:TITLE_LENGTH],
        network=network,
        data=InlineData(inputs=step.inputs.tolist(), targets=step.targets.tolist()),
        training=step.training.replace(
            batch_size=len(step.inputs), shuffle=False, epochs=None, target_cost=None
        ),
        progress=progress,
    )
