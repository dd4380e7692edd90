"""The key's working: each result of a trace, beside the numbers that it comes from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.classroom.rework import entering
from app.classroom.worksheet_notation import Style, is_exact, spaced
from bpengine import Trace

# Arithmetic in the order in which it is written: signs and brackets as text, and numbers.
Working = list[str | float]


class Line(NamedTuple):
    symbol: str
    working: str
    result: str
    """Both begin with their = or ≈."""


@dataclass(frozen=True)
class Key:
    trace: Trace
    style: Style

    def forward(self, sample: int) -> Iterator[Line]:
        for index, layer in enumerate(self.trace.layers):
            before, z = entering(self.trace, index)[sample], layer.z[sample]
            for j, row in enumerate(layer.weights_before):
                at = f"_{j + 1}^{index + 1}"
                yield self._line(f"z{at}", [*_products(row, before), " + ", layer.biases_before[j]], z[j])
            for j, a in enumerate(layer.a[sample]):
                working: Working = [f"{self.style.function}(", z[j], ")"]
                if layer.activation == "softmax":
                    working = ["exp(", z[j], ") / (", *_sum(["exp(", other, ")"] for other in z), ")"]
                yield self._line(f"a_{j + 1}^{index + 1}", working, a)
        yield self._line("C", self._cost(sample), self.trace.sample_costs[sample])

    def mean_cost(self) -> Line:
        return self._line("C", _mean([[cost] for cost in self.trace.sample_costs]), self.trace.cost)

    def backward(self, sample: int) -> Iterator[Line]:
        layers, sign = self.trace.layers, self._sign
        for index, layer in reversed(list(enumerate(layers))):
            for j, a in enumerate(layer.a[sample]):
                arriving, slope, delta = self.style.backward_columns(f"_{j + 1}^{index + 1}")
                if layer is layers[-1]:
                    y = self.trace.targets[sample, j]
                    working: Working = [y, " − ", a] if self.style.by_neuron else [a, " − ", y]
                    if self.trace.training.cost == "squared":
                        working = ["2·(", *working, ")"]
                else:
                    after = layers[index + 1]
                    pair = (after.weights_before[:, j], sign * after.delta[sample])
                    working = _products(*(reversed(pair) if self.style.by_neuron else pair))
                if layer.arriving is not None:
                    error, steepness = sign * layer.arriving[sample, j], layer.slope[sample, j]
                    from_a: dict[str, Working] = {
                        "sigmoid": [a, "·(1 − ", a, ")"],
                        "tanh": ["1 − ", a, "·", a],
                    }
                    yield self._line(arriving, working, error)
                    yield self._line(slope, from_a.get(layer.activation, []), steepness)
                    working = [error, "·", steepness]
                yield self._line(delta, working, sign * layer.delta[sample, j])

    def update(self, index: int) -> Iterator[Line]:
        layer, before = self.trace.layers[index], entering(self.trace, index)
        for j, errors in enumerate(self._sign * layer.delta.T):
            for k, inputs in enumerate(before.T):
                yield from self._parameter(
                    f"w_{j + 1}{k + 1}^{index + 1}",
                    _mean([[error, "·", x] for error, x in zip(errors, inputs, strict=True)]),
                    layer.weight_gradient[j, k],
                    layer.weights_before[j, k],
                    layer.previous_weight_change[j, k],
                    layer.weight_change[j, k],
                )
            if self.trace.training.train_biases:
                yield from self._parameter(
                    f"{self.style.bias}_{j + 1}^{index + 1}",
                    _mean([[error] for error in errors]),
                    layer.bias_gradient[j],
                    layer.biases_before[j],
                    layer.previous_bias_change[j],
                    layer.bias_change[j],
                )

    @property
    def _sign(self) -> int:
        """The neuron notation's errors point downhill, and δ uphill."""
        return -1 if self.style.by_neuron else 1

    def _parameter(
        self, symbol: str, mean: Working, gradient: float, old: float, previous: float, change: float
    ) -> Iterator[Line]:
        training, by_neuron = self.trace.training, self.style.by_neuron
        penalty: Working = []
        for strength, size in ((training.l2, old), (training.l1, np.sign(old))):
            if strength and symbol.startswith("w"):
                penalty += [" − " if by_neuron else " + ", strength, "·", size]
        slope: Working = mean if by_neuron else [gradient]
        step = [training.learning_rate, "·", *(["(", *slope, *penalty, ")"] if penalty else slope)]
        carried: Working = [" + ", training.momentum, "·", previous] if training.momentum else []
        if by_neuron:
            yield self._line(f"Δ{symbol}", [*step, *carried], change)
            yield self._line(symbol, [old, " + ", change], old + change, "←")
        else:
            yield self._line(f"∂C/∂{symbol}", mean, gradient)
            yield self._line(symbol, [old, " − ", *step, *carried], old + change, "←")

    def _cost(self, sample: int) -> Working:
        output, cost = self.trace.layers[-1], self.trace.training.cost
        pairs = zip(output.a[sample], self.trace.targets[sample], strict=True)
        if cost != "cross_entropy":
            squares = _sum(["(", a, " − ", y, ")²"] for a, y in pairs)
            return ["½·(", *squares, ")"] if cost == "quadratic" else squares
        terms: list[Working] = []
        for a, y in pairs:
            if y:
                terms.append([y, "·ln(", a, ")"])
            if y != 1 and output.activation != "softmax":
                terms.append([1 - y, "·ln(1 − ", a, ")"])
        return ["−(", *_sum(terms), ")"]

    def _line(self, symbol: str, working: Working, result: float, relation: str = "") -> Line:
        from_exact = all(is_exact(part) for part in working if not isinstance(part, str))
        text = ""
        for part in working if len(working) > 1 else []:
            number = part if isinstance(part, str) else self.style.number(part)
            bracketed = not isinstance(part, str) and number.startswith("−") and text[-1:] not in ("", "(")
            text += f"({number})" if bracketed else number
        return Line(
            symbol,
            text and f"{relation or ('=' if from_exact else '≈')} {spaced(text)}",
            f"{'=' if from_exact and is_exact(result) else '≈'} {self.style.number(result)}",
        )


def _sum(terms: Iterable[Working]) -> Working:
    return [part for term in terms for part in (" + ", *term)][1:]


def _products(*factors: Iterable[float]) -> Working:
    return _sum([left, "·", right] for left, right in zip(*factors, strict=True))


def _mean(terms: list[Working]) -> Working:
    return terms[0] if len(terms) == 1 else ["(", *_sum(terms), f") / {len(terms)}"]
