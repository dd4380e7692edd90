"""How books write a step. A notation is data: its symbols, its signs and its sentences.

Symbols are in a small shorthand. Spaces part the signs, "δ_1^2" has an index and a layer, and "{∂ C|∂ z}" is
a fraction. In a pattern, $j and $l stand for the indices, $p for a weight's or a bias's own symbol,
$f for the layer's function, and $b for the bias's letter, which depends on the language.
A neuron's name stands in ‹ ›, as the numbers of its characters, so that none of them is taken for a sign.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import Template
from typing import Literal, TypeAlias

from bpengine.maths.optimisers import before
from bpengine.maths.signs import tidied
from bpengine.maths.terms import (
    OF_NEURONS,
    Index,
    Name,
    Quantity,
    Remembered,
    Term,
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
        return tidied(-term if self.sign(quantity) < 0 else term)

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
