"""Edges are removed, frozen and drawn on a desk, beside all else that it does."""

import numpy as np
import pytest

from app.classroom.following import for_followers
from app.teaching.mistakes import candidates, distinguishable, faulty
from app.teaching.questions import Value
from bpengine import InputError, Run, load
from tests.app.test_masking import holds
from tests.networks import TANGLED
from tests.owners import WEIGHT, Owner

SKIP = {"layer": 2, "neuron": 0, "source": 3}


def test_a_drawn_edge_changes_no_answer_learns_and_is_kept():
    owner = Owner()
    owner.train(50)
    inputs = owner.run.dataset.inputs
    trained, answers = owner.run.saved(), owner.run.network.predict(inputs)
    owner.do("wire", place=SKIP, state="learning")
    owner.do("wire", place=SKIP, state="learning")
    np.testing.assert_array_equal(owner.run.network.predict(inputs), answers)
    assert [(skip.origin, skip.to) for skip in owner.run.saved().network.skips] == [((0, 1), (2, 0))]
    owner.run.advance(8)
    assert owner.run.network.skips[0] != 0
    owner.do("wire", place=WEIGHT, state="absent")
    owner.do("wire", place=SKIP, state="frozen")
    owner.run.advance(8)
    twin = owner.after_restart()
    assert twin.run.saved() == owner.run.saved()
    twin.do("seek", step=0)
    np.testing.assert_array_equal(twin.run.network.parameters, owner.run.start)
    for _ in range(4):
        owner.do("undo")
    assert owner.run.saved() == trained


def test_the_wiring_outlasts_new_weights_and_other_layers_until_she_goes_back_to_plain_ones():
    owner = Owner("xor-skip")
    owner.do("rewire", change="biases")
    owner.do("wire", place=WEIGHT, state="frozen")
    wiring = owner.run.network.wiring
    owner.do("restart", next_seed=True)
    owner.do("change_layer", activation="tanh")
    assert owner.run.network.wiring == wiring
    owner.do("change_layer", layer=1, by=1)
    assert owner["setup"]["wiring"]["skips"] == [[2, 0, 2], [2, 0, 3]]
    owner.do("rewire", change="plain")
    assert [owner["setup"]["wiring"][key] for key in ("skips", "frozen", "has_biases")] == [[], [], False]
    owner.do("rewire", change="biases")
    assert owner["setup"]["wiring"]["absent"] == []


def test_a_selection_and_a_sweep_go_with_the_wiring_that_they_were_of():
    owner = Owner()
    owner.do("look", changes={"selection": WEIGHT, "chart": "weight"})
    owner.do("sweep", over="seeds", trials=2, epochs=2)
    assert owner["sweep"]
    owner.do("wire", place=WEIGHT, state="absent")
    assert [owner["looking"]["view"]["selection"], owner["sweep"], owner["weight_curve"]] == [None] * 3
    with pytest.raises(InputError, match="no such weight"):
        owner.do("set_parameter", place=WEIGHT, value=1)


def test_names_leave_the_run_as_it_is():
    owner = Owner()
    owner.train(5)
    owner.do("toggle_names")
    owner.do("name_neuron", layer=2, neuron=0, name=" <out> ")
    twin = owner.after_restart()
    assert twin["setup"]["wiring"]["names"] == [["1", "2"], ["3", "4"], ["<out>"]]
    assert (twin["status"]["step"], twin["setup"]["example"]) == (20, "xor")
    owner.do("undo")
    assert owner["setup"]["wiring"]["names"][2] == ["5"]
    owner.do("toggle_names")
    assert owner["setup"]["wiring"]["names"] == []


@pytest.mark.parametrize("place", [SKIP | {"source": 4}, SKIP | {"layer": 3}, {"layer": 0, "neuron": 0}])
def test_an_edge_needs_two_neurons(place):
    with pytest.raises(InputError, match="no such neuron"):
        Owner().do("wire", place=place, state="learning")


def test_a_phone_gets_nothing_of_a_skip_edge_that_is_asked_for():
    owner = Owner("xor-skip")
    owner.do("configure", changes={"learning_rate": 0.7})
    secrets = [owner.run.peek().skips[name][0] for name in ("gradient", "change", "updated")]
    owner.do("start_class", notation="layers")

    def sent():
        owner.room.work()
        frame = b"".join(for_followers(owner.room.board.parts).values())
        return [holds(frame, number) for number in secrets]

    # The first input is 1, so the gradient is a δ, which is known from its own phase on.
    assert sent() == [False] * 3
    owner.do("ask", value={"kind": "weight", "layer": 2, "neuron": 0, "source": 0, "back": 2})
    assert sent()[1:] == [False] * 2
    assert owner["looking"]["view"]["selection"]["source"] == 1
    owner.do("reveal")
    assert sent()[1]


def test_what_is_absent_or_frozen_cannot_be_asked_for():
    owner = Owner()
    owner.do("wire", place=WEIGHT, state="frozen")
    owner.do("rewire", change="biases")
    for value, reason in (({"kind": "weight"}, "frozen"), ({"kind": "bias"}, "no such value")):
        with pytest.raises(InputError, match=reason):
            owner.do("ask", value={"layer": 1, "neuron": 0, **value})


def test_forgetting_a_skip_edge_is_known_as_taking_only_one_path():
    trace = Run(load(TANGLED)).peek()
    _, second, _ = trace.layers
    without_skip = second.delta[0] @ second.weights_before[:, 0] * trace.layers[0].slope[0, 0]
    found = candidates(trace, Value(kind="delta", layer=1, neuron=0))
    assert pytest.approx(without_skip) in [number for mistake, number in found if mistake == "one_path"]
    for mistake in distinguishable(trace):
        wrong = faulty(trace, mistake)
        assert not wrong.flat("change")[trace.wiring.marks().learns == 0].any()
