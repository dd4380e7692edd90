import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bpengine import InputError, Parameter, Run, Timeline, limits, load
from bpengine.data import SampleEdit
from bpengine.runs.files import dumps, parse
from bpengine.runs.record import CHECKPOINT_BYTES, CURVE_POINTS

WEIGHT = Parameter(1, 0, 1)


def state(run):
    numbers = (run.network.parameters, run.memory.rows, run.dataset.inputs, run.dataset.targets)
    return run.position, run.training, [part.tobytes() for part in numbers]


def reopened(run):
    return Timeline(parse(dumps(run.saved())))


@pytest.mark.parametrize("open_again", [lambda run: run, reopened, Timeline.fork])
def test_back_ten_thousand_steps_and_forwards_again_through_edits(open_again):
    run, seen = Timeline(load("circle")), {}
    edits = {
        1234: {"training": run.training.replace(learning_rate=0.03, momentum=0.9)},
        4096: {"parameters": {WEIGHT: -1.5}},
        5001: {"sample": SampleEdit(sample=3, part="targets", neuron=0, value=0.5)},
        7777: {"training": run.training.replace(batch_size=3, cost="quadratic")},
    }
    for step in sorted([0, 1, 1233, 1235, 6000, 10_999, 11_000, *edits]):
        run.advance(step - run.position.step)
        if step in edits:
            run.edit(**edits[step])
        seen[step] = state(run)
    run = open_again(run)
    run.seek(1000)
    run.advance(10_000)
    assert state(run) == seen[11_000]
    for step in [*reversed(seen), *seen]:
        run.seek(step)
        assert state(run) == seen[step]


ACTIONS = st.tuples(
    st.sampled_from(["advance", "seek", "rate", "weight", "input", "reopen"]), st.integers(0, 40)
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(ACTIONS, max_size=14))
def test_any_story_matches_a_plain_run_that_makes_the_same_edits(actions):
    def apply(plain, action, number):
        if action == "weight":
            plain.network.parameters[1] = number / 10
        elif action == "rate":
            plain.configure(plain.training.replace(learning_rate=0.1 + number, momentum=0.5), plain.edits)
        else:
            plain.configure(plain.training, [SampleEdit(sample=1, part="inputs", neuron=0, value=number)])

    run, story = Timeline(load("xor")), []
    for action, number in actions:
        if action in ("advance", "seek"):
            getattr(run, action)(number)
        elif action == "reopen":
            run = reopened(run)
        else:
            step = run.position.step
            story = [entry for entry in story if entry[0] <= step] + [(step, action, number)]
            changed = Run(run.set_up())
            apply(changed, action, number)
            run.edit(
                training=changed.training,
                parameters={WEIGHT: number / 10} if action == "weight" else None,
                sample=changed.edits[0] if action == "input" else None,
            )
        plain = Run(load("xor"))
        for step, *edit in story:
            if step <= run.position.step:
                plain.advance(step - plain.position.step)
                apply(plain, *edit)
        plain.advance(run.position.step - plain.position.step)
        assert state(run) == state(plain)


def test_an_edit_forgets_the_former_future():
    run = Timeline(load("xor"))
    run.advance(100)
    run.seek(40)
    run.edit(parameters={WEIGHT: 3})
    assert (run.last_step, max(run.history), run.history[40].cost) == (40, 40, run.score().cost)


@pytest.mark.parametrize(
    "edit",
    [
        {"parameters": {WEIGHT: 1}},
        {"parameters": {Parameter(1, 0): math.nan}},
        {"parameters": {Parameter(2, 0): 1e200}},
        {"sample": SampleEdit(sample=1, part="inputs", neuron=0, value=1)},
        {"sample": SampleEdit(sample=0, part="targets", neuron=0, value=1e200)},
        {"training": load("circle").training},
    ],
)
def test_a_bad_edit_changes_nothing(edit):
    run = Timeline(load("hagan"))
    run.advance(9)
    run.seek(4)
    before = run.saved()
    with pytest.raises(InputError):
        run.edit(**edit)
    assert run.saved() == before


def test_a_fork_goes_its_own_way():
    run = Timeline(load("xor"))
    run.advance(50)
    before, twin = run.saved(), run.fork()
    twin.seek(10)
    twin.edit(parameters={WEIGHT: 3})
    twin.advance(1000)
    run.seek(11)
    run.seek(50)
    assert run.saved() == before


def test_the_curves_hold_the_costs_of_their_steps():
    run, plain = Timeline(load("circle")), Run(load("circle"))
    run.advance(3000)
    assert CURVE_POINTS / 2 <= len(run.history) <= CURVE_POINTS + 1
    for step, point in sorted(run.history.items()):
        plain.advance(step - plain.position.step)
        assert (point.cost, point.test_cost) == (plain.score().cost, plain.score().test_cost)


@pytest.mark.parametrize(("layers", "steps"), [([2, 2, 1], 1_000_000), ([2, 300, 300, 1], 600)])
def test_memory_stays_bounded(layers, steps):
    network = {"layers": layers, "activations": ["tanh"] * (len(layers) - 1)}
    run = Timeline(load({"network": network, "data": {"name": "xor"}, "training": {"learning_rate": 0.001}}))
    for _ in range(10):
        run.advance(steps // 10)
        run.seek(run.position.step - 1)
        _, kept = run.path()
        assert max(len(kept), len(run.history)) <= CURVE_POINTS + 4
        assert kept.nbytes <= CHECKPOINT_BYTES


def test_endless_edits_cost_the_oldest_past_and_nothing_else(monkeypatch):
    monkeypatch.setattr(limits, "CHANGES", 10)
    run, seen = Timeline(load("xor")), {}
    for number in range(35):
        run.advance(3)
        run.edit(parameters={WEIGHT: number / 10})
        seen[run.position.step] = state(run)
        assert len(run.changes) <= 10
    assert 0 < run.first_step < run.last_step
    for step in seen:
        run.seek(step)
        assert state(run) == seen[max(step, run.first_step)]


def test_a_diverged_run_can_go_back_and_learn_at_a_smaller_rate():
    experiment = load("sine")
    run = Timeline(experiment.replace(training=experiment.training.replace(learning_rate=10)))
    assert run.train().stopped == "diverged"
    assert np.isfinite([[p.cost, *p.delta_sizes, *p.change_sizes] for p in run.history.values()]).all()
    run.seek(0)
    run.edit(training=experiment.training)
    assert run.train(100).cost == Run(experiment).train(100).cost


def test_the_step_at_which_it_paused_can_be_reached_again():
    run = Timeline(load("xor"))
    run.advance(5003)
    paused = state(run)
    run.seek(10)
    for each in (run, reopened(run)):
        assert max(each.history) == each.last_step == 5003
        each.seek(5003)
        assert state(each) == paused
        each.advance(100)
        assert 5003 not in each.history


def test_the_thousandth_edit_leaves_the_way_back_through_the_last_seven_hundred():
    run, seen = Timeline(load("xor")), {}
    run.advance(1_000_000)
    for number in range(1300):
        run.advance(1)
        run.edit(parameters={WEIGHT: number / 1000})
        seen[run.position.step] = state(run)
        assert run.first_step <= max(0, run.position.step - 700)
        assert len(run.changes) < limits.CHANGES
    for step in list(seen)[-700::37]:
        run.seek(step)
        assert state(run) == seen[step]


def trained_elsewhere(name, steps):
    """A run, and its weights at every step, on a processor that rounds each step in the last bit."""

    class Elsewhere(Timeline):
        def _learn(self, steps, target_cost=None):
            reached = super()._learn(steps, target_cost)
            self.network.parameters[:] = np.nextafter(self.network.parameters, 0)
            return reached

    experiment = load(name)
    rate = {"spiral": 0.3}.get(name, experiment.training.learning_rate)
    run = Elsewhere(experiment.replace(training=experiment.training.replace(learning_rate=rate)))
    truth = [run.network.parameters.copy()]
    for _ in range(steps):
        run.advance(1)
        truth.append(run.network.parameters.copy())
    return run, truth


@pytest.fixture(scope="module")
def chaotic():
    run, truth = trained_elsewhere("spiral", 6001)
    here = Run(run.experiment)
    here.advance(6001)
    assert np.abs(here.network.parameters - truth[-1]).max() > 0.1
    return run, truth


def assert_true(run, truth):
    assert run.network.parameters == pytest.approx(truth[run.position.step], rel=1e-6, abs=1e-8)


def test_a_file_from_another_processor_keeps_its_true_past_and_shows_no_other(chaotic):
    run, truth = reopened(chaotic[0]), chaotic[1]
    landed = {}
    for step in (6000, 3, 5000, 40, 6001):
        run.seek(step)
        assert_true(run, truth)
        landed[step] = run.position.step
    assert (landed[3], landed[40], landed[6001]) == (3, 40, 6001)
    assert 40 < landed[6000] == landed[5000] < 5000


def test_playing_on_leaps_over_what_cannot_be_repeated(chaotic):
    run, truth = reopened(chaotic[0]), chaotic[1]
    run.seek(0)
    while run.position.step < 6001:
        run.advance(1)
        assert_true(run, truth)
    assert run.network.parameters.tolist() == truth[6001].tolist()


def test_with_its_checkpoints_a_run_from_another_processor_keeps_nearly_all_its_past(chaotic):
    elsewhere, truth = chaotic
    run = reopened(elsewhere)
    run.recall((kept.position, kept.parameters, kept.memory) for kept in elsewhere.checkpoints())
    for step in range(6000, 0, -97):
        run.seek(step)
        assert_true(run, truth)
        assert step - 16 <= run.position.step <= step


def test_a_recorded_future_that_cannot_be_reached_gives_way_to_a_new_one(chaotic):
    elsewhere = chaotic[0].fork()
    elsewhere.seek(4096)
    run = reopened(elsewhere)
    run.advance(3000)
    cost = {at: point.cost for at, point in run.history.items()}
    for step in (5120, 5984):
        run.seek(step)
        assert run.score().cost == cost[step] != elsewhere.history[step].cost


def test_rounding_that_stays_small_costs_none_of_the_past():
    elsewhere, truth = trained_elsewhere("xor", 900)
    run = reopened(elsewhere)
    for step in (899, 451, 1, 898):
        run.seek(step)
        assert run.position.step == step
        assert_true(run, truth)


def test_a_file_whose_start_was_altered_does_not_pass_off_another_run_as_its_past():
    run = Timeline(load("xor"))
    run.advance(100)
    saved = run.saved()
    altered = Timeline(saved.replace(progress=saved.progress.replace(start=(run.start + 1).tolist())))
    for step in (50, 0):
        altered.seek(step)
        assert altered.score().cost == altered.history[altered.position.step].cost


def test_a_change_that_was_altered_not_to_fit_leaves_a_gap():
    run = Timeline(load("circle"))
    run.advance(10)
    run.edit(sample=SampleEdit(sample=0, part="targets", neuron=0, value=0.125))
    run.advance(10)
    run.edit(sample=SampleEdit(sample=0, part="targets", neuron=0, value=1))
    altered = Timeline(parse(dumps(run.saved()).replace('"value":0.125', '"value":7')))
    altered.seek(15)
    assert altered.position.step == 9
