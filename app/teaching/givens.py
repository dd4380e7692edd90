"""What a question starts from: the leaves of its working, with as many digits as its answer needs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse, product
from typing import NamedTuple, get_args

import numpy as np

from bpengine.maths.terms import (
    OF_NEURONS,
    SETTINGS,
    Common,
    Constant,
    Over,
    Quantity,
    Term,
    added,
    leaves,
    mapped,
)
from bpengine.step.notation import Notation
from bpengine.step.phases import phase_of
from bpengine.step.rules import rule_of
from bpengine.step.working import Working

DIGITS = range(4, 13)
# Of a longer sum the largest few terms are given, and all the others as one number.
MOST_TERMS, FEW_TERMS = 10, 3
# Up to so many numbers come in whole layers, since picking the right ones is part of the work.
WHOLE_LAYERS = 16


class Rest(NamedTuple):
    """So many more terms of a sum, and what they add up to."""

    terms: int
    each: Term
    number: float


class Givens:
    """All numbers have the notation's signs, and are rounded."""

    def __init__(self, working: Working, asked: Quantity, notation: Notation, digits: int) -> None:
        self._working, self._asked, self._notation, self.digits = working, asked, notation, digits
        self.numbers: dict[Quantity, float] = {}
        self.rests: list[Rest] = []
        self.used: set[Quantity] = set()
        """The families whose rules it takes."""
        self.result = working.number(self._opened(asked))
        """What comes of these numbers."""
        whole: dict[Quantity, None] = {}
        for sibling in (each for given in self.numbers if not self.rests for each in self._siblings(given)):
            whole[sibling] = None
            if len(whole) > WHOLE_LAYERS:
                break
        if 0 < len(whole) <= WHOLE_LAYERS:
            self.numbers = {quantity: self._read(quantity) for quantity in whole}
        self.rests = list(dict.fromkeys(self.rests))
        self.numbers = dict(sorted(self.numbers.items(), key=lambda given: _place_in_list(given[0])))

    @classmethod
    def enough(
        cls, working: Working, asked: Quantity, notation: Notation, tolerance: float
    ) -> "Givens | None":
        """With the fewest digits from which one comes this close to the engine's number."""
        found = (cls(working, asked, notation, digits) for digits in DIGITS)
        return next((each for each in found if abs(each.result - working.number(asked)) <= tolerance), None)

    def _opened(self, term: Term) -> Term:
        if self._working.is_absent(term):
            return Constant(0)
        if isinstance(term, Over):
            return self._added(term)
        if not isinstance(term, Quantity):
            return mapped(term, self._opened)
        if self._is_work(term):
            self.used.add(term.family)
            return self._opened(rule_of(term, self._working.rules))
        self.numbers[_given(term)] = number = self._read(term)
        return Constant(self._notation.sign(term) * number)

    def _is_work(self, quantity: Quantity) -> bool:
        """The pupil works out this neuron's part of the phase, and whatever the book has no symbol for."""
        depth, rules = len(self._working.activations), self._working.rules
        is_own = (quantity.neuron, phase_of(quantity, depth)) == (
            self._asked.neuron,
            phase_of(self._asked, depth),
        )
        is_product = quantity.name == "delta" and Quantity("arriving", quantity.layer) in rules
        return is_own or quantity.name == "slope" or (is_product and self._notation.error != "delta")

    def _added(self, term: Over) -> Term:
        every, rest = self._working.terms(term), []
        count, shown = len(every), [*every]
        if count > MOST_TERMS:
            values = self._working.evaluate(term.body).ravel()
            sizes = np.abs(values)
            if any(leaf.name == "z" for leaf in leaves(term.body)):
                sizes[self._asked.neuron] = np.inf  # In a softmax's sum, her own z is hers to work out.
            shown = sorted(sorted(every, key=lambda index: -sizes[index])[:FEW_TERMS])
            sign = np.prod([self._notation.sign(leaf) for leaf in leaves(term.body)])
            number = self._rounded(np.delete(values, shown).sum())
            self.rests.append(Rest(count - FEW_TERMS, term.body, float(sign * number)))
            rest = [Constant(number)]
        total = added([*(self._opened(every[index]) for index in shown), *rest])
        return total / count if term.is_mean else total

    def _read(self, quantity: Quantity) -> float:
        return self._notation.sign(quantity) * self._rounded(self._working.number(quantity)) + 0.0

    def _rounded(self, number: float) -> float:
        return float(f"{number:.{self.digits}g}")

    def _siblings(self, given: Quantity) -> Iterator[Quantity]:
        if given.name not in ("a", "value", "delta", "arriving"):
            yield given
            return
        sizes = self._working.sizes
        neurons = [given.neuron] if given.layer == self._asked.layer else range(sizes[given.layer])
        sources = [None] if given.source is None else range(sizes[given.layer - given.back])
        siblings = (
            replace(given, neuron=neuron, source=source) for neuron, source in product(neurons, sources)
        )
        yield from filterfalse(self._working.is_absent, siblings)


def _given(quantity: Quantity) -> Quantity:
    """Without the indices that it does not depend on."""
    if quantity.name in SETTINGS:
        return Quantity(quantity.name)
    return quantity if quantity.name in OF_NEURONS else replace(quantity, sample="s")


def _place_in_list(quantity: Quantity) -> tuple[float, int]:
    """Sample by sample, and then the weights."""
    names = [*get_args(Common), quantity.name]
    return quantity.sample if isinstance(quantity.sample, int) else np.inf, names.index(quantity.name)
