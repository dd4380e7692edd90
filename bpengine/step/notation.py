"""How books write a step. A notation is data: its symbols, its signs and its sentences.

Symbols are in a small shorthand. Spaces part the signs, "δ_1^2" has an index and a layer, and "{∂ C|∂ z}" is
a fraction. In a pattern, $j and $l stand for the indices, $p for a weight's or a bias's own symbol,
$f for the layer's function, and $b for the bias's letter, which depends on the language.
A neuron's name stands in ‹ ›, as the numbers of its characters, so that none of them is taken for a sign.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from string import Template
from typing import TYPE_CHECKING, Literal, TypeAlias

from bpengine.errors import N_
from bpengine.maths.optimisers import REMEMBERED, before
from bpengine.maths.terms import (
    OF_NEURONS,
    Captioned,
    Constant,
    Index,
    Name,
    Operation,
    Over,
    Quantity,
    Remembered,
    Term,
    mapped,
    substituted,
)
from bpengine.step.rules import Rules, unfolded

Names: TypeAlias = tuple[tuple[str, ...], ...]
"""Of each layer's neurons."""

_DIRECTED = (Remembered("velocity"), Remembered("first_moment"))
SIGNED: tuple[Name, ...] = (
    *("value", "share", "gradient", "previous", "change", "updated"),
    *_DIRECTED,
    *map(before, _DIRECTED),
)
"""Of a threshold, these have the opposite sign to the bias's."""


@dataclass(frozen=True, eq=False)
class Notation:
    label: str
    symbols: Mapping[Name, str]
    error: Literal["delta", "arriving"]
    """What the book calls a neuron's error. If it comes before the slope, δ is written as their product."""
    meanings: Mapping[Name, str]
    """The definitions of the errors that have a letter."""
    sentences: Mapping[str, str]
    of_thresholds: Mapping[str, str] = field(default_factory=dict)
    """Its own sentences for those, where the common ones do not fit."""
    negated: tuple[Name, ...] = ()
    """These stand in the book with the opposite sign."""
    borrowed: Name | None = None
    """The error that it has no letter for. A question asks for it as `meanings` defines it."""
    function: str | None = None
    """One letter for every activation function, or else each has its own."""
    input: str | None = None
    """An input's pattern, unless it is written as an activation of layer 0."""
    biases: Mapping[str, str] = field(default_factory=dict)
    """The languages whose books have another letter than b."""
    numbered: bool = False
    """Whether it calls its equations BP1 to BP4."""
    thresholds: bool = False
    """Whether it has θ = −b in place of each bias."""
    names: Names = ()

    @property
    def meaning(self) -> str:
        return self.meanings.get(self.error, "")

    @property
    def of_matrices(self) -> "Notation":
        """One that goes neuron by neuron has none, and takes the layer notation's signs and symbols."""
        return self if self.error == "delta" else notation_of("layers", self.thresholds)

    def sign(self, quantity: Quantity) -> int:
        is_threshold = self.thresholds and quantity.source is None and quantity.name in SIGNED
        return -1 if is_threshold or quantity.name in self.negated else 1

    def bias(self, language: str) -> str:
        return "θ" if self.thresholds else self.biases.get(language, "b")

    def symbol(
        self, quantity: Quantity, function: str = "", own: int | None = None, *, layered: bool = False
    ) -> str:
        """With $b still open. The `own` layer is called l. Unless `layered`, names take the layer's place."""
        origin = quantity.layer - quantity.back
        is_input = (quantity.name, quantity.layer, own) == ("a", 0, None)
        pattern = self.input if is_input and self.input else self.symbols[quantity.name]
        pattern = pattern.replace("$p", "$b_$j^$l" if quantity.source is None else "w_$j^$l")
        indices = [self._index(quantity.layer, quantity.neuron)]
        if quantity.source is not None:
            indices.insert(0 if self.names else 1, self._index(origin, quantity.source))
        if self._names_suffice and not layered:
            pattern = pattern.replace("^$l", "")
        j = ("," if max(map(len, indices)) > 1 else "").join(map(_quoted, indices))
        layers = [quantity.layer, *[origin] * (quantity.back > 1)]
        return _Pattern(pattern).safe_substitute(
            j=j, l="←".join(_layer(each, own) for each in layers), f=function
        )

    def letter(self, name: Name) -> str:
        """Of a neuron's quantity, in plain text."""
        return re.sub(r"_\S+| ", "", self.symbols[name])

    def written(self, quantity: Quantity, term: Term, rules: Rules) -> Term:
        """A working of this quantity as the book has it. Its leaves then carry the book's signs too."""
        # A threshold learns by the rules of a weight whose input is −1.
        if self.thresholds and quantity.source is None and quantity.name not in OF_NEURONS:
            term = substituted(term, lambda leaf: -leaf if leaf.name == "delta" else leaf)
            return replace(self, thresholds=False).written(quantity, term, rules)
        if self.error == "arriving":
            layers = [family.layer for family in rules if family.name == "arriving"]
            term = unfolded(term, rules, *(Quantity("delta", layer) for layer in layers))
        term = substituted(term, lambda leaf: -leaf if self.sign(leaf) < 0 else leaf)
        return _tidied(-term if self.sign(quantity) < 0 else term)

    @cached_property
    def _names_suffice(self) -> bool:
        names = [name for layer in self.names for name in layer]
        return 0 < len(names) == len(set(names))

    def _index(self, layer: int, index: Index) -> str:
        if isinstance(index, str):
            return index
        return self.names[layer][index] if self.names else str(index + 1)


class _Pattern(Template):
    idpattern = "[a-z]+"


def _layer(layer: int, own: int | None) -> str:
    if own is None:
        return str(layer)
    return f"l{layer - own:+}".replace("-", "−") if layer != own else "l"


def _quoted(index: str) -> str:
    is_plain = re.fullmatch("[0-9]+|[A-Za-z]", index)
    return index if is_plain else f"‹{'.'.join(str(ord(sign)) for sign in index)}›"


def unquoted(name: str) -> str:
    return "".join(chr(int(number)) for number in re.findall("[0-9]+", name))


_SHARED: dict[Name, str] = {
    "z": "z_$j^$l",
    "mask": "r_$j^$l",
    "slope": "$f ′ ( z_$j^$l )",
    "value": "$p",
    "updated": "$p",
    "change": "Δ $p",
    "previous": "Δ $p ( t − 1 )",
    **{name: f"{letter} ( t )" for name, letter in REMEMBERED.items()},
    **{before(name): f"{letter} ( t − 1 )" for name, letter in REMEMBERED.items()},
    "momentum": "α",
    "l1": "λ_1",
    "l2": "λ_2",
}

_SENTENCES = {
    "sample": N_(
        "A sample enters as the activations of layer 0. Its targets are what the network should answer."
    ),
    "sum": N_(
        "The neuron adds up its weighted inputs and its bias. "
        "Its activation function turns that sum into the activation."
    ),
    "softmax": N_(
        "The neuron adds up its weighted inputs and its bias. "
        "Softmax divides exp z by the sum for all outputs."
    ),
    "cost": N_("The cost says how far this sample’s outputs are from their targets."),
    "output": N_("An output’s error is how far it missed its target, times its slope."),
    "cancelled": N_("Cross-entropy cancels the neuron’s slope, so its error is just the miss."),
    "hidden": N_(
        "Each next neuron hands back its error, times the weight between them. "
        "This neuron’s slope scales the sum."
    ),
    "bias": N_("A bias is a weight whose input is 1, so its gradient is the neuron’s error δ."),
    "change": N_("Every weight moves a little against its gradient, all at once: δ times input."),
    "delta_rule": N_("With no hidden layer this is the δ rule: learning rate times δ and input."),
    "frozen": N_("The biases are frozen in this run, so this one stays as it is."),
    "output matrices": N_("The output layer’s errors. The sign ∘ multiplies entry by entry."),
    "hidden matrices": N_("The transposed weights carry the error one layer back."),
    "gradient matrices": N_("This sample’s gradients for the weights and for the biases."),
    "why sum": N_("A neuron weighs each value of the layer before, and adds its bias."),
    "why error": N_("The error says how much the cost rises when the neuron’s sum rises."),
    "why output": N_("The first factor is the cost’s derivative, and the second is the slope."),
    "why input": N_("The last factor is the weight’s input. For a bias it is 1."),
}

_ENTERS = N_("A sample enters as the inputs x. Its targets are what the network should answer.")
_DESCENDS = N_("Every weight moves a little against its gradient, all at once: ∂L/∂z times input.")

_OF_THRESHOLDS = {
    "sum": N_(
        "The neuron adds up its weighted inputs and subtracts its threshold. "
        "Its activation function does the rest."
    ),
    "softmax": N_(
        "The weighted inputs less the threshold give z. Softmax divides exp z by the sum for all outputs."
    ),
    "bias": N_("A threshold is subtracted, so it learns like a weight whose input is −1."),
    "frozen": N_("The thresholds are frozen in this run, so this one stays as it is."),
    "gradient matrices": N_("This sample’s gradients for the weights and for the thresholds."),
    "why sum": N_("A neuron weighs each value of the layer before, and subtracts its threshold."),
    "why input": N_("The last factor is the weight’s input. For a threshold it is −1."),
}

NOTATIONS = {
    # As in the German text.
    "layers": Notation(
        label=N_("Layer vectors (δ)"),
        symbols=_SHARED
        | {
            "a": "a_$j^$l",
            "target": "y_$j",
            "cost": "C",
            "arriving": "∂ C / ∂ a_$j^$l",
            "delta": "δ_$j^$l",
            "share": "∂ C / ∂ $p",
            "gradient": "∂ C / ∂ $p",
            "learning_rate": "η",
        },
        error="delta",
        meanings={"delta": "δ = ∂ C / ∂ z", "arriving": "e = − ∂ C / ∂ a"},
        borrowed="arriving",
        biases={"de": "Θ"},
        numbered=True,
        sentences=_SENTENCES
        | {
            "output matrices": N_("BP1: the output layer’s error. The sign ∘ multiplies entry by entry."),
            "hidden matrices": N_("BP2: the transposed weights carry the error one layer back."),
            "gradient matrices": N_(
                "BP4 and BP3: this sample’s gradients for the weights and for the biases."
            ),
        },
        of_thresholds={
            "gradient matrices": N_(
                "BP4 and BP3: this sample’s gradients for the weights and for the thresholds."
            ),
        },
    ),
    # As in the Czech text.
    "neurons": Notation(
        label=N_("Neuron by neuron (e)"),
        symbols=_SHARED
        | {
            "a": "y_$j^$l",
            "target": "d_$j",
            "cost": "E",
            "arriving": "e_$j^$l",
            "delta": "e_$j^$l · f ′",
            "share": "∂ E / ∂ $p",
            "gradient": "∂ E / ∂ $p",
            "learning_rate": "μ",
        },
        error="arriving",
        meanings={"arriving": "e = − ∂ E / ∂ y", "delta": "δ = − e · f ′"},
        borrowed="delta",
        negated=("arriving", "delta"),
        function="f",
        sentences=_SENTENCES
        | {
            "sample": N_(
                "A pattern is picked and presented to the inputs. "
                "Its targets are what the network should answer."
            ),
            "sum": N_(
                "The weighted inputs and the bias add up to the inner potential z, "
                "which the function f turns into the output."
            ),
            "cost": N_(
                "The instantaneous error says how far this one pattern’s outputs are from their targets."
            ),
            "output": N_("An output’s error is its target minus its output."),
            "output, squared": N_(
                "An output’s error is its target minus its output, doubled because this cost has no ½."
            ),
            "cancelled": N_("Under cross-entropy e can be infinite. Times the slope, it is just the miss."),
            "hidden": N_(
                "Each next neuron hands back its error, times its slope and the weight between them."
            ),
            "bias": N_(
                "A bias is a weight whose input is 1, so its gradient is the neuron’s error times its slope."
            ),
            "change": N_(
                "Every weight moves a little against its gradient, all at once: "
                "error times slope times input."
            ),
            "delta_rule": N_(
                "With no hidden layer this is the δ rule: learning rate times error, slope and input."
            ),
            "why error": N_("The error says how much the cost falls when the neuron’s output rises."),
            "why output": N_(
                "Only one term of the cost holds this output, and its derivative gives the error."
            ),
        },
    ),
    # As in Rumelhart's, Mitchell's, Haykin's, and Han and Kamber's texts.
    "classic": Notation(
        label=N_("Classic (Δw = η δ x)"),
        symbols=_SHARED
        | {
            "a": "o_$j^$l",
            "target": "t_$j",
            "cost": "E",
            "arriving": "e_$j^$l",
            "delta": "δ_$j^$l",
            "share": "∂ E / ∂ $p",
            "gradient": "∂ E / ∂ $p",
            "learning_rate": "η",
        },
        error="delta",
        meanings={"delta": "δ = − ∂ E / ∂ z", "arriving": "e = − ∂ E / ∂ o"},
        negated=("arriving", "delta"),
        input="x_$j",
        sentences=_SENTENCES
        | {
            "sample": _ENTERS,
            "output, quadratic": N_("An output’s error is its target minus its output, times its slope."),
            "cancelled": N_("Cross-entropy cancels the neuron’s slope, so its error is target minus output."),
            "bias": N_("A bias is a weight whose input is 1, so its gradient is −δ."),
            "change": N_("Every weight changes by learning rate times δ times input, all at once."),
            "why error": N_("The error says how much the cost falls when the neuron’s sum rises."),
            "why output": N_(
                "The first factor is the cost’s derivative with its sign turned, and the second is the slope."
            ),
        },
    ),
    # As in most courses on deep learning.
    "partials": Notation(
        label=N_("Partial derivatives (∂L/∂z)"),
        symbols=_SHARED
        | {
            "a": "a_$j^$l",
            "target": "y_$j",
            "cost": "L",
            "arriving": "∂ L / ∂ a_$j^$l",
            "delta": "∂ L / ∂ z_$j^$l",
            "share": "∂ L / ∂ $p",
            "gradient": "∂ L / ∂ $p",
            "learning_rate": "η",
        },
        error="delta",
        meanings={},
        input="x_$j",
        sentences=_SENTENCES
        | {
            "sample": _ENTERS,
            "cost": N_("The cost, or loss L, says how far this sample’s outputs are from their targets."),
            "output": N_("The chain rule: how the loss follows the output, times the output’s slope."),
            "hidden": N_("Each next neuron sends ∂L/∂z times weight. The slope scales the sum."),
            "bias": N_("A bias is a weight whose input is 1, so its gradient is the neuron’s ∂L/∂z."),
            "change": _DESCENDS,
            "delta_rule": _DESCENDS,
        },
    ),
}
if TYPE_CHECKING:
    NotationName = str
else:
    NotationName = Literal[tuple(NOTATIONS)]


USUAL: tuple[NotationName, ...] = ("layers", "neurons")
"""Those that a language has by default."""


def default_notation(language: str) -> NotationName:
    return "neurons" if language == "cs" else "layers"


@lru_cache(maxsize=64)
def notation_of(name: NotationName, thresholds: bool = False, names: Names = ()) -> Notation:
    """As it writes a network with thresholds, or with named neurons."""
    own = NOTATIONS[name]
    sentences = {**own.sentences, **_OF_THRESHOLDS, **own.of_thresholds} if thresholds else own.sentences
    return replace(own, thresholds=thresholds, names=names, sentences=sentences)


def _tidied(term: Term) -> Term:
    """With its minus signs gathered in front, or gone into a difference: −2·(a − y) is 2·(y − a)."""
    is_negative, size = _apart(term)
    return (_turned(size) or -size) if is_negative else size


def _turned(term: Term) -> Term | None:
    """Its negative, if the difference that it begins with can be turned round."""
    match term:
        case Operation("+", (first, Operation("−", (second,)))):
            return second - first
        case Captioned(body) if turned := _turned(body):
            return replace(term, body=turned)
        case Operation("·" | "/" | "sgn" as sign, parts):
            at = int(sign == "·" and isinstance(parts[0], Constant))
            if turned := _turned(parts[at]):
                return Operation(sign, (*parts[:at], turned, *parts[at + 1 :]))
    return None


def _apart(term: Term) -> tuple[bool, Term]:
    """Whether an odd number of minus signs stands before it, and the term without them."""
    match term:
        case Operation("−", (inner,)):
            is_negative, size = _apart(inner)
            return not is_negative, size
        case Operation("·") | Over():
            signs = [_apart(part)[0] for part in (term.parts if isinstance(term, Operation) else [term.body])]
            return sum(signs) % 2 == 1, mapped(term, lambda part: _apart(part)[1])
        case Captioned(body):
            is_negative, size = _apart(body)
            return is_negative, replace(term, body=size)
        case Operation("+"):
            return False, mapped(term, lambda part: -_apart(part)[1] if _apart(part)[0] else _apart(part)[1])
    return False, mapped(term, _tidied)
