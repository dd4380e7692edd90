"""Dropout and the starting weights, against their definitions."""

import numpy as np
import pytest

from bpengine import InputError, Run, Timeline, check, load, save
from bpengine.analysis.gradient_check import check_all
from bpengine.analysis.histograms import histograms
from bpengine.work import finish


def circle(dropout=(0.5, 0.2), layers=(2, 6, 5, 1), seed=0, **training):
    experiment = load("circle")
    network = experiment.network.replace(layers=list(layers), dropout=dropout and list(dropout))
    return experiment.replace(seed=seed, network=network, training=experiment.training.replace(**training))


def masks(run):
    return [layer.mask for layer in run.peek().layers[:-1]]


def test_a_step_is_the_gradient_of_the_thinned_network():
    run = Run(circle())
    run.advance(7)
    trace, wiring = run.peek(), run.network.wiring
    factors = [(mask > 0) / (1 - share) for mask, share in zip(masks(run), (0.5, 0.2), strict=True)]

    def cost(parameters):
        (*hidden, last), a = zip(*wiring.unflatten(parameters), strict=True), trace.inputs
        for (w, b), factor in zip(hidden, factors, strict=True):
            a = factor * np.tanh(a @ w.T + b)
        z = a @ last[0].T + last[1]
        return (np.log(1 + np.exp(z)) - trace.targets * z).mean()

    start = run.network.parameters.copy()
    slopes = [cost(start + 1e-30j * unit).imag * 1e30 for unit in np.eye(len(start))]
    np.testing.assert_allclose(trace.gradient, slopes, atol=1e-13)
    assert (trace.cost, trace.cost_with(trace.parameters)) == pytest.approx(
        (cost(start), cost(trace.parameters))
    )
    for layer in trace.layers[:-1]:
        assert not np.signbit([layer.a[layer.mask == 0], layer.delta[layer.mask == 0]]).any()
    assert finish(check_all(run)).worst.difference < 1e-8
    assert check(run, {"layers": [{"kept": factors[0] > 0, "delta": trace.layers[0].delta}]}).right
    run.advance(1)
    assert np.array_equal(run.network.parameters, trace.parameters)


@pytest.mark.parametrize("name", ["a", "delta"])
def test_a_forgotten_factor_is_named(name):
    run = Run(circle(batch_size=1))
    unscaled = getattr(run.peek().layers[0], name) / 2
    assert "factor r is missing" in check(run, {"layers": [{name: unscaled}]}).hint


def test_the_share_is_off_and_no_neuron_sample_layer_or_step_goes_with_another():
    run, off = Run(circle((0.3, 0.3), (2, 40, 40, 1), batch_size=200)), []
    for _ in range(20):
        off.append(np.array(masks(run)) == 0)
        run.advance(1)
    off = np.array(off)
    assert off.mean() == pytest.approx(0.3, abs=0.005)
    for axis in range(4):
        assert (off & np.roll(off, 1, axis)).mean() == pytest.approx(0.09, abs=0.004)


def test_the_masks_depend_on_seed_and_step_alone():
    runs = [Run(each) for each in (circle(), circle(optimizer="adam", shuffle=False), circle(seed=1))]
    for run in runs:
        run.advance(45)
    usual, otherwise, reseeded = (masks(run)[0] for run in runs)
    assert np.array_equal(usual, otherwise)
    assert not np.array_equal(usual, reseeded)


def test_scores_predictions_and_the_target_cost_use_the_whole_network():
    run = Run(circle((0.1, 0.1), target_cost=0.2))
    assert run.train().stopped == "target_cost"
    whole = Run(run.set_up().replace(network=run.set_up().network.replace(dropout=None)))
    assert run.score() == whole.score()
    assert run.score().cost <= 0.2
    assert run.predict([[0.5, 2]]) == whole.predict([[0.5, 2]])
    batch = run.dataset.inputs[:3], run.dataset.targets[:3]
    assert run.trace_on(*batch).cost == whole.trace_on(*batch).cost


def test_it_is_rewound_and_saved(tmp_path):
    run, straight = (
        Timeline(circle(optimizer="adam", batch_size=150)),
        Run(circle(optimizer="adam", batch_size=150)),
    )
    run.advance(900)
    save(run.saved(), tmp_path / "run.json")
    straight.advance(333)
    for twin in (run, Timeline(load(tmp_path / "run.json"))):
        twin.seek(333)
        assert np.array_equal(twin.peek().parameters, straight.peek().parameters)
        # Answers are worked out in groups of fewer samples than this batch has.
        assert twin.peek().layers[0].mask.shape == (50, 6)
        twin.seek(332)
        trace = twin.peek()
        a = trace.layers[-1].a
        assert trace.sample_costs == pytest.approx(
            -np.log(np.where(trace.targets, a, 1 - a)).ravel(), abs=1e-9
        )


@pytest.mark.parametrize(
    ("dropout", "reason"), [([0.5], "needs 2"), ([0.5, 1], "less than 1"), ([-0.1, 0], "at least 0")]
)
def test_a_share_that_cannot_be_is_refused(dropout, reason):
    with pytest.raises(InputError, match=f"dropout.*{reason}"):
        circle(dropout)


def digits(activation, init):
    experiment = load("vanishing")
    layers, activations = [784, 200, 100, 100, 10], [activation] * 3 + ["sigmoid"]
    return Run(
        experiment.replace(
            network=experiment.network.replace(layers=layers, activations=activations, init=init)
        )
    )


def test_glorots_weights_are_uniform_and_hes_normal_whatever_the_activation():
    glorot, he = digits("relu", {"kind": "glorot"}), digits("tanh", {"kind": "he"})
    bound = (6 / (784 + 200)) ** 0.5
    assert np.quantile(glorot.weights[0], [0, 0.25, 1]) == pytest.approx(
        [-bound, -bound / 2, bound], rel=0.01
    )
    deviation = (2 / 784) ** 0.5
    assert np.quantile(he.weights[0], [0.1587, 0.9772]) == pytest.approx(
        [-deviation, 2 * deviation], rel=0.02
    )
    assert not np.concatenate([*glorot.biases, *he.biases]).any()


def test_histograms_count_every_neuron_of_every_sample():
    run = Run(load("xor"))
    found, trace = histograms(run), run.trace_on(run.dataset.inputs, run.dataset.targets)
    assert (found.samples, found.activations.low, found.activations.high) == (4, 0, 1)
    for index, layer in enumerate(trace.layers):
        assert (
            found.activations.counts[index].tolist()
            == np.bincount((24 * layer.a).astype(int).ravel(), minlength=24).tolist()
        )
        assert found.errors.counts[index].sum() == layer.delta.size
        assert found.errors.typical[index] == pytest.approx(np.sqrt(np.mean(layer.delta**2)))


@pytest.mark.parametrize("scale", [0, 1e-6, 1, 1e6])
def test_histograms_hold_whatever_the_start(scale):
    found = histograms(digits("relu", {"kind": "he", "scale": scale}))
    assert found.activations.zeros[0] == pytest.approx(0.5 if scale else 1, abs=0.05)
    for each in (found.activations, found.errors):
        assert np.isfinite([each.low, each.high, *each.typical]).all()
        assert each.low < each.high
