"""Every working comes to the engine's number."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from bpengine import Run, load
from bpengine.maths.terms import OF_NEURONS, Constant, Quantity, substituted
from bpengine.step.derivations import derivations
from bpengine.step.explanations import Book
from bpengine.step.notations import NOTATIONS, for_matrices, notation_of
from bpengine.step.phases import phase_of, phases
from bpengine.step.working import Working, without_noise
from tests.networks import NUMBERED, runs

NAMES = (("1", "2"), ("3", "4"), ("5",))


def book_of(trace, notation):
    return Book.of(trace, NOTATIONS[notation])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(runs())
def test_every_working_in_every_notation_gives_the_engines_number(run):
    working = Working(trace := run.peek())
    for name, thresholds in product(NOTATIONS, (False, True)):
        book = Book.of(trace, notation := notation_of(name, thresholds))
        lines = [(family, book.working(family)) for family in book.rules]
        for layer in range(1, len(trace.layers) + 1):
            for _, explanation in book.explanations(layer):
                lines += [(left, line) for left, own in explanation.equations for line in own]
            if for_matrices(notation) is notation:
                lines += [
                    (left, own) for _, told in book.in_matrices(layer) for left, (own,) in told.equations
                ]
        for left, line in lines:
            in_numbers = substituted(line, lambda leaf, notation=notation: notation.sign(leaf) * leaf)
            expected = notation.sign(left) * working.evaluate(left)
            worked = np.broadcast_to(working.evaluate(in_numbers), expected.shape)
            # What is absent has no working, and the change of what is frozen has none.
            if left.name not in OF_NEURONS:
                learns = Working(trace, instead={replace(left, name="change"): Constant(1)})
                worked = np.where(learns.evaluate(replace(left, name="change")), worked, expected)
            np.testing.assert_allclose(worked, expected, rtol=1e-9, atol=1e-13, err_msg=f"{name} {left}")


@settings(max_examples=50, deadline=None, derandomize=True)
@given(runs())
def test_the_rules_alone_take_the_whole_step(run):
    trace = run.peek()
    by_rules = Working(trace, instead=Working(trace).rules).as_trace()
    run.advance(1)
    np.testing.assert_allclose(by_rules.parameters, run.network.parameters, rtol=1e-9, atol=1e-13)


def test_the_phases_have_the_numbers_that_lesson_files_use():
    kinds = ["sample", "forward", "forward", "cost", "backward", "backward", "update"]
    assert [phase.kind for phase in phases(2)] == kinds
    asked = [
        ("a", 0),
        ("value", 2),
        ("z", 1),
        ("a", 2),
        ("cost", 2),
        ("delta", 2),
        ("arriving", 1),
        ("change", 2),
    ]
    assert [phase_of(Quantity(*each), 2) for each in asked] == [0, 0, 1, 2, 3, 4, 5, 6]


def test_terms_that_cancel_give_zero_and_so_does_all_that_follows():
    network = {"layers": [2, 1], "activations": ["linear"], "weights": [[[0.1, -0.2]]], "biases": [[-0.1]]}
    trace = Run(load({"network": network, "data": {"inputs": [[3, 1]], "targets": [[0]]}})).peek()
    assert trace.layers[0].z[0, 0] != 0
    quiet = without_noise(trace)
    layer = quiet.layers[0]
    assert not np.any([layer.z, layer.a, layer.delta, quiet.sample_costs[None], layer.weight_change[:, :1]])


def test_a_saturated_neuron_keeps_its_tiny_numbers():
    network = {"layers": [1, 1], "activations": ["sigmoid"], "weights": [[[50]]], "biases": [[0]]}
    trace = Run(load({"network": network, "data": {"inputs": [[1]], "targets": [[0]]}})).peek()
    assert without_noise(trace).layers[0].delta[0, 0] == pytest.approx(np.exp(-50), rel=1e-12, abs=0)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_why_explains_the_cost_and_the_settings_in_use(notation):
    experiment = load("iris")
    training = experiment.training.replace(momentum=0.5, l2=0.01)
    why = derivations(book_of(Run(experiment.replace(training=training)).peek(), notation))
    assert "ln" in why["cost"][0].formula
    assert not any(
        "^2" in formula or "Squaring" in sentence for sentence, formula in why["cost"] + why["output"]
    )
    assert all(sign in why["update"][-1].formula for sign in ("α", "λ_2"))
    assert [sentence.split()[0] for sentence, _ in why["update"][-2:]] == ["Momentum", "L2"]


@pytest.mark.parametrize(
    ("notation", "family", "rule"),
    [
        (("classic",), Quantity("change", 1, "j", "k"), "Δ w_jk^l = η · δ_j^l · o_k^l−1"),
        (("classic",), Quantity("delta", 2), "δ_j^l = ( t_j − o_j^l ) · σ ′ ( z_j^l )"),
        (("classic", True), Quantity("change", 1), "Δ $b_j^l = − η · δ_j^l"),
        (("classic", True, NAMES), Quantity("z", 1), "z_j = ∑_k w_kj · o_k − $b_j"),
        (("partials",), Quantity("share", 1), "∂ L / ∂ $b_j^l = ∂ L / ∂ z_j^l"),
    ],
)
def test_a_rule_reads_as_in_the_book(notation, family, rule):
    book = Book.of(Run(load(NUMBERED)).peek(), notation_of(*notation))
    opened = replace(family, name="arriving" if family.name == "delta" else "gradient")
    assert book.stated(family, opened) == rule


def test_a_skip_edge_has_a_symbol_of_its_own():
    edges = [Quantity("value", 2, 0, 0, back=back) for back in (1, 2)]
    assert [*map(notation_of("layers").symbol, edges)] == ["w_11^2", "w_11^2←0"]
    assert [*map(notation_of("layers", False, NAMES).symbol, edges)] == ["w_35", "w_15"]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_notation_speaks_only_of_what_it_has(notation):
    book = Book.of(Run(load(NUMBERED)).peek(), notation_of(notation, True))
    told = [[*book.explanations(layer), *book.in_matrices(layer)] for layer in (1, 2)]
    text = str([[explanation for _, explanation in each] for each in told]) + str(derivations(book))
    assert "bias" not in text
    assert ("BP" in text) == (notation == "layers")
    assert notation != "partials" or "δ" not in text


def test_the_slope_is_named_only_where_the_error_does_not_hold_it():
    trace = Run(load("by-hand")).peek()
    for notation, named in (("layers", False), ("neurons", True)):
        told = dict(book_of(trace, notation).explanations(1))
        assert [("slope" in told[topic].sentence) for topic in ("change", "bias_gradient")] == [named] * 2
