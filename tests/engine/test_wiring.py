"""Freely wired networks, against public exercises and a derivative that uses no backpropagation."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from typer.testing import CliRunner

from app import links
from app.cli import cli
from bpengine import InputError, Parameter, Run, Timeline, load
from bpengine.analysis.gradient_check import check_all, check_gradient
from bpengine.analysis.landscape import steepest_pair
from bpengine.runs import files
from bpengine.work import finish
from tests.engine.test_gradients import FUNCTIONS, cost_of
from tests.networks import WIRED, runs

EXERCISES = Path(__file__).parent / "exercises"
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def wired(training=None, **changes):
    return load({"network": WIRED | changes, "data": {"name": "xor"}, "training": training or {}})


def numbers_in(document):
    """The lists in a `network` section that hold its numbers, each with an index."""
    for layer, matrix in enumerate(document["weights"]):
        yield from ((row, k) for row in matrix for k in range(len(row)))
        biases = document["biases"][layer] if document["biases"] else [None] * len(matrix)
        yield from ((biases, j) for j in range(len(matrix)))
    yield from ((skip, "weight") for skip in document["skips"])


def costs_by_the_file(document, x, y, cost, masks):
    """Neuron by neuron, from nothing but the file and which neurons are off."""
    values = [x]
    for layer, matrix in enumerate(document["weights"], 1):
        z = np.zeros((len(x), len(matrix)), complex)
        for j, row in enumerate(matrix):
            z[:, j] = sum(w * values[-1][:, k] for k, w in enumerate(row) if w is not None)
            z[:, j] += (document["biases"] and document["biases"][layer - 1][j]) or 0
        for skip in document["skips"]:
            if skip["to"][0] == layer:
                z[:, skip["to"][1]] += skip["weight"] * values[skip["from"][0]][:, skip["from"][1]]
        values.append(FUNCTIONS[document["activations"][layer - 1]](z))
        if masks[layer - 1] is not None:
            values[-1] = values[-1] * (masks[layer - 1] > 0) / (1 - document["dropout"][layer - 1])
    return cost_of(z, y, document["activations"][-1], cost)


@seeded
@given(runs())
def test_random_wirings_against_complex_step(run):
    trace, document = run.peek(), json.loads(files.dumps(run.set_up()))["network"]
    x, y, training = trace.inputs, trace.targets, run.training
    masks = [layer.mask for layer in trace.layers]
    total = np.mean if training.reduction == "mean" else np.sum
    assert trace.cost == pytest.approx(total(costs_by_the_file(document, x, y, training.cost, masks)).real)
    expected = []
    for holder, key in numbers_in(document):
        if (value := holder[key]) is None:
            expected.append(0)
            continue
        holder[key] = value + 1e-30j
        expected.append(total(costs_by_the_file(document, x, y, training.cost, masks)).imag * 1e30)
        holder[key] = value
    np.testing.assert_allclose(trace.gradient, expected, rtol=1e-10, atol=1e-12)
    for neuron, unit in enumerate(np.eye(x.shape[1])):
        nudged = costs_by_the_file(document, x + 1e-30j * unit, y, training.cost, masks)
        np.testing.assert_allclose(trace.input_error[:, neuron], nudged.imag * 1e30, rtol=1e-10, atol=1e-12)


@seeded
@given(runs())
def test_a_saved_run_and_a_link_keep_the_wiring(run):
    opened = Run(files.parse(files.dumps(run.saved())))
    linked = Run(links.decode(links.encode(links.set_up(run, from_start=True))))
    assert opened.network.wiring == linked.network.wiring == run.network.wiring
    np.testing.assert_array_equal(linked.network.parameters, run.start)
    np.testing.assert_array_equal(opened.step().parameters, run.step().parameters)


@pytest.mark.parametrize("name", ["no-biases", "skip-edge", "thresholds"])
def test_public_exercises(name):
    printed = json.loads(CliRunner().invoke(cli, ["trace", str(EXERCISES / f"{name}.json"), "--json"]).stdout)

    def compare(got, expected):
        if isinstance(expected, dict):
            for key, part in expected.items():
                compare(got[key], part)
        elif isinstance(expected, list):
            for pair in zip(got, expected, strict=True):
                compare(*pair)
        else:
            assert got == pytest.approx(expected, abs=1e-14)

    compare(printed, json.loads((EXERCISES / f"{name}.expected.json").read_text()))


@pytest.mark.parametrize("training", [{"momentum": 0.9, "l2": 0.1}, {"optimizer": "adam", "l1": 0.1}])
def test_what_is_frozen_or_absent_stays_and_only_the_frozen_has_a_gradient(training):
    run = Run(wired(training))
    run.train(20)
    network = run.saved().network
    assert (network.weights[0][0][1], network.biases[0][0]) == (None, None)
    assert (network.weights[0][1][0], network.biases[1][0], network.skips[1].weight) == (-1, 0.1, -0.7)
    assert network.skips[0].weight != 0.3
    trace = run.trace_on(np.ones((1, 2)), np.zeros((1, 1)))
    assert np.flatnonzero(trace.gradient == 0).tolist() == [1, 4]
    assert np.flatnonzero(trace.flat("change") == 0).tolist() == [1, 2, 4, 8, 10]


def test_new_weights_keep_the_wiring_and_other_sizes_what_still_has_a_place():
    experiment = wired()
    redrawn = Run(experiment.redrawn(5))
    assert redrawn.network.wiring == experiment.network.wiring
    assert redrawn.network.skips[0] != 0.3
    assert redrawn.network.skips[1] == -0.7
    narrower = experiment.network.undrawn([1, 3, 1]).wiring
    assert (narrower.skips, narrower.absent) == ((Parameter(2, 0, 3),), {Parameter(1, 0)})
    assert narrower.names == (("x",), ("g", "h", "1"), ("out",))
    deeper = wired(biases=False).network.undrawn([2, 2, 2, 1], activations=["tanh"] * 3).wiring
    assert not any([deeper.has_biases(), deeper.skips, deeper.frozen, deeper.names])


def test_studies_leave_out_what_is_absent():
    run = Timeline(wired({"batch_size": 4, "reduction": "sum"}))
    every = finish(check_all(run))
    assert (every.checked, every.parameters) == (9, 9)
    assert every.worst.difference < 1e-9
    assert check_gradient(run, Parameter(2, 0, 2)).backpropagated == run.peek().skips["gradient"][0]
    assert not set(steepest_pair(run)) & (run.network.wiring.absent | run.network.wiring.frozen)
    with pytest.raises(InputError, match="no such weight"):
        run.edit(parameters={Parameter(1, 0, 1): 1})


def test_the_gradient_check_knows_the_kinks_of_leaky_relu_and_of_the_absolute_cost():
    for activation, cost in (("leaky_relu", "quadratic"), ("linear", "absolute")):
        network = {"layers": [1, 1], "activations": [activation], "weights": [[[0]]]}
        data = {"inputs": [[1]], "targets": [[0]]}
        run = Run(load({"network": network, "data": data, "training": {"cost": cost}}))
        assert check_gradient(run, Parameter(1, 0, 0)).kink
        assert run.peek().layers[0].slope[0, 0] == (0.01 if cost == "quadratic" else 1)
        assert not run.peek().gradient.any()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"skips": [{"from": [0, 2], "to": [2, 0]}]}, r"skips\[0\]: there is no such neuron"),
        ({"skips": [{"from": [1, 0], "to": [2, 0]}]}, "over at least one layer"),
        ({"skips": [{"from": [2, 0], "to": [0, 0]}]}, "leads forward"),
        ({"skips": [{"from": [0, 0], "to": [2, 0]}] * 2}, r"skips\[1\]: these two neurons are joined"),
        ({"skips": [{"to": [2, 0]}]}, r"skips\[0\].from is missing"),
        ({"skips": [{"from": [0, 0], "to": [2, 0]}] * 201}, "greatest length is 200"),
        ({"frozen": [{"layer": 0, "neuron": 0}]}, r"frozen\[0\]: there is no such weight"),
        ({"names": [["x"], ["g", "h"], ["out"]]}, r"names\[0\] has 1 entries, but needs 2"),
        ({"names": [["x", " "], ["g", "h"], ["out"]]}, r"names\[0\]\[1\] must not be empty"),
        ({"biases": True}, "network.biases must be"),
        ({"biases": [[0, "1"], [0]]}, r"biases\[0\]\[1\] must be a finite number"),
        ({"weights": [[[None] * 2] * 2, [[None] * 2]], "biases": False, "skips": []}, "at least one weight"),
    ],
)
def test_a_wrong_wiring_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        wired(**changes)


def test_too_many_absent_weights_are_refused():
    network = {"layers": [102, 100], "activations": ["relu"], "weights": [[[1] + [None] * 101] * 100]}
    with pytest.raises(InputError, match="At most 10000"):
        load({"network": network, "data": {"name": "xor"}})
