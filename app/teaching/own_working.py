"""Check my working, on the page: a step's fields in a book's notation, and marks for what was typed."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Literal, NamedTuple

from app.teaching.answers import described
from bpengine import Formula, InputError, Parameter, Trace
from bpengine.checking import formulas
from bpengine.checking.causes import Cause
from bpengine.checking.formulas import Spot
from bpengine.checking.given import Given, read
from bpengine.checking.judging import judge
from bpengine.checking.telling import sides_of
from bpengine.errors import N_
from bpengine.maths.terms import Name, Quantity
from bpengine.numerals import read_number
from bpengine.step.explanations import Book
from bpengine.step.notation import Notation
from bpengine.step.notations import NOTATIONS
from bpengine.step.phases import Phase, phase_of, phases
from bpengine.step.working import Working, without_noise

# Of a wider layer there are fields for so many neurons, around the one that is selected.
MOST_NEURONS = 6

Mark = Literal["right", "first", "follows", "wrong"]


class Field(NamedTuple):
    key: str
    """Another sign makes another key, so that no number is ever read with a sign that it was not meant in."""
    symbol: str
    name: str
    place: Parameter | None = None


class Group(NamedTuple):
    phase: Phase | None
    rows: list[list[Field]]
    title: str = ""
    """In English, if it has no phase."""


class Marked(NamedTuple):
    marks: dict[str, Mark]
    mistake: str | None = None
    hint: str | None = None
    """Both in English. The hint may hold {factor}."""
    factor: float = 1.0
    sides: list[str] | None = None
    """Of the first wrong number's working."""


class Sheet:
    def __init__(self, trace: Trace, notation: Notation, sample: int, selected: Parameter | None) -> None:
        self.working, self.book = Working(without_noise(trace)), Book.of(trace, notation)
        self._sample, self._selected = sample, selected
        self._rows = [
            row for each in self._all_rows() if (row := [q for q in each if q.family in self.book.rules])
        ]
        self._quantities = {self._field(each).key: each for row in self._rows for each in row}

    @property
    def is_whole(self) -> bool:
        return max(self.working.sizes) <= MOST_NEURONS

    def groups(self) -> list[Group]:
        depth = len(self.book.activations)
        groups: dict[Phase, list[list[Field]]] = {}
        for row in self._rows:
            own = phases(depth)[phase_of(row[0], depth)]
            groups.setdefault(Phase(own.kind, row[0].layer), []).append([*map(self._field, row)])
        return [Group(*each) for each in groups.items()]

    def mark(self, typed: Mapping[str, str]) -> Marked:
        given, notation = Given(self.working), self.book.notation
        places = {}
        _check_keys(typed, self._quantities)
        for key in typed:
            number, quantity = read_number(typed[key]), self._quantities[key]
            places[key] = given.put(quantity, number if notation.sign(quantity) > 0 else -number)
        wrong, follows, first = judge(given)

        marks = {
            key: _mark(bool(first and first[:2] == (term, at)), follows[term][at], wrong[term][at])
            for key, (term, at) in places.items()
        }
        if not first:
            return Marked(marks)
        return _explained(marks, first.cause, sides_of(first, self.working, notation), notation)

    def _field(self, quantity: Quantity) -> Field:
        notation, place = self.book.notation, self.book.wiring.parameter(quantity)
        key = ".".join(map(str, (quantity.name, *place, quantity.sample, notation.sign(quantity))))
        return Field(key, notation.symbol(quantity, self.book.function(quantity.layer)), quantity.name, place)

    def _all_rows(self) -> Iterator[list[Quantity]]:
        wiring, depth = self.book.wiring, len(self.book.activations)

        def of_neurons(layer: int, *names: Name) -> Iterator[list[Quantity]]:
            for j in self._neurons(layer):
                yield [Quantity(name, layer, j, sample=self._sample) for name in names]

        for layer in range(1, depth + 1):
            yield from of_neurons(layer, "z", "a")
        yield [Quantity("cost", depth, 0, sample=self._sample)]
        for layer in range(depth, 0, -1):
            has_slope = Quantity("arriving", layer) in self.book.rules
            yield from of_neurons(layer, *(("arriving", "slope", "delta") if has_slope else ("delta",)))
        yield from of_neurons(0, "arriving")
        for layer in range(depth, 0, -1):
            for each in (each for j in self._neurons(layer) for each in wiring.into(layer, j)):
                if each.source is None or each in wiring.skips or each.source in self._neurons(layer - 1):
                    yield [wiring.quantity(name, each) for name in ("gradient", "change", "updated")]

    def _neurons(self, layer: int) -> range:
        size, wanted = self.working.sizes[layer], 0
        if chosen := self._selected:
            wanted = {chosen.layer: chosen.neuron, chosen.layer - 1: chosen.source or 0}.get(layer, 0)
        first = max(0, min(wanted, size - MOST_NEURONS))
        return range(first, min(size, first + MOST_NEURONS))


class GateSheet:
    """The same for a formula."""

    is_whole = True

    def __init__(self, formula: Formula, notation: Notation) -> None:
        self.formula, self.notation, graph = formula, notation, formula.trace().graph
        inner = [at for at, node in enumerate(graph.nodes[:-1]) if node.number is None]
        self._spots = {
            N_("Values"): [Spot("value", gate) for gate in graph.gates],
            N_("Gradients"): [Spot("gradient", at) for at in reversed(inner)],
        }

    def groups(self) -> list[Group]:
        return [
            Group(None, [[*map(self._field, spots[at : at + 2])] for at in range(0, len(spots), 2)], title)
            for title, spots in self._spots.items()
        ]

    def mark(self, typed: Mapping[str, str]) -> Marked:
        keys = {spot: key for spot in chain(*self._spots.values()) if (key := self._field(spot).key) in typed}
        _check_keys(typed, keys.values())
        given = {spot: read(read_number(typed[key]), key) for spot, key in keys.items()}
        wrong, follows, cause = formulas.judge(self.formula, given)
        marks: dict[str, Mark] = {}
        for spot, key in keys.items():
            marks[key] = _mark(spot in wrong[:1], spot in follows, spot in wrong)
        if not cause:
            return Marked(marks)
        return _explained(marks, cause, formulas.sides_of(wrong[0], self.formula), self.notation)

    def _field(self, spot: Spot) -> Field:
        return Field(f"{spot.kind}.{spot.of}", formulas.symbol_of(spot, self.formula), spot.kind)


def _check_keys(typed: Iterable[str], known: Iterable[str]) -> None:
    """A number that was not looked at must not pass for right."""
    if set(typed) - set(known):
        raise InputError("The step has changed. Close this and open it again: your numbers stay.")


def _mark(is_first: bool, follows: bool, is_wrong: bool) -> Mark:
    return "first" if is_first else "follows" if follows else "wrong" if is_wrong else "right"


def _explained(marks: dict[str, Mark], cause: Cause, sides: list[str], notation: Notation) -> Marked:
    """A mistake's usual hint is put in the notation's words."""
    name, (mistake, hint, factor) = None, cause
    if mistake:
        name, usual = described(mistake, notation)
        hint = usual if hint == described(mistake, NOTATIONS["layers"]).hint else hint
    return Marked(marks, name, hint, factor, sides)
