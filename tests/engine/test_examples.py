"""Each example does what it is there to show."""

from pathlib import Path

import numpy as np
import pytest

from bpengine import EXAMPLES, Run, load
from bpengine.analysis.sweep import run_seeds
from bpengine.runs.curves import measure
from bpengine.work import finish

FULL_MNIST = Path(__file__).parents[3] / "shared" / "data" / "mnist"


def run(name, **training):
    experiment = load(name)
    return Run(experiment.replace(training=experiment.training.replace(**training)))


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_starts_and_lowers_its_cost(name):
    learner = run(name)
    before = learner.score().cost
    learner.advance(300)
    assert learner.score().cost < before


@pytest.mark.parametrize("name", ["xor", "delta-rule", "encoder"])
def test_it_learns_every_pattern(name):
    assert run(name).train().accuracy == 1


@pytest.mark.parametrize(
    ("name", "epochs"), [("circle", 50), ("iris", 50), ("penguins", 20), ("spiral", 300)]
)
def test_it_learns_its_test_set_and_keeps_it(name, epochs):
    learner = run(name)
    assert min(learner.train(epochs).test_accuracy for _ in range(10)) >= 0.9


@pytest.mark.parametrize("name", ["xor", "delta-rule", "circle", "iris", "penguins", "encoder", "sine"])
def test_most_other_seeds_get_there_too(name):
    trials = finish(run_seeds(load(name), 30)).trials
    assert sum(trial.reached_at is not None for trial in trials) >= 18


def test_one_hidden_neuron_learns_xor_only_with_its_skip_edges():
    experiment = load("xor-skip")
    assert Run(experiment).train().accuracy == 1
    assert Run(experiment.replace(network=experiment.network.replace(skips=[]))).train(5000).accuracy < 1


def test_the_error_survives_through_skip_edges_and_dries_up_without():
    experiment = load("deep-skips")
    wired, plain = Run(experiment), Run(experiment.replace(network=experiment.network.replace(skips=[])))
    assert measure(wired).delta_sizes[0] > 100 * measure(plain).delta_sizes[0]
    assert wired.train(100).test_accuracy > 0.95 > 0.6 > plain.train(100).test_accuracy


def test_one_neuron_answers_a_half_to_all_of_xor():
    learner = run("delta-rule-xor")
    learner.train(10_000)
    np.testing.assert_allclose(learner.network.predict(learner.dataset.inputs), 0.5, atol=0.15)


def test_the_local_minimum_holds_whole_set_steps():
    assert run("local-minimum").train(300_000).cost == pytest.approx(0.12, abs=0.005)


@pytest.mark.parametrize("remedy", [{"batch_size": 1}, {"learning_rate": 1}])
def test_random_batches_or_longer_steps_avoid_the_local_minimum(remedy):
    assert run("local-minimum", **remedy).train(5000).cost < 0.002


def test_symmetry_is_solved_by_most_seeds_within_the_papers_sweeps():
    results = [trial.result for trial in finish(run_seeds(load("symmetry"), 100)).trials]
    solved = [r for r in results if r.stopped == "target_cost" and r.epochs <= 1425 and r.accuracy == 1]
    assert len(solved) >= 80


def test_symmetry_finds_mirrored_weights_that_double():
    learner = run("symmetry")
    learner.train()
    for row in learner.weights[0]:
        np.testing.assert_allclose(row, -row[::-1], rtol=0.05)
        sizes = np.sort(np.abs(row[:3]))
        np.testing.assert_allclose(sizes / sizes[0], [1, 2, 4], rtol=0.1)


@pytest.mark.parametrize(
    ("start", "cost", "published", "digits"),
    [((2, 2), "quadratic", 0.20, 2), ((0.6, 0.9), "quadratic", 0.09, 2), ((2, 2), "cross_entropy", 0.012, 3)],
)
def test_saturation_gives_the_published_outputs(start, cost, published, digits):
    learner = Run(run("saturation", cost=cost).set_up(np.array(start, dtype=float)))
    assert learner.train().epochs == 300
    assert round(learner.predict([[1]])[0][0], digits) == published


def test_the_first_hidden_layer_of_vanishing_learns_far_slower_than_the_last():
    first, _, _, last, _ = measure(Run(load("vanishing"))).delta_sizes
    assert last / first >= 30


def test_the_mnist_subset_is_learned():
    assert run("mnist").train(10).test_accuracy >= 0.88


@pytest.mark.skipif(not FULL_MNIST.is_dir(), reason="needs the full MNIST set")
def test_nielsens_network_reaches_94_percent_on_all_of_mnist():
    learner = Run(load({**load("mnist").model_dump(), "data": {"idx": str(FULL_MNIST)}}))
    assert (len(learner.dataset), len(learner.dataset.test_inputs)) == (60_000, 10_000)
    assert any(learner.train(2).test_accuracy >= 0.94 for _ in range(15))


def test_the_digits_weights_become_strokes_in_which_neighbouring_pixels_agree():
    learner = run("mnist")
    learner.train()
    pictures = learner.weights[0].reshape(-1, 28, 28)
    assert np.corrcoef(pictures[:, :, 1:].ravel(), pictures[:, :, :-1].ravel())[0, 1] > 0.5
