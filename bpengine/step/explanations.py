"""What the formula bar says about each layer: a sentence, and the workings that go with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from bpengine.errors import N_
from bpengine.maths.activations import ACTIVATIONS, Activation
from bpengine.maths.optimisers import OPTIMISERS
from bpengine.maths.terms import (
    Captioned,
    Constant,
    Over,
    Quantity,
    Remembered,
    Term,
    mapped,
    parts_of,
    substituted,
)
from bpengine.step.notation import Notation
from bpengine.step.notations import for_matrices
from bpengine.step.rules import Rules, rules_for, unfolded
from bpengine.step.set_up import Training
from bpengine.step.shorthand import line
from bpengine.step.trace import Trace
from bpengine.step.wiring import Wiring

Topic = str
"""sum, cost, error, gradient, change or frozen. For a bias the last three begin with `bias_`, and for a skip
edge from two layers back with `skip2_`."""


class Equation(NamedTuple):
    """Each line of working comes to the quantity on the left."""

    left: Quantity
    lines: list[Term]


class Explanation(NamedTuple):
    sentence: str
    """In English. {count} is the number of samples."""
    equations: list[Equation]


@dataclass(frozen=True)
class Book:
    """The steps of one network with these settings, as one notation tells them."""

    notation: Notation
    wiring: Wiring
    activations: tuple[Activation, ...]
    training: Training
    is_batch: bool

    @classmethod
    def of(cls, trace: Trace, notation: Notation) -> "Book":
        activations = tuple(layer.activation for layer in trace.layers)
        return cls(notation, trace.wiring, activations, trace.training, is_batch=len(trace.inputs) > 1)

    @property
    def rules(self) -> Rules:
        return rules_for(self.wiring, self.activations, self.training)

    def working(self, quantity: Quantity, *open_up: Quantity) -> Term:
        """The rule of a family in this notation, with those of some others put in."""
        return self.written(quantity, unfolded(quantity, self.rules, quantity, *open_up))

    def written(self, quantity: Quantity, term: Term) -> Term:
        return self.notation.written(quantity, term if self.is_batch else _of_one_sample(term), self.rules)

    def function(self, layer: int | None = None) -> str:
        """The letter of a layer's activation function, or one for those of all layers."""
        entries = [
            ACTIVATIONS[name] for name in (self.activations[layer - 1 :][:1] if layer else self.activations)
        ]
        letter, *others = {entry.letter or entry.label for entry in entries}
        return self.notation.function or ("f" if others else letter)

    def in_symbols(self, term: Term, own: int | None = None) -> str:
        """As shorthand. In a rule for any layer, the `own` one is called l."""

        def symbol(leaf: Quantity | Constant) -> str:
            if isinstance(leaf, Constant):
                return re.sub(r"^1e-0?", "10^−", f"{leaf.number:g}")
            # Beside skip edges, a letter alone would not say which layer it runs over.
            layered = bool(self.wiring.skips) and own is not None
            return self.notation.symbol(leaf, self.function(), own, layered=layered)

        return line(term, symbol, self.function())

    def stated(self, family: Quantity, *open_up: Quantity) -> str:
        """Its rule as an equation in symbols."""
        left, right = (
            self.in_symbols(term, family.layer) for term in (family, self.working(family, *open_up))
        )
        return f"{left} {'←' if family.name == 'updated' else '='} {right}"

    def error(self, layer: int) -> Quantity:
        """What the book calls this layer's error. Under cross-entropy the output has nothing but δ."""
        own = Quantity(self.notation.error, layer)
        return own if own in self.rules else Quantity("delta", layer)

    def renewed(self, change: Quantity) -> list[Quantity]:
        """What the optimiser works out for a weight or a bias, ending with this change."""
        names = OPTIMISERS[self.training.optimizer].remembers
        return [*(replace(change, name=Remembered(name)) for name in names), change]

    def explanations(self, layer: int) -> Iterator[tuple[Topic, Explanation]]:
        sentences, depth = self.notation.sentences, len(self.activations)
        forward = [self._equation(Quantity(name, layer)) for name in ("z", "a")]
        sentence = sentences["sum"] if self.wiring.has_biases(layer) else _NO_BIAS
        if not ACTIVATIONS[self.activations[layer - 1]].letter:
            sentence = sentences["softmax"]
        yield "sum", Explanation(DROPOUT if self.wiring.dropout_of(layer) else sentence, forward)
        if layer == depth:
            sentence = _CROSS_ENTROPY if self.training.cost == "cross_entropy" else sentences["cost"]
            yield "cost", Explanation(sentence, [self._equation(Quantity("cost", layer))])
        yield "error", self._error(layer)
        if layer == 1:
            yield "input_error", Explanation(_INPUT, [self._equation(Quantity("arriving", 0))])
        for kind, share in self._shares(layer).items():
            yield f"{kind}gradient", self._gradient(share)
            yield f"{kind}change", self._change(replace(share, name="change"))
            if self.wiring.frozen or not self.training.train_biases:
                yield f"{kind}frozen", self._frozen(share)

    def in_matrices(self, layer: int) -> Iterator[tuple[Topic, Explanation]]:
        """For a whole layer at once."""
        z, delta, arriving = (Quantity(name, layer) for name in ("z", "delta", "arriving"))
        shares = self._shares(layer).values()
        rules, is_output = self.rules, layer == len(self.activations)
        sentences = self.notation.sentences

        def equation(left: Quantity) -> Equation:
            rule = unfolded(rules[left], rules, arriving)
            return Equation(left, [for_matrices(self.notation).written(left, rule, rules)])

        yield "sum", Explanation(_FORWARD, [equation(z)])
        yield (
            "error",
            Explanation(sentences["output matrices" if is_output else "hidden matrices"], [equation(delta)]),
        )
        yield "gradient", Explanation(sentences["gradient matrices"], [*map(equation, shares)])

    def _shares(self, layer: int) -> dict[str, Quantity]:
        """Of each kind of parameter in this layer, by how its topics begin."""
        shares = {
            f"skip{back}_" * (back > 1): Quantity("share", layer, "j", "k", back=back)
            for back in self.wiring.reaches(layer)
        }
        return shares | ({"bias_": Quantity("share", layer)} if self.wiring.has_biases(layer) else {})

    def _frozen(self, share: Quantity) -> Explanation:
        sentence = (
            _FROZEN if share.source or self.training.train_biases else self.notation.sentences["frozen"]
        )
        gradient = Equation(replace(share, name="gradient"), []) if self.is_batch else self._equation(share)
        return Explanation(sentence, [gradient, self._equation(replace(share, name="updated"))])

    def _equation(self, quantity: Quantity) -> Equation:
        return Equation(quantity, [self.working(quantity)])

    def _error(self, layer: int) -> Explanation:
        sentences, error, arriving = self.notation.sentences, self.error(layer), Quantity("arriving", layer)
        equation, is_output = self._equation(error), layer == len(self.activations)
        if arriving not in self.rules:
            return Explanation(sentences["cancelled"], [equation])
        if error != arriving:
            named = Captioned(self.rules[arriving], N_("the miss") if is_output else N_("arriving error"))
            longer = substituted(self.rules[error], lambda leaf: named if leaf == arriving else leaf)
            equation.lines.insert(0, self.written(error, longer))
        # Where the error comes before the slope, the factor in its working is the next layer's.
        if self.wiring.dropout_of(layer + (error == arriving)):
            return Explanation(_DROPPED_ERROR, [equation])
        of_output = sentences.get(f"output, {self.training.cost}", sentences["output"])
        return Explanation(of_output if is_output else sentences["hidden"], [equation])

    def _gradient(self, share: Quantity) -> Explanation:
        if share.source is None:
            return Explanation(self.notation.sentences["bias"], [self._equation(share)])
        delta = Quantity("delta", share.layer)
        if Quantity("arriving", share.layer) not in self.rules:
            return Explanation(_TWO_FACTORS, [self._equation(share)])
        named = (
            Captioned(self.rules[delta], self.notation.letter("delta"))
            if self.notation.error == "delta"
            else delta
        )
        chain = substituted(self.rules[share], lambda leaf: named if leaf == delta else leaf)
        return Explanation(_THREE_FACTORS, [Equation(share, [self.written(share, chain)])])

    def _change(self, change: Quantity) -> Explanation:
        gradient, update = replace(change, name="gradient"), self._equation(replace(change, name="updated"))
        if (optimiser := OPTIMISERS[self.training.optimizer]).remembers:
            return Explanation(optimiser.why, [*map(self._equation, self.renewed(change)), update])
        rule = self.rules[change]
        has_extras = len(parts_of(rule, "+")) > 1
        if self.is_batch:
            caption, plain, with_extras = _BATCH[self.training.reduction]
            working = substituted(rule, lambda leaf: Captioned(leaf, caption) if leaf == gradient else leaf)
            sentence = with_extras if has_extras else plain
        elif has_extras:
            working, sentence = rule, _EXTRAS
        else:
            working = unfolded(rule, self.rules, gradient)
            sentence = self.notation.sentences["change" if len(self.activations) > 1 else "delta_rule"]
            if self.notation.sign(change) < 0:
                sentence = self.notation.sentences["bias"]
        return Explanation(sentence, [Equation(change, [self.written(change, working)]), update])


def _of_one_sample(term: Term) -> Term:
    return (
        _of_one_sample(term.body)
        if isinstance(term, Over) and term.letter == "s"
        else mapped(term, _of_one_sample)
    )


DROPOUT = N_("Dropout’s factor r is 0 for a neuron that is off. For the others it makes up for those.")
_DROPPED_ERROR = N_("Dropout’s factor r holds on the way back too, so no error passes a neuron that is off.")
_FORWARD = N_("Forward: row j of the matrix holds the weights into neuron j.")
_CROSS_ENTROPY = N_("The cost is large when the network gives the right answer a small probability.")
_THREE_FACTORS = N_(
    "Three factors: how the cost follows the output, how the output follows z, and how z follows this weight."
)
_TWO_FACTORS = N_("Two factors: how the cost follows z, and how z follows this weight.")
_BATCH = {
    "mean": (
        N_("batch mean"),
        N_(
            "Each of the {count} samples proposes a change. Their mean is applied once, "
            "to all weights together."
        ),
        N_("Each of the {count} samples proposes a change. Momentum or a penalty adds to their mean."),
    ),
    "sum": (
        N_("batch sum"),
        N_(
            "Each of the {count} samples proposes a change. Their sum is applied once, "
            "to all weights together."
        ),
        N_("Each of the {count} samples proposes a change. Momentum or a penalty adds to their sum."),
    ),
}
_NO_BIAS = N_(
    "The neuron adds up its weighted inputs. Its activation function turns that sum into its output."
)
_INPUT = N_("The error goes on to the input: this is how the cost would follow it.")
_FROZEN = N_("This one is frozen. It has a gradient like any other, but keeps its value.")
_EXTRAS = N_("The change is a step against the gradient, to which momentum or a penalty is added.")
