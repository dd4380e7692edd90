import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bpengine import InputError, Parameter, Run, Timeline, limits, load
from bpengine.data import SampleEdit
from bpengine.files import dumps, parse
from bpengine.timeline import CHECKPOINT_BYTES, CURVE_POINTS

WEIGHT = Parameter(1, 0, 1)


def state(run):
    numbers = (run.network.parameters, run.previous_change, run.dataset.inputs, run.dataset.targets)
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
