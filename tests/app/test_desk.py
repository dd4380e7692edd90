"""No command loses work, and all that the desk shows is true of the run on it."""

import base64
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.server.live.room import Room
from bpengine import InputError, Timeline, load
from bpengine.runs import files
from tests.owners import WEIGHT, Owner

PLANE = {"inputs": [[-2.2, -2.2], [2.2, 2.2]], "targets": [[0], [1]], "reach": 3}


def remark(owner):
    said = owner["status"]["remark"]
    return said and (said["kind"], said["deed"], said["steps"])


def test_undo_says_what_training_went_with_the_edit_and_redo_brings_it_back():
    owner = Owner()
    owner.do("set_parameter", place=WEIGHT, value=3)
    owner.run.advance(1200)
    trained = owner.run.saved()
    owner.do("undo")
    assert (owner.run.weights[0][0, 0], remark(owner)) == (1.5, ("undone", "parameter", 1200))
    assert (owner["status"]["undo"], owner["status"]["redo"]) == (None, "parameter")
    owner.do("redo")
    assert (owner.run.saved(), remark(owner)) == (trained, ("redone", "parameter", 0))
    owner.do("move", by="phase")
    assert remark(owner) is None


def test_one_undo_too_many_says_that_it_left_the_example_and_can_be_taken_back():
    owner = Owner()
    owner.do("open", example="iris")
    owner.do("toggle", setting="shuffle")
    for _ in range(3):
        owner.do("undo")
        assert owner["status"]["redo"]
    assert (owner["setup"]["example"], remark(owner)) == ("xor", ("undone", "open", 0))
    owner.do("redo")
    owner.do("redo")
    assert (owner["setup"]["example"], owner.run.training.shuffle) == ("iris", False)


def test_an_edit_in_the_past_says_what_it_cut_off_and_undo_brings_that_back():
    owner = Owner()
    owner.run.advance(1003)
    owner.do("seek", step=3)
    owner.do("toggle", setting="shuffle")
    assert remark(owner) == ("cut_short", "settings", 1000)
    owner.do("undo")
    assert owner["curves"]["steps"][-1] == 1003


def test_a_draft_is_discarded_whole_and_nothing_else_with_it():
    owner = Owner()
    owner.do("set_parameter", place=WEIGHT, value=3, draft=1)
    for value in (3.1, 3.2):
        owner.do("set_parameter", place=WEIGHT, value=value, draft=2)
    for draft in (9, 2, 2):
        owner.do("discard", draft=draft)
    assert (owner.run.weights[0][0, 0], remark(owner), owner["status"]["redo"]) == (3, None, None)


@pytest.mark.parametrize(("steps", "restarted", "said"), [(0, (3, 7), None), (4, (1.5, 1), "left_behind")])
def test_restart_treats_typed_weights_and_inputs_alike(steps, restarted, said):
    owner = Owner()
    owner.run.advance(steps)
    owner.do("set_parameter", place=WEIGHT, value=3)
    owner.do("set_sample", part="inputs", neuron=0, value=7)
    owner.do("restart")
    assert (owner.run.weights[0][0, 0], owner.run.dataset.inputs[0, 0]) == restarted
    assert remark(owner) == (said and (said, "restart", 0))
    owner.do("undo")
    assert (owner.run.weights[0][0, 0], owner.run.dataset.inputs[0, 0]) == (3, 7)


def test_the_step_at_which_she_paused_is_the_end_of_the_chart():
    owner = Owner()
    owner.run.advance(5003)
    owner.do("seek", step=100)
    for each in (owner, owner.after_restart()):
        assert each["curves"]["steps"][-1] == 5003
        each.do("seek", step=5003)
        assert each["status"]["step"] == 5003


@pytest.mark.parametrize(
    "onwards", [{"type": "play"}, {"type": "move", "by": "epoch"}, {"type": "move", "by": "phase"}]
)
def test_a_gap_in_the_past_is_said_and_can_be_crossed(onwards):
    run = Timeline(load("xor"))
    run.advance(1003)
    saved = run.saved()
    by_hand = saved.replace(network=saved.network.replace(biases=[[0, 0], [0]]))
    owner = Owner(room=Room(Timeline(by_hand)))
    owner.do("move", by="sample", back=True)
    assert (owner["status"]["step"], owner["status"]["stopped"]) == (1000, "gap")
    owner.do("phase", phase=99)
    owner.do(**onwards)
    assert (owner["status"]["step"], owner["status"]["stopped"]) == (1003, "gap")
    assert owner.run.biases[1].tolist() == [0]


def test_playing_through_a_recalled_past_stops_at_the_goal_with_the_same_weights():
    owner = Owner("circle")
    owner.train(60)
    twin = owner.after_restart()
    twin.do("seek", step=33)
    twin.do("play")
    assert (twin["status"]["stopped"], twin.run.saved()) == ("epochs", owner.run.saved())


@pytest.mark.parametrize("over", ["seeds", "rates"])
def test_a_sweep_outlives_all_that_it_does_not_depend_on(over):
    owner = Owner()
    owner.do("sweep", over=over, trials=3, epochs=50)
    swept = owner["sweep"]
    assert swept["trials"]
    owner.train(10)
    owner.do("set_parameter", place=WEIGHT, value=3)
    owner.do("undo")
    owner.do("open_trial", index=1)
    assert owner["sweep"] == owner.after_restart()["sweep"] == swept
    owner.do("open", example="xor")
    assert owner["sweep"] is None
    owner.do("undo")
    assert owner["sweep"] == swept


@pytest.mark.parametrize(
    ("over", "command"),
    [
        ("rates", {"type": "restart", "seed": 1}),
        ("rates", {"type": "set_parameter", "place": WEIGHT, "value": 3}),
        ("rates", {"type": "configure", "changes": {"momentum": 0.5}}),
        ("seeds", {"type": "configure", "changes": {"learning_rate": 0.5}}),
        ("seeds", {"type": "set_sample", "part": "targets", "neuron": 0, "value": 0}),
        ("seeds", {"type": "adjust_init", "scale": 2}),
        ("seeds", {"type": "adjust_data", "toggle_feature": "x1*x2"}),
        ("seeds", {"type": "choose_data", "data": {"name": "and"}}),
    ],
)
def test_a_sweep_goes_with_what_it_was_made_of_and_comes_back_with_it(over, command):
    owner = Owner()
    owner.do("sweep", over=over, trials=3, epochs=50)
    swept = owner["sweep"]
    owner.begin("sweep", over=over, epochs=10**9)
    owner.do(**command)
    assert owner["sweep"] is None
    with pytest.raises(InputError, match="no such run"):
        owner.do("open_trial", index=0)
    owner.do("undo")
    assert owner["sweep"] == swept


def test_studies_of_one_step_do_not_outstay_it():
    owner = Owner()
    for study in ("check", "gradients", "landscape"):
        owner.do(study)
        assert owner[study]
    owner.do("set_parameter", place=WEIGHT, value=3)
    assert owner["check"] is None
    owner.do("cancel", job="landscape")
    assert owner["landscape"] is None
    owner.do("look", changes={"panel": "gradients"})
    assert owner["gradients"] is None


def test_the_gradient_check_is_of_the_sample_that_is_being_tried():
    owner = Owner()
    owner.do("try_sample", sample=1)
    owner.do("check", place=WEIGHT)
    on_show = owner.run.trace_on(np.array([[1.0, 1.0]]), np.array([[0.0]])).gradient[0]
    assert owner["check"]["measured"] == pytest.approx(on_show)


def test_the_epochs_to_solve_symmetry_stay_when_training_goes_on():
    owner = Owner("symmetry")
    owner.do("pace", pace="max")
    owner.do("play")
    solved = owner["status"]["epochs"]
    assert (owner["status"]["stopped"], owner["prediction"]["measured"]) == ("target_cost", solved)
    owner.do("keep_training")
    assert owner["status"]["epochs"] == 1425 > solved == owner["prediction"]["measured"]


@pytest.mark.parametrize(
    ("example", "command", "altered"),
    [
        ("mazur", {"type": "configure", "changes": {"epochs": 5}}, False),
        ("mazur", {"type": "restart"}, False),
        ("symmetry", {"type": "restart", "next_seed": True}, False),
        ("mazur", {"type": "restart", "next_seed": True}, True),
        ("mazur", {"type": "toggle", "setting": "train_biases"}, True),
        ("mazur", {"type": "set_parameter", "place": WEIGHT, "value": 3}, True),
        ("mazur", {"type": "set_sample", "part": "inputs", "neuron": 0, "value": 3}, True),
    ],
)
def test_an_example_is_known_to_be_altered(example, command, altered):
    owner = Owner(example)
    owner.run.advance(2)
    owner.do(**command)
    assert owner["status"]["altered"] == altered
    owner.do("undo")
    assert not owner["status"]["altered"]


@pytest.mark.parametrize("name", files.EXAMPLES)
def test_no_example_opens_altered(name):
    assert not Owner(name).after_restart()["status"]["altered"]


def test_keep_training_trains_after_a_digit_was_drawn():
    owner = Owner("vanishing")
    owner.train(1)
    owner.do("try_picture", picture=base64.b64encode(np.eye(84, dtype=np.uint8) * 255).decode())
    owner.begin("keep_training")
    owner.room.work()
    assert (owner["status"]["pace"], owner["status"]["playing"]) == ("max", True)
    assert owner.run.epochs > 1


@pytest.mark.parametrize("example", ["xor", "mazur", "symmetry", "mnist"])
def test_new_data_leaves_the_examples_settings_and_keeps_the_users(example):
    owner = Owner(example)
    owner.do("add_layer")
    owner.do("configure", changes={"l2": 0.001})
    owner.do("choose_data", data={"name": "circle"})
    expected = {"learning_rate": 0.5, "batch_size": 10, "l2": 0.001}
    assert owner.run.training.model_dump(exclude_defaults=True) == expected
    assert remark(owner) == ("new_settings", "data", 0)
    owner.do("choose_data", data={"name": "sine"})
    assert (owner.run.training.learning_rate, owner.run.training.l2) == (0.03, 0.001)


def test_adjusting_data_keeps_the_settings_and_every_earlier_adjustment():
    owner = Owner("spiral")
    settings = owner.run.training
    for change in ({"noise": 0.2}, {"size": 50}, *[{"next_seed": True}] * 2):
        owner.do("adjust_data", **change)
    for feature in ("x1*x2", "x1^2", "sin(x1)", "x1^2"):
        owner.do("adjust_data", toggle_feature=feature)
    adjusted = {"name": "spiral", "size": 50, "noise": 0.2, "seed": 2, "features": ["x1*x2", "sin(x1)"]}
    assert owner.run.experiment.data.model_dump(exclude_defaults=True) == adjusted
    assert (owner.run.training, remark(owner)) == (settings, None)


def test_layers_change_by_what_was_clicked():
    owner = Owner("iris")
    for command, layers, activations in [
        ({"type": "change_layer", "layer": 1, "by": 1}, [4, 5, 3], "tanh softmax"),
        ({"type": "add_layer"}, [4, 5, 5, 3], "tanh tanh softmax"),
        ({"type": "change_layer", "activation": "relu"}, [4, 5, 5, 3], "relu relu softmax"),
        ({"type": "change_layer", "layer": 2, "size": 1}, [4, 5, 1, 3], "relu relu softmax"),
        ({"type": "change_layer", "layer": 2, "by": -1}, [4, 5, 3], "relu softmax"),
        ({"type": "change_layer", "layer": 1, "size": 0}, [4, 3], "softmax"),
        ({"type": "change_layer", "layer": 1, "size": 0}, [4, 3], "softmax"),
        ({"type": "add_layer", "layer": 1}, [4, 2, 3], "sigmoid softmax"),
        ({"type": "change_layer", "layer": 2, "activation": "linear"}, [4, 2, 3], "sigmoid linear"),
    ]:
        owner.do(**command)
        assert (owner["setup"]["layers"], owner["setup"]["activations"]) == (layers, activations.split())
    with pytest.raises(InputError, match="no such layer"):
        owner.do("change_layer", layer=3, by=1)


def test_the_plane_holds_still_whichever_points_are_erased():
    owner = Owner()
    with pytest.raises(InputError, match="cannot be clicked"):
        owner.do("add_point", x=0, y=0, answer=0)
    owner.do("choose_data", data=PLANE)
    owner.do("add_point", x=0.5, y=0.25, answer=2)
    owner.do("erase_point", x=-2, y=-2)
    owner.do("erase_point", x=3, y=3)
    with pytest.raises(InputError, match="last point"):
        owner.do("erase_point", x=0, y=0)
    twin = owner.after_restart()
    assert (twin["points"]["x_range"], twin["points"]["y_range"]) == ([-3, 3], [-3, 3])
    assert (twin.run.dataset.inputs.tolist(), twin.run.dataset.targets.tolist()) == (
        [[0.5, 0.25]],
        [[0, 0, 1]],
    )
    assert twin["setup"]["drawn"]


@pytest.mark.parametrize("type", ["configure", "look"])
def test_a_key_called_self_is_refused_like_any_other(type):
    with pytest.raises(InputError, match="self: there is no such key"):
        Owner().do(type, changes={"self": 1})


CHANGES = [
    *({"type": "change_layer", "layer": layer, "by": by} for layer in (None, 1, 3) for by in (-1, 1)),
    *({"type": "change_layer", "layer": 2, "activation": name} for name in ("softmax", "relu")),
    *({"type": "choose_data", "data": data} for data in (PLANE, {"name": "sine"}, {"name": "blobs"})),
    {"type": "add_layer", "layer": 9},
    {"type": "adjust_init", "scale": 0},
    {"type": "adjust_init", "scale": -1},
    {"type": "adjust_data", "size": 20, "next_seed": True},
    {"type": "adjust_data", "toggle_feature": "x1^2"},
    {"type": "add_point", "x": 3, "y": -3, "answer": 2},
    {"type": "erase_point", "x": 3, "y": -3},
    {"type": "set_sample", "part": "targets", "neuron": 0, "value": 0.5},
    {"type": "set_parameter", "place": WEIGHT, "value": 3},
    {"type": "toggle", "setting": "shuffle"},
    {"type": "restart", "next_seed": True},
]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 9)), min_size=5, max_size=12))
def test_undo_passes_every_run_that_there_was_and_redo_ends_at_the_last(story):
    owner, before = Owner(), []
    for command, steps in story:
        owner.do("seek", step=max(0, owner.run.position.step - 2))
        owner.run.advance(steps)
        saved = owner.run.saved()
        with suppress(InputError):
            owner.do(**command)
            before.append(saved)
    last = owner.run.saved()
    assert owner.after_restart().run.saved() == last
    for saved in reversed(before):
        owner.do("undo")
        assert owner.run.saved() == saved
    for _ in before:
        owner.do("redo")
    assert owner.run.saved() == last
