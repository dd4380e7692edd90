import numpy as np
import pytest

from app.teaching import mistakes
from app.teaching.answers import Problem, is_rounding
from app.teaching.questions import Value
from bpengine import InputError, Run, load
from bpengine.numerals import read_number as parse
from bpengine.step.mistakes import MISTAKES
from bpengine.step.notations import NOTATIONS
from bpengine.step.working import Working

ACTIVATION, ERROR, DELTA, WEIGHT, BIAS = (
    Value(kind=kind, layer=1, neuron=0) for kind in ("activation", "error", "delta", "weight", "bias")
)


@pytest.fixture(scope="module")
def trace():
    return Run(load("by-hand")).peek()


def judge(trace, value, answer, earlier=None):
    return Problem(trace, value).judge(answer, earlier)


@pytest.mark.parametrize(
    ("number", "right", "wrong"),
    [
        (0.0625, "0.0625 0.063 0.062 0.06250 1/16", "0.06 0.0630 0.0624 0.1 0 -0.0625"),
        (0.503, "0.5 0.50 1/2", "0.500 1"),
        (1234.0, "1200 1230 1.2e3", "1000 1240"),
        (-1 / 48, "-1/48 -0.021 -0.02083", "-0.02 -0.0209"),
        (0.0, "0", "0.001"),
    ],
)
def test_honest_rounding(number, right, wrong):
    assert [text for text in f"{right} {wrong}".split() if is_rounding(parse(text), number)] == right.split()


@pytest.mark.parametrize(
    ("value", "text", "mistake"),
    [
        (DELTA, "−0.0625", "sign"),
        (WEIGHT, "0.875", "sign"),
        (DELTA, "0.25", "no_slope"),
        (DELTA, "0.0588", "twice"),
        (DELTA, "0.09375", "one_path"),
        (DELTA, "−0.03125", "one_path"),
        (DELTA, "0.15625", "transpose"),
        (DELTA, "−0.0208", "transpose"),
        (DELTA, "0.0547", "too_early"),
        (WEIGHT, "0.375", "factor"),
        (WEIGHT, "0.4375", "factor"),
        (BIAS, "0.5", "bias"),
        (ERROR, "0.25", "sign"),
    ],
)
def test_each_usual_wrong_number_gets_its_hint(trace, value, text, mistake):
    verdict = judge(trace, value, parse(text))
    assert (verdict.mistake, verdict.feedback(NOTATIONS["layers"])) == (
        mistake,
        MISTAKES[mistake].hint,
    )
    assert not verdict.credited


def test_other_verdicts(trace):
    assert [judge(trace, DELTA, parse(text)).outcome for text in ("1/16", "0,06", "7")] == [
        "right",
        "close",
        "wrong",
    ]


def test_no_mistake_is_named_when_two_fit():
    experiment = load("by-hand")
    # With an input of −1, leaving the input out comes to the same as the wrong sign.
    network = experiment.network.replace(biases=[[2.5, 2], experiment.network.biases[1]])
    trace = Run(experiment.replace(network=network, data={"inputs": [[-1, 1]], "targets": [[0, 1]]})).peek()
    assert {cause for cause, number in mistakes.candidates(trace, WEIGHT) if number == 0.375} == {
        "sign",
        "factor",
    }
    assert judge(trace, WEIGHT, parse("0.375")) == ("wrong", None)


def test_correct_work_after_a_slip_is_credited(trace):
    assert judge(trace, WEIGHT, parse("-0.1"), {DELTA: parse("0.1")}).outcome == "follows"  # 0.5 − 2·0.1·3
    assert judge(trace, WEIGHT, parse("-0.1")).outcome == "wrong"
    assert judge(trace, DELTA, parse("0.1"), {ERROR: parse("-0.4")}).outcome == "follows"
    assert judge(trace, DELTA, parse("0.1"), {DELTA: parse("0.1")}).outcome == "wrong"
    output = {Value(kind="activation", layer=2, neuron=0): parse("0.6")}
    assert judge(trace, Value(kind="delta", layer=2, neuron=0), parse("0.144"), output).outcome == "follows"


def test_a_changed_activation_goes_on_as_the_engine_would():
    experiment = load("by-hand")
    network = experiment.network.replace(biases=[[1.5, -2], experiment.network.biases[1]])
    other = Run(experiment.replace(network=network)).peek()
    worked = Working(Run(experiment).peek(), taken={ACTIVATION.quantity: ACTIVATION.of(other)}).as_trace()
    np.testing.assert_allclose(worked.gradient, other.gradient)


@pytest.mark.parametrize("change", [{"layer": 3}, {"neuron": 2}, {"sample": 1}, {"neuron": -1}, {"layer": 0}])
def test_a_value_outside_the_step_is_refused(trace, change):
    with pytest.raises(InputError):
        DELTA.replace(**change).of(trace)


def test_a_faulty_step_leaves_the_real_one_alone(trace):
    before = trace.parameters.copy()
    assert mistakes.distinguishable(trace) == list(MISTAKES)
    assert DELTA.of(mistakes.faulty(trace, "too_early")) == 0.0546875
    assert WEIGHT.of(mistakes.faulty(trace, "no_slope")) == -1
    assert (DELTA.of(trace), trace.parameters.tolist()) == (0.0625, before.tolist())


def test_a_mistake_that_would_not_show_is_not_planted():
    trace = Run(load("mazur")).peek()  # Its biases are frozen.
    assert "bias" not in mistakes.distinguishable(trace)
    with pytest.raises(InputError):
        mistakes.faulty(trace, "bias")


def test_a_copied_weight_is_not_right():
    run = Run(load("xor"))
    run.advance(next(steps for steps in range(4) if run.dataset.inputs[_batch_after(steps)].all()))
    problem = Problem(run.peek(), WEIGHT)
    assert problem.judge(parse(f"{problem.old:.4g}")).outcome == "unchanged"
    assert problem.judge(parse(f"{problem.right:.{problem.digits}g}")).outcome == "right"


def _batch_after(steps):
    run = Run(load("xor"))
    run.advance(steps)
    return run.batch


def test_mazurs_weight_needs_more_digits_than_its_old_value_has():
    problem = Problem(Run(load("mazur")).peek(), WEIGHT)
    outcomes = [problem.judge(parse(text)).outcome for text in ("0.15", "0.1498", "0.149780716")]
    assert outcomes == ["unchanged", "close", "right"]


def test_an_unchanged_bias_gets_its_hint_even_where_the_change_is_small():
    experiment = load("by-hand")
    trace = Run(experiment.replace(training=experiment.training.replace(learning_rate=0.01))).peek()
    assert judge(trace, BIAS, parse("0.5")) == ("mistake", "bias")


def test_a_value_that_does_not_change_is_not_asked_for():
    assert "frozen" in str(Problem(Run(load("mazur")).peek(), BIAS).objection)
    no_input = load("by-hand").replace(data={"inputs": [[0, 1]], "targets": [[0, 1]]})
    assert "copying it would be right" in str(Problem(Run(no_input).peek(), WEIGHT).objection)
