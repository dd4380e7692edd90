import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bpengine import InputError, Run, Timeline, load
from bpengine.data import SampleEdit, TableData
from bpengine.runs.files import dumps, parse

DIVERGING = {
    "regression at a high rate": ([1, 6, 1], ["tanh", "linear"], {"learning_rate": 10}),
    "strong L2": ([1, 6, 1], ["tanh", "linear"], {"learning_rate": 1, "l2": 10}),
    "strong L2, bounded output": ([1, 6, 1], ["tanh", "tanh"], {"learning_rate": 1, "l2": 10}),
    "deep and linear": ([1, *[8] * 8, 1], ["linear"] * 9, {"learning_rate": 1}),
    "at the first step": ([1, 1], ["linear"], {"learning_rate": 1e308}),
}


def circle(**training):
    experiment = load("circle")
    return experiment.replace(training=experiment.training.replace(momentum=0.8, batch_size=7, **training))


def state(run):
    return run.position, run.network.parameters.tobytes(), run.memory.rows.tobytes()


@pytest.mark.parametrize("kind", [Run, Timeline])
@settings(derandomize=True, max_examples=20, deadline=None)
@given(slices=st.lists(st.integers(0, 70), max_size=8))
def test_a_run_does_not_depend_on_how_it_is_sliced(kind, slices):
    whole, sliced = Run(circle()), kind(circle())
    whole.advance(sum(slices) + len(slices))
    for steps in slices:
        sliced.peek()
        sliced.advance(steps)
        assert np.array_equal(sliced.step().parameters, sliced.network.parameters)
    assert state(sliced) == state(whole)


def test_an_epoch_meets_every_sample_once_in_a_new_order():
    run, orders = Run(circle()), []
    for _ in range(2):
        orders.append([])
        for _ in range(math.ceil(200 / 7)):
            orders[-1] += run.batch.tolist()
            run.advance(1)
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(200))
    assert (orders[0] != orders[1], run.epochs) == (True, 2)


@pytest.mark.parametrize("kind", [Run, Timeline])
@pytest.mark.parametrize("steps", [0, 29, 40])
def test_a_saved_run_continues_bit_for_bit(kind, steps):
    run = kind(circle(l1=0.001))
    run.advance(steps)
    resumed = kind(parse(dumps(run.saved())))
    run.train(5)
    resumed.train(5)
    assert state(resumed) == state(run)


def test_a_saved_run_holds_its_table_but_only_the_name_of_built_in_data(tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y\n1,2.5\n2,4.1\n3,6.2\n")
    network = {"layers": [1, 1], "activations": ["linear"]}
    run = Run(load({"network": network, "data": {"file": str(table), "target": "y"}}))
    saved = dumps(run.saved())
    table.unlink()
    assert isinstance(parse(saved).data, TableData)
    assert Run(parse(saved)).train(3).cost == run.train(3).cost
    assert Run(load("iris")).saved().data == Run(load("iris")).set_up().data == load("iris").data


def test_progress_without_its_weights_is_refused():
    saved = Run(circle()).saved()
    with pytest.raises(InputError, match=r"progress needs network\.weights"):
        saved.replace(network=saved.network.replace(weights=None))


def test_epochs_are_more_and_the_files_are_a_total():
    run = Run(circle(epochs=10))
    assert [run.train(more).epochs for more in (4, None, None, 0, 3)] == [4, 10, 10, 10, 13]
    assert Run(load("xor")).train().epochs == 1000
    with pytest.raises(InputError, match="epochs"):
        run.train(-1)


@pytest.mark.parametrize("kind", [Run, Timeline])
def test_the_target_cost_stops_at_the_first_epoch_that_meets_it(kind):
    free = Run(circle())
    first = next(epoch for epoch in range(1, 100) if free.train(1).cost <= 0.05)
    run = kind(circle(target_cost=0.05))
    for result in (run.train(), run.train()):
        assert (result.stopped, result.epochs) == ("target_cost", first)


@pytest.mark.parametrize(
    ("targets", "accuracy"),
    [([[1, 0], [0, 1]], 0.5), ([[1, 1], [1, 0]], 0.5), ([[0, 0], [1, 0]], 0), ([[0.9, 0], [0, 1]], None)],
)
def test_accuracy_follows_the_targets(targets, accuracy):
    network = {"layers": [2, 2], "activations": ["linear"], "weights": [[[1, 0], [0, 1]]]}
    run = Run(load({"network": network, "data": {"inputs": [[0.9, 0.6], [0.4, 0.1]], "targets": targets}}))
    assert (run.score().accuracy, run.score().test_accuracy) == (accuracy, None)


def is_finite(run):
    with np.errstate(all="ignore"):
        score, layers = run.score(), run.peek().layers
    numbers = [run.network.parameters, score.cost, score.test_cost]
    return all(np.isfinite(part).all() for part in numbers + [x for n in layers for x in (n.z, n.delta)])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [Run, Timeline])
@pytest.mark.parametrize("name", DIVERGING)
def test_a_diverging_run_stops_at_its_last_finite_state(kind, name):
    layers, activations, training = DIVERGING[name]
    network = {"layers": layers, "activations": activations}
    experiment = load({"network": network, "data": {"name": "sine"}, "training": training})
    run, slow = kind(experiment), Run(experiment)
    assert run.train().stopped == "diverged"
    while slow.advance(1) is None:
        assert is_finite(slow)
    assert state(run) == state(slow)
    assert is_finite(run)
    assert kind(parse(dumps(run.saved()))).train().stopped == "diverged"
    with pytest.raises(OverflowError):
        run.step()
    slow.network.parameters[:] = slow.peek().parameters
    assert not is_finite(slow)


def test_runs_with_the_same_edits_share_one_copy_of_the_data():
    first = Run(load("iris"))
    second, third = (Run(first.experiment, first.original_dataset) for _ in range(2))
    for run, value in ((first, 7), (second, 7), (third, 8)):
        run.configure(run.training, [SampleEdit(sample=0, part="inputs", neuron=0, value=value)])
    assert second.dataset.inputs is first.dataset.inputs
    assert [run.dataset.inputs[0, 0] for run in (first, second, third)] == [7, 7, 8]
    assert first.original_dataset.inputs[0, 0] == Run(load("iris")).dataset.inputs[0, 0]
