"""Every question is solved from what a phone is told, by a pupil who knows the book and nothing else."""

import math
import re
from itertools import cycle, product

import pytest

from app.session.parts.question import describe_question
from app.teaching.answers import Problem
from app.teaching.poll import Poll
from app.teaching.questions import Value
from bpengine import EXAMPLES, Parameter, Run, load
from bpengine.numerals import read_number
from bpengine.step.notations import NOTATIONS, notation_of
from tests.networks import TANGLED, WIRED

FUNCTIONS = {
    "sigmoid": (lambda z: 1 / (1 + math.exp(-z)), lambda a: a * (1 - a)),
    "tanh": (math.tanh, lambda a: 1 - a * a),
    "relu": (lambda z: max(z, 0), lambda a: a > 0),
    "leaky_relu": (lambda z: max(z, z / 100), lambda a: 1 if a > 0 else 0.01),
    "softplus": (lambda z: math.log1p(math.exp(z)), None),
    "linear": (lambda z: z, lambda a: 1),
}
SETTINGS = [
    {},
    {"momentum": 0.9, "l1": 0.01, "l2": 0.1, "batch_size": 1},
    {"batch_size": 3, "train_biases": False, "cost": "squared"},
    {"batch_size": 25, "momentum": 0.5, "l2": 0.01, "cost": "cross_entropy", "train_biases": True},
]
OTHER_OPTIMISERS = [
    {"optimizer": "nesterov", "momentum": 0.9, "l2": 0.1},
    {"optimizer": "adagrad", "momentum": 0, "l1": 0.01, "batch_size": 3},
    {"optimizer": "rmsprop", "momentum": 0, "learning_rate": 0.01},
    {"optimizer": "adam", "momentum": 0, "learning_rate": 0.01, "batch_size": 25},
]

THINNED = {
    "network": {
        "layers": [2, 3, 3, 1],
        "activations": ["tanh", "sigmoid", "sigmoid"],
        "dropout": [0.4, 0.25],
    },
    "data": {"name": "xor"},
    "training": {"batch_size": 2},
}


class Pupil:
    """Fails with a KeyError where a number, a function or a rule was not given."""

    def __init__(self, brief, notation, run):
        self.numbers = {(n.name, n.layer, n.neuron, n.source, n.sample): n.number for n in brief.numbers}
        self.rests = {("exp" in rest.each): rest.number for rest in brief.rests}
        assert len(self.rests) == len(brief.rests), "a sum is given twice"
        self.functions = {layer: run.network.activations[layer - 1] for layer in brief.functions}
        self.rules, self.notation = " ".join(brief.rules), notation
        # These two signs she has from the question alone.
        self.is_classic, self.bias_input = "δ = − ∂" in self.rules, -1 if "− $b" in self.rules else 1
        self.downhill = notation == "neurons" or self.is_classic
        # These two stand on every page.
        self.depth, self.samples = len(run.network.activations), len(run.batch)
        # So does the drawing, in which she sees where each edge begins, and which biases there are.
        self.wiring, self.samples = run.network.wiring, run.training.divisor(self.samples)

    def listed(self, name, layer, position):
        """The indices at this position of the numbers that are listed."""
        return sorted({key[position] for key in self.numbers if key[:2] == (name, layer)} - {None})

    def setting(self, name):
        return self.numbers.get((name, 0, 0, None, None), 0)

    def slope(self, layer, j, s):
        function = self.functions[layer]
        if (factor := self.numbers.get(("mask", layer, j, None, s))) is not None:
            value, slope = FUNCTIONS[function]
            return factor * slope(value(self.numbers["z", layer, j, None, s]))
        if function == "softplus":
            return FUNCTIONS["sigmoid"][0](self.numbers["z", layer, j, None, s])
        return 1 if function == "linear" else FUNCTIONS[function][1](self.numbers["a", layer, j, None, s])

    def given_delta(self, layer, j, s):
        """δ, or what this notation has for −δ."""
        if ("delta", layer, j, None, s) in self.numbers:
            return self.numbers["delta", layer, j, None, s]
        return self.numbers["arriving", layer, j, None, s] * self.slope(layer, j, s)

    def entering(self, weight, s):
        return self.numbers["a", *self.wiring.origin(weight), None, s]

    def activation(self, layer, j, _, s):
        z = self.rests.get(False, 0) + sum(
            self.numbers["value", *each, None]
            * (self.bias_input if each.source is None else self.entering(each, s))
            for each in self.wiring.into(layer, j)
            if each.source is None or not self.rests.get(False) or ("value", *each, None) in self.numbers
        )
        if self.functions[layer] != "softmax":
            return self.numbers.get(("mask", layer, j, None, s), 1) * FUNCTIONS[self.functions[layer]][0](z)
        others = sum(math.exp(self.numbers["z", layer, k, None, s]) for k in self.listed("z", layer, 2))
        return math.exp(z) / (math.exp(z) + others + self.rests.get(True, 0))

    def error(self, layer, j, _, s):
        return self.e(layer, j, s) * (-1 if self.notation == "partials" else 1)

    def e(self, layer, j, s):
        if layer == self.depth:
            miss = self.numbers["target", layer, j, None, s] - self.numbers["a", layer, j, None, s]
            if "∣" in self.rules:
                return math.copysign(1, miss)
            assert "^2" in self.rules
            outputs = re.search(r"\^2 \) / (\d+)", self.rules)
            return miss if "½" in self.rules else 2 * miss / int(outputs[1] if outputs else 1)
        weights = [Parameter(*key[1:4]) for key in self.numbers if key[0] == "value"]
        total = sum(
            self.numbers["value", *each, None] * self.given_delta(each.layer, each.neuron, s)
            for each in weights
            if self.wiring.origin(each) == (layer, j)
        )
        return (total + self.rests.get(False, 0)) * (1 if self.downhill else -1)

    def delta(self, layer, j, _, s):
        if layer == self.depth and "ln" in self.rules:
            downhill = self.numbers["target", layer, j, None, s] - self.numbers["a", layer, j, None, s]
        else:
            downhill = self.e(layer, j, s) * self.slope(layer, j, s)
        return downhill if self.is_classic else -downhill

    def weight(self, layer, j, k, _):
        samples = self.listed("delta", layer, 4) or self.listed("arriving", layer, 4)
        total = self.rests.get(False, 0) + sum(
            self.given_delta(layer, j, s) * (1 if k is None else self.entering(Parameter(layer, j, k), s))
            for s in samples
        )
        old, gradient = (
            self.numbers["value", layer, j, k, None],
            total / self.samples * (-1) ** self.downhill * (self.bias_input if k is None else 1),
        )
        gradient += self.setting("l2") * old + self.setting("l1") * ((old > 0) - (old < 0))
        if kept := {key[0]: number for key, number in self.numbers.items() if key[0].startswith("previous_")}:
            return old - self.setting("learning_rate") * self.direction(gradient, **kept)
        carried = (
            self.setting("momentum")
            and self.setting("momentum") * self.numbers["previous", layer, j, k, None]
        )
        assert ("α" in self.rules) == bool(self.setting("momentum"))
        return old - self.setting("learning_rate") * gradient + carried

    def direction(self, g, previous_velocity=None, previous_squares=None, previous_mean_square=None, **adam):
        if previous_velocity is not None:
            return g + self.setting("momentum") * (self.setting("momentum") * previous_velocity + g)
        if previous_squares is not None:
            return g / (math.sqrt(previous_squares + g * g) + 1e-10)
        if previous_mean_square is not None:
            assert "0.99 " in self.rules
            return g / (math.sqrt(0.99 * previous_mean_square + 0.01 * g * g) + 1e-8)
        assert "0.999 " in self.rules
        t = adam["previous_count"] + 1
        m = (0.9 * adam["previous_first_moment"] + 0.1 * g) / (1 - 0.9**t)
        return m / (
            math.sqrt((0.999 * adam["previous_second_moment"] + 0.001 * g * g) / (1 - 0.999**t)) + 1e-8
        )

    def bias(self, layer, j, *_):
        return self.weight(layer, j, None, None)


def values(run):
    """Every kind in every layer; in a wide layer, at both ends."""
    wiring = run.network.wiring
    for edge in wiring.skips:
        layer, source = wiring.origin(edge)
        yield Value(
            kind="weight", layer=edge.layer, neuron=edge.neuron, source=source, back=edge.layer - layer
        )
    for value in ordinary_values(run):
        if value.kind not in ("weight", "bias") or wiring.has(wiring.parameter(value.quantity)):
            yield value


def ordinary_values(run):
    sizes = run.network.layers
    ends = [range(size) if size <= 3 else (0, size - 1) for size in sizes]
    for layer in range(1, len(sizes)):
        has_e = layer < len(sizes) - 1 or run.training.cost != "cross_entropy"
        for kind, neuron in product(["activation", "delta", "bias"] + ["error"] * has_e, ends[layer]):
            yield Value(kind=kind, layer=layer, neuron=neuron, sample=len(run.batch) - 1)
        for neuron, source in product(ends[layer], {0, sizes[layer - 1] // 2 + sizes[layer - 1] // 50}):
            yield Value(kind="weight", layer=layer, neuron=neuron, source=source)


@pytest.mark.parametrize(
    ("example", "changes"),
    [
        *product(EXAMPLES, SETTINGS),
        *product(["by-hand", "xor", "iris", "sine"], OTHER_OPTIMISERS),
        *product(
            [TANGLED, {"network": WIRED, "data": {"name": "xor"}}, THINNED],
            [{}, {"cost": "absolute"}, SETTINGS[1], OTHER_OPTIMISERS[-1]],
        ),
    ],
)
def test_every_question_is_solved_from_its_givens(example, changes):
    experiment = load(example)
    output = experiment.network.activations[-1]
    if output == "softmax" or (output != "sigmoid" and changes.get("cost") == "cross_entropy"):
        changes = {key: value for key, value in changes.items() if key != "cost"}
    run = Run(experiment.replace(training=experiment.training.replace(**changes)))
    run.advance(1)
    trace, asked = run.peek(), set()
    # The usual two for every value, and in turn one of the other six ways to write it.
    others = cycle([("classic", False), ("partials", False), *product(NOTATIONS, [True]), ("classic", True)])
    for value, other in ((value, other) for value in values(run) for other in (None, next(others))):
        problem = Problem(trace, value, other and {other[0]: notation_of(*other)})
        if problem.objection:
            assert value.kind in ("weight", "bias"), problem.objection
            continue
        asked.add(value.kind)
        question = describe_question(
            Poll(form="number", value=value), 1, problem, problem.working, problem.notations
        )

        def typed(number, digits=question.digits):
            return read_number(f"{number:.{digits - 1}e}")

        for notation, brief in question.briefs.items():
            assert len(brief.numbers) <= 36
            assert abs(problem.right) == pytest.approx(abs(value.of(trace)), abs=1e-15)
            pupil, source = Pupil(brief, notation, run), trace.wiring.parameter(value.quantity).source
            answer = getattr(pupil, value.kind)(value.layer, value.neuron, source, value.sample)
            assert answer == pytest.approx(problem.right, rel=10.0 ** (1 - question.digits), abs=1e-15)
            assert problem.judge(typed(answer)).outcome == "right", (value, notation)
        for wrong in [number for _, number in problem.candidates] + [problem.old] * (problem.old is not None):
            assert typed(wrong) != typed(problem.right)
            assert not problem.judge(typed(wrong)).credited, (value, wrong)
    assert {"activation", "delta"} <= asked
