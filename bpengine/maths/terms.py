"""Formulas as small trees. Python's own signs build them: `a * (1 - a)` is the sigmoid's slope."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NewType, TypeAlias

Letter = Literal["s", "j", "k"]
"""What an index runs over: the batch's samples, a layer's neurons, and those of another layer."""
Index: TypeAlias = int | Letter

Common = Literal[
    "z", "mask", "a", "slope", "target", "cost", "arriving", "delta",
    "value", "share", "gradient", "previous", "change", "updated",
    "learning_rate", "momentum", "l1", "l2",
]  # fmt: skip
"""The first line is of neurons. The second is of weights and biases, and `share` is one sample's gradient."""
Remembered = NewType("Remembered", str)
"""An optimiser names these itself."""
Name: TypeAlias = Common | Remembered
OF_NEURONS: tuple[Name, ...] = ("z", "mask", "a", "slope", "target", "cost", "arriving", "delta")
SETTINGS: tuple[Name, ...] = ("learning_rate", "momentum", "l1", "l2")

Sign = Literal["+", "−", "·", "/", "²", "^", "√", "exp", "ln", "tanh", "max", "sgn", "abs", "·ln"]
"""− has one part, so a − b is a + (−b). `·ln` is x·ln(y), which is 0 wherever x is."""


class Term:
    def __add__(self, other: "Term | float") -> "Term":
        return _joined("+", self, other)

    def __radd__(self, other: float) -> "Term":
        return _joined("+", other, self)

    def __sub__(self, other: "Term") -> "Term":
        return self + -other

    def __rsub__(self, other: float) -> "Term":
        return other + -self

    def __mul__(self, other: "Term") -> "Term":
        return _joined("·", self, other)

    def __rmul__(self, other: float) -> "Term":
        return _joined("·", other, self)

    def __truediv__(self, other: "Term | float") -> "Term":
        return apply("/", self, other)

    def __rtruediv__(self, other: float) -> "Term":
        return apply("/", other, self)

    def __neg__(self) -> "Term":
        return apply("−", self)


@dataclass(frozen=True)
class Constant(Term):
    number: float


@dataclass(frozen=True)
class Quantity(Term):
    """A number of a step, or with letters for indices all of its kind in a layer. A bias has no source."""

    name: Name
    layer: int = 0
    neuron: Index = "j"
    source: Index | None = None
    sample: Index = "s"
    back: int = 1
    """How many layers back a weight's source lies. It is more than 1 for a skip edge."""

    @property
    def family(self) -> "Quantity":
        """All of its kind in its layer."""
        return Quantity(self.name, self.layer, source=None if self.source is None else "k", back=self.back)


@dataclass(frozen=True)
class Operation(Term):
    sign: Sign
    parts: tuple[Term, ...]


@dataclass(frozen=True)
class Over(Term):
    """The sum over a layer's neurons or over the samples, or their mean."""

    letter: Letter
    body: Term
    layer: int = 0
    is_mean: bool = False


@dataclass(frozen=True)
class Activated(Term):
    """Written as the layer's function of z, and calculated by its definition."""

    body: Term
    z: Term


@dataclass(frozen=True)
class Captioned(Term):
    """With words under it."""

    body: Term
    words: str


def apply(sign: Sign, *parts: Term | float) -> Operation:
    return Operation(sign, tuple(part if isinstance(part, Term) else Constant(part) for part in parts))


def added(terms: Iterable[Term]) -> Term:
    """The sum of none is 0."""
    first, *others = [*terms] or [Constant(0)]
    return sum(others, start=first)


def parts_of(term: Term, sign: Sign) -> tuple[Term, ...]:
    """The terms of a sum, or the factors of a product."""
    return term.parts if isinstance(term, Operation) and term.sign == sign else (term,)


def mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed children."""
    match term:
        case Operation("+" | "·" as sign, parts):
            return _joined(sign, *map(change, parts))
        case Operation(sign, parts):
            return apply(sign, *map(change, parts))
        case Activated(body, z):
            return Activated(change(body), change(z))
        case Over() | Captioned():
            return replace(term, body=change(term.body))
    return term


def substituted(term: Term, instead: Callable[[Quantity], Term]) -> Term:
    return instead(term) if isinstance(term, Quantity) else mapped(term, lambda t: substituted(t, instead))


def leaves(term: Term) -> Iterator[Quantity]:
    match term:
        case Quantity():
            yield term
        case Operation(_, parts):
            yield from (leaf for part in parts for leaf in leaves(part))
        case Over() | Activated() | Captioned():
            yield from leaves(term.body)


def at(term: Term, indices: dict[Index | None, Index | None]) -> Term:
    """Puts other indices in the place of these letters, except where a sum runs over them."""
    match term:
        case Quantity(name, layer):
            neuron, source, sample = (indices.get(i, i) for i in (term.neuron, term.source, term.sample))
            return Quantity(name, layer, neuron or 0, source, sample or 0, term.back)
        case Over(letter):
            indices = {old: new for old, new in indices.items() if old != letter}
    return mapped(term, lambda part: at(part, indices))


def _joined(sign: Sign, *terms: Term | float) -> Term:
    return Operation(sign, tuple(part for term in apply(sign, *terms).parts for part in parts_of(term, sign)))
