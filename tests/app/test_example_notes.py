import pytest

import bpengine
from app.examples import EXAMPLES
from bpengine import Run, load


def test_every_example_has_a_short_label_and_two_sentences():
    assert set(EXAMPLES) == set(bpengine.EXAMPLES)
    for example in EXAMPLES.values():
        assert len(example.label) <= 18
        assert example.watch.count(". ") == 1


@pytest.mark.parametrize(
    ("name", "epochs", "within"),
    [
        ("mazur", 5, 5e-10),
        ("han-kamber", 5, 2e-4),
        ("hagan", 5, 1e-3),
        ("symmetry", None, 700),
        ("encoder", None, 0),
        ("saturation", None, 0.005),
        ("vanishing", 1, 40),
        ("mnist", 5, 9),
    ],
)
def test_the_measured_figure_is_near_the_published_one(name, epochs, within):
    run, published = Run(load(name)), EXAMPLES[name].published
    run.train(epochs)
    assert published.measure(run, run.score()) == pytest.approx(published.figure, abs=within)


def test_there_is_no_figure_before_there_is_something_to_measure():
    unsolved = Run(load("symmetry"))
    assert EXAMPLES["symmetry"].published.measure(unsolved, unsolved.score()) is None
    vanishing = load("vanishing")
    zero = Run(vanishing.replace(network=vanishing.network.replace(init={"scale": 0})))
    assert EXAMPLES["vanishing"].published.measure(zero, zero.score()) is None
