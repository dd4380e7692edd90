"""The likely cause of a wrong number: of all slips that make it, the one that explains most of the others."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bpengine.checking.given import family_of
from bpengine.checking.rounding import Leeway
from bpengine.errors import N_
from bpengine.maths.terms import Constant, Quantity, Term, apply, leaves, substituted
from bpengine.step.mistakes import MISTAKES, GateMistake, Mistake, wrong_rules
from bpengine.step.rules import Rules
from bpengine.step.working import Block, Working

CLOSE = 0.02


class Cause(NamedTuple):
    mistake: Mistake | GateMistake | None
    hint: str
    """In English. It may hold {factor}."""
    factor: float = 1.0


UNKNOWN = Cause(None, N_("None of the usual mistakes explains it. Compare its working with yours."))
NEARLY = Cause(None, N_("It is close. If you rounded on the way, give those earlier numbers too."))
NOT_FINITE = Cause(None, N_("It is not a finite number. Look for an overflow, or a logarithm of 0."))
_OTHER_SAMPLE = Cause(None, N_("This step learns from other numbers. Check the samples’ order and scaling."))
ABSENT = Cause(None, N_("The network has no such weight or bias."))
FROZEN = Cause(None, N_("This one is frozen, so it stays as it is."))
_UNCHANGED = Cause(None, N_("That is its value before the update. Add the change."))
_NO_BIAS = Cause(None, N_("The bias is missing from a weighted sum."))
_NO_DROPOUT = Cause(
    None, N_("Dropout’s factor r is missing: 0 for a neuron that is off, and else 1/(1 − p).")
)
_SUBTRACTED = Cause("sign", N_("A bias is added, and a threshold is subtracted."))
_TURNED = Cause("transpose", N_("Rows and columns are exchanged. Row j holds the weights into neuron j."))
_SCALED = N_("It is off by a factor of {factor}. Check the cost’s ½, mean or sum, and the learning rate.")


def cause_of(term: Term, at: tuple[int, ...], leeway: Leeway) -> Cause:
    working, family = leeway.working, family_of(term)
    value, right = leeway.given[term].values[at], working.evaluate(term)[at]
    if not np.isfinite(value):
        return NOT_FINITE
    if family not in working.rules:
        return _OTHER_SAMPLE
    if family.name in ("gradient", "change", "updated"):
        wiring, training = working.trace.wiring, working.trace.training
        parameter = wiring.parameter(replace(family, neuron=at[1], source=family.source and at[2]))
        if not wiring.has(parameter):
            return ABSENT
        if (
            family.name != "gradient"
            and not wiring.marks(training.train_biases).learns[wiring.index(parameter)]
        ):
            return FROZEN

    def explained(numbers: Callable[[Term], Block], terms: list[Term]) -> int:
        return sum(int(leeway.fits(each, numbers(each), loosely=True).sum()) for each in terms)

    alike = [each for each in leeway.given if family_of(each).name == family.name]
    ranked = [
        ((explained(numbers, alike), cause.mistake is not None, explained(numbers, [*leeway.given])), cause)
        for cause, numbers in _suspects(term, at, leeway)
        if leeway.fits(term, numbers(term), loosely=True)[at]
    ]
    best = [cause for rank, cause in ranked if rank == max(rank for rank, _ in ranked)]
    if len({cause.mistake for cause in best}) == 1:
        return best[0]
    old = np.broadcast_to(leeway.before(term), leeway.given[term].values.shape)[at]
    return NEARLY if abs(value - right) <= CLOSE * abs(right - old) else UNKNOWN


def _suspects(
    term: Term, at: tuple[int, ...], leeway: Leeway
) -> Iterator[tuple[Cause, Callable[[Term], Block]]]:
    """Each with the numbers that it makes."""
    working, family = leeway.working, family_of(term)
    for cause, instead in _slips(working, family.layer):
        if (slipped := Working(working.trace, instead)).departs(family):
            yield cause, slipped.evaluate

    def scaled(factor: float) -> Callable[[Term], Block]:
        return lambda each: leeway.before(each) + factor * (working.evaluate(each) - leeway.before(each))

    def turned(each: Term) -> Block:
        block = working.evaluate(each)
        return next(
            (
                other
                for axes in ((1, 2), (0, 1))
                if (other := block.swapaxes(*axes)).shape == block.shape and block.shape[1] > 1
            ),
            block,
        )

    yield _named("sign"), scaled(-1)
    yield _TURNED, turned
    if family.name == "updated":
        yield _UNCHANGED, scaled(0)
    samples, outputs = len(working.trace.inputs), working.sizes[-1]
    usual = {2, samples, outputs, outputs / 2, 2 * samples, samples * outputs, samples * outputs / 2}
    if family.name in ("change", "updated"):
        usual.add(working.trace.training.learning_rate)
    if family.name not in ("z", "a", "slope"):
        for factor in sorted({*usual, *(1 / each for each in usual)} - {1}):
            yield Cause(None, _SCALED, factor), scaled(factor)


def _slips(working: Working, layer: int) -> Iterator[tuple[Cause, Rules]]:
    """By hand a mistake is made in one layer, and by a program in all."""
    rules, layers = working.rules, range(len(working.activations), 0, -1)
    found: list[tuple[Mistake, Rules]] = []
    for each in (each for later in layers if later >= layer for each in wrong_rules(working, later)):
        found += [each] * (each not in found)
    everywhere: dict[Mistake, dict[Quantity, Term]] = {}
    for mistake, instead in found:
        yield _named(mistake), instead
        if mistake != "factor":
            everywhere[mistake] = {**instead, **everywhere.get(mistake, {})}
    yield from ((_named(mistake), instead) for mistake, instead in everywhere.items())
    yield _named("bias"), {Quantity("gradient", each): Constant(0) for each in layers}

    def in_sums(wrong: Callable[[Quantity], Term]) -> Rules:
        sums = (Quantity("z", each) for each in layers)
        return {
            z: substituted(rules[z], lambda leaf: wrong(leaf) if leaf.name == "value" else leaf) for z in sums
        }

    def turned(w: Quantity) -> Quantity:
        is_square = w.source and working.sizes[w.layer] == working.sizes[w.layer - w.back]
        return replace(w, neuron="k", source="j") if is_square else w

    def with_masks(wrong: Callable[[Quantity], Term]) -> Rules:
        thinned = (each for each, rule in rules.items() if any(leaf.name == "mask" for leaf in leaves(rule)))
        return {
            each: substituted(rules[each], lambda leaf: wrong(leaf) if leaf.name == "mask" else leaf)
            for each in thinned
        }

    for wrong in (lambda _: Constant(1), lambda mask: apply("sgn", mask)):
        forgotten = with_masks(wrong)
        yield from (
            (_NO_DROPOUT, instead)
            for instead in (forgotten, *({each: rule} for each, rule in forgotten.items()))
            if instead
        )
    yield _NO_BIAS, in_sums(lambda value: value if value.source else Constant(0))
    yield _SUBTRACTED, in_sums(lambda value: value if value.source else -value)
    yield _TURNED, in_sums(turned)


def _named(mistake: Mistake) -> Cause:
    return Cause(mistake, MISTAKES[mistake].hint)
