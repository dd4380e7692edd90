"""How each quantity of a step follows from the others. The engine calculates, and these rules explain.

j is the neuron that a rule is about, and k one of the layer before or after it.
An absent weight or bias counts as 0 here. `Working.written_out` leaves its term out.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

from bpengine.maths.activations import ACTIVATIONS, Activation
from bpengine.maths.costs import COSTS
from bpengine.maths.optimisers import OPTIMISERS, Learner
from bpengine.maths.terms import (
    SETTINGS,
    Activated,
    Over,
    Quantity,
    Term,
    added,
    at,
    mapped,
    substituted,
)
from bpengine.step.set_up import Training
from bpengine.step.wiring import Wiring

Rules: TypeAlias = Mapping[Quantity, Term]
"""For each family of quantities that a step computes, in the order in which it does."""


@lru_cache(maxsize=64)
def rules_for(wiring: Wiring, activations: tuple[Activation, ...], training: Training) -> Rules:
    layers = range(1, len(activations) + 1)
    rules: dict[Quantity, Term] = {}
    for layer in layers:
        rules.update(_forward(wiring, layer, activations[layer - 1]))
    rules.update(_output(wiring, activations[-1], training))
    for layer in reversed(layers[:-1]):
        rules.update(_hidden(wiring, layer))
    rules[Quantity("arriving", 0)] = _handed_back(wiring, 0)
    for layer in layers:
        rules.update(_update(wiring, layer, training))
    return rules


def over_batch(term: Term, training: Training) -> Over:
    return Over("s", term, is_mean=training.reduction == "mean")


def rule_of(quantity: Quantity, rules: Rules) -> Term:
    """Its family's rule, with its own indices."""
    source = "k" if quantity.source is None else quantity.source
    return at(rules[quantity.family], {"j": quantity.neuron, "k": source, "s": quantity.sample})


def unfolded(term: Term, rules: Rules, *families: Quantity) -> Term:
    """With the quantities of these families replaced by their rules."""
    return substituted(
        term,
        lambda leaf: unfolded(rule_of(leaf, rules), rules, *families) if leaf.family in families else leaf,
    )


def _forward(wiring: Wiring, layer: int, activation: Activation) -> Iterator[tuple[Quantity, Term]]:
    z, a, entry = Quantity("z", layer), Quantity("a", layer), ACTIVATIONS[activation]
    weighted = (Over("k", w * before, before.layer) for w, before in _incoming(wiring, layer))
    yield z, added([*weighted, *[Quantity("value", layer)] * wiring.has_biases(layer)])
    activated = Activated(entry.definition(z), z) if entry.letter else _within(entry.definition(z), layer)
    yield a, _thinned(wiring, layer, activated)
    yield Quantity("slope", layer), entry.slope(z, activated if wiring.dropout_of(layer) else a)


def _thinned(wiring: Wiring, layer: int, term: Term) -> Term:
    return Quantity("mask", layer) * term if wiring.dropout_of(layer) else term


def _output(wiring: Wiring, activation: Activation, training: Training) -> Iterator[tuple[Quantity, Term]]:
    layer, outputs, entry = len(wiring.sizes) - 1, wiring.sizes[-1], COSTS[training.cost]
    a, y, arriving, slope, delta = (Quantity(n, layer) for n in ("a", "target", "arriving", "slope", "delta"))
    yield Quantity("cost", layer), _within(entry.formula(a, y, outputs, activation), layer)
    if entry.gradient:
        yield arriving, entry.gradient(a, y, outputs)
    yield delta, arriving * slope if entry.gradient else a - y


def _hidden(wiring: Wiring, layer: int) -> Iterator[tuple[Quantity, Term]]:
    arriving = Quantity("arriving", layer)
    yield arriving, _handed_back(wiring, layer)
    yield Quantity("delta", layer), arriving * _thinned(wiring, layer, Quantity("slope", layer))


def _handed_back(wiring: Wiring, layer: int) -> Term:
    """From the next layer, and from each later one that a skip edge leads to."""
    shares = (
        Over(
            "k", Quantity("value", later, "k", "j", back=later - layer) * Quantity("delta", later, "k"), later
        )
        for later in range(layer + 1, len(wiring.sizes))
        if later - layer in wiring.reaches(later)
    )
    return added(shares)


def _update(wiring: Wiring, layer: int, training: Training) -> Iterator[tuple[Quantity, Term]]:
    """Of those that learn. The change of a frozen weight or bias is 0."""
    delta, in_use = Quantity("delta", layer), [Quantity(name) for name in SETTINGS if getattr(training, name)]
    weights = ((w, delta * before) for w, before in _incoming(wiring, layer))
    for value, share in (*weights, (Quantity("value", layer), delta)):
        yield replace(value, name="share"), share
        yield replace(value, name="gradient"), over_batch(share, training)
        yield from OPTIMISERS[training.optimizer].formulas(Learner(value, in_use))
        yield replace(value, name="updated"), value + replace(value, name="change")


def _incoming(wiring: Wiring, layer: int) -> Iterator[tuple[Quantity, Quantity]]:
    """Its weights with what enters them: from the layer before, and along skip edges from earlier ones."""
    for back in wiring.reaches(layer):
        yield Quantity("value", layer, "j", "k", back=back), Quantity("a", layer - back, "k")


def _within(term: Term, layer: int) -> Term:
    """An entry's sums run over the layer that it is used in."""
    return mapped(replace(term, layer=layer) if isinstance(term, Over) else term, lambda t: _within(t, layer))
