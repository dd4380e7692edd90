import numpy as np
import pytest

from bpengine import EXAMPLES, Experiment, Parameter, Run, Timeline, load
from bpengine.analysis.trouble import diagnose
from bpengine.data import SampleEdit
from bpengine.work import finish

CORNERS = [[1, 0], [1, 1], [0, 1], [0, 0]]
DRAWN = {"weights": None, "biases": None}
MEANT_TO_FAIL = {"overfitting", "delta-rule-xor", "local-minimum"}
DIGITS = {"mnist", "vanishing"}


def variant(name, network=None, data=None, seed=0, **training):
    document = load(name).model_dump()
    document["network"] |= network or {}
    document["training"] |= training
    return Experiment.model_validate(document | {"seed": seed, "data": data or document["data"]})


def diagnosis(run, steps):
    return finish(diagnose(run, run.advance(steps) == "diverged"))


SIGNED = variant("xor", data={"inputs": CORNERS, "targets": [[1], [-1], [1], [-1]]})
EQUAL = {"weights": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5]]], "biases": [[0, 0], [0]]}
RELU = DRAWN | {"layers": [2, 3, 1], "activations": ["relu", "sigmoid"]}
LARGE = {"inputs": [[900, 100], [800, 300], [700, 200], [200, 900], [100, 700], [300, 800]]}
NOISY = {"name": "moons", "size": 60, "noise": 0.4, "test_share": 0.5}

# The set-up, the steps taken, the cause, and what the remedy has to change.
CASES = {
    "huge rate": (variant("circle", learning_rate=1000), 2000, "blown_up", "learning_rate"),
    "huge rate with L2": (variant("iris", learning_rate=1000), 2000, "blown_up", "learning_rate"),
    "huge rate that saturates": (variant("xor", learning_rate=1000), 2000, "blown_up", "learning_rate"),
    "huge momentum": (variant("circle", momentum=0.999), 5000, "blown_up", "momentum"),
    "overflow": (variant("sine", learning_rate=10), 2000, "blown_up", "learning_rate"),
    "L2 that overflows": (variant("iris", l2=100), 2000, "blown_up", "l2"),
    "strong L2": (variant("iris", l2=1), 2000, "stalled", "l2"),
    "strong L1": (variant("circle", l1=0.3), 2000, "stalled", "l1"),
    "dead ReLU": (
        variant("xor", {"activations": ["relu", "sigmoid"]}, learning_rate=10),
        2000,
        "dead_neurons",
        None,
    ),
    "dead from its seed": (variant("xor", RELU, seed=2, learning_rate=0.5), 8000, "dead_neurons", None),
    "targets of -1": (SIGNED, 2000, "targets_out_of_reach", "output_activation"),
    "targets of -1 at the start": (SIGNED, 0, "targets_out_of_reach", "output_activation"),
    "zero weights": (variant("circle", {"init": {"scale": 0}}), 2000, "symmetric", "seed"),
    "equal weights": (variant("xor", EQUAL), 2000, "symmetric", "seed"),
    "huge weights": (variant("xor", DRAWN | {"init": {"scale": 100}}), 2000, "saturated", "seed"),
    "huge inputs": (
        variant(
            "xor",
            data=LARGE | {"targets": [[0]] * 3 + [[1]] * 3},
            network={"weights": [[[1, 2], [2, 1]], [[1, -1]]]},
        ),
        2000,
        "saturated",
        None,
    ),
    "no hidden layer": (load("delta-rule-xor"), 2000, "too_simple", "hidden"),
    "no hidden layer, with Adam": (variant("delta-rule-xor", optimizer="adam"), 2000, "too_simple", "hidden"),
    "linear layers": (
        variant("circle", {"activations": ["linear", "linear", "sigmoid"]}),
        2000,
        "too_simple",
        "hidden_activation",
    ),
    "one hidden neuron": (
        variant("circle", {"layers": [2, 1, 1], "activations": ["tanh", "sigmoid"]}),
        20_000,
        "too_simple",
        "hidden",
    ),
    "poor valley": (load("local-minimum"), 2000, "stalled", "seed"),
    "tiny rate": (variant("circle", learning_rate=1e-6), 2000, "stalled", "learning_rate"),
    "vanishing error": (
        variant("circle", {"layers": [2, *[4] * 6, 1], "activations": ["sigmoid"] * 7}),
        2000,
        "stalled",
        "hidden_activation",
    ),
    "few noisy samples": (variant("circle", {"layers": [2, 16, 16, 1]}, NOISY), 20_000, "overfitting", None),
}


@pytest.mark.parametrize("case", CASES)
def test_the_cause_is_named_and_its_remedy_learns(case):
    experiment, steps, cause, key = CASES[case]
    run = Run(experiment)
    trouble = diagnosis(run, steps)
    assert trouble.cause == cause
    assert trouble.neurons
    assert all(layer > 0 and 0 <= j < run.network.layers[layer] for layer, j in trouble.neurons)
    assert key is None or key in trouble.remedy.changes

    cured = Run(trouble.remedy.experiment)
    result = cured.train(trouble.remedy.epochs)
    if cause == "overfitting":
        assert result.test_cost == trouble.remedy.cost < 0.7 * run.score().test_cost
    else:
        assert result.cost == trouble.remedy.cost
        targets = cured.dataset.targets
        assert np.square(cured.network.predict(cured.dataset.inputs) - targets).mean() < 0.15 * targets.var()


def test_it_points_at_the_neurons_that_are_dead():
    half_dead = {"activations": ["relu", "sigmoid"], "weights": [[[1, 1], [-1, -1]], [[1, 1]]]}
    trouble = diagnosis(Run(variant("xor", half_dead, learning_rate=0.1)), 20_000)
    assert (trouble.cause, trouble.neurons) == ("dead_neurons", [(1, 1)])


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - MEANT_TO_FAIL))
def test_a_sound_run_gets_no_remark(name):
    run = Run(load(name))
    for steps in (1000,) if name in DIGITS else (0, 1, 30, 300, 3000, 30_000, 170_000):
        assert diagnosis(run, steps) is None, run.position


@pytest.mark.parametrize("name", ["circle", "iris", "penguins", "sine", "spiral", "encoder"])
@pytest.mark.parametrize("seed", [1, 2])
def test_other_seeds_get_no_remark(name, seed):
    run = Run(variant(name, seed=seed))
    assert [diagnosis(run, steps) for steps in (0, 1000, 50_000)] == [None] * 3


def test_equal_weights_with_other_biases_are_not_symmetric():
    assert diagnosis(Run(load("local-minimum")), 0) is None


def test_noise_that_nothing_can_learn_is_no_trouble():
    assert (
        diagnosis(Run(variant("circle", data={"name": "moons", "size": 1000, "noise": 0.5})), 20_000) is None
    )


def test_the_remedy_keeps_the_edits_and_the_start_and_the_run_is_left_alone():
    run = Timeline(load("delta-rule"))
    run.edit(
        parameters={Parameter(1, 0, 0): 0.25}, sample=SampleEdit(sample=0, part="inputs", neuron=0, value=0.1)
    )
    run.edit(training=run.training.replace(learning_rate=1e-6, epochs=5))
    run.advance(10)
    run = Timeline(before := run.saved())
    remedy = finish(diagnose(run)).remedy
    assert run.saved() == before
    assert (remedy.experiment.network.weights, remedy.experiment.data.edits) == ([[[0.25, -0.5]]], run.edits)
    assert Run(remedy.experiment).train().cost == remedy.cost


def test_it_judges_the_run_as_it_was_at_the_call():
    run = Run(variant("circle", learning_rate=1e-6))
    work = diagnose(run)
    run.configure(load("circle").training, [])
    run.advance(5000)
    assert finish(work).cause == "stalled"


def test_settings_are_not_blamed_for_a_weight_that_was_typed_in():
    run = Timeline(variant("xor", l2=1e-9))
    run.advance(10)
    run.edit(parameters={Parameter(2, 0): 100})
    trouble = finish(diagnose(run))
    assert (trouble.cause, [*trouble.remedy.changes]) == ("saturated", ["seed"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("rate", [5e-324, 1e300])
@pytest.mark.parametrize(
    ("inputs", "targets"),
    [
        ([[1e150, 0]], [[1e150]]),
        (CORNERS, [[3]] * 4),
        ([[0, 0]] * 2, [[0], [1e-200]]),
        ([[0, 0]] * 2, [[0], [1]]),
    ],
)
def test_odd_runs_get_an_answer(optimizer, rate, inputs, targets):
    data = {"inputs": inputs, "targets": targets}
    trouble = diagnosis(Run(variant("xor", data=data, optimizer=optimizer, learning_rate=rate)), 10)
    assert trouble is None or (trouble.neurons and trouble.sentence)
