"""Runs beside the one on show: each is a real run, named by what differs, and none is lost."""

import numpy as np
import pytest
from pydantic import TypeAdapter

from app.session.lessons.model import Script
from app.session.lessons.screens import Snapshot
from bpengine import InputError, Run, load
from tests.owners import Owner

AXES = [{"layer": 1, "neuron": 0, "source": source} for source in (0, 1)]


def names(owner):
    rivals = owner["rivals"]
    return rivals and [rivals["differences"], *(run["differences"] for run in rivals["runs"])]


def test_each_optimiser_of_a_race_is_the_run_that_the_library_makes():
    owner, valley = Owner("valley"), load("valley")
    owner.do("race")
    owner.do("landscape")
    assert names(owner) == [
        {"optimizer": "sgd"},
        {"optimizer": "momentum"},
        {"optimizer": "nesterov", "learning_rate": 0.11},
        *({"optimizer": name} for name in ("adagrad", "rmsprop", "adam")),
    ]
    settings = [
        {"momentum": 0.9},
        {"optimizer": "nesterov", "momentum": 0.9, "learning_rate": 0.11},
        *({"optimizer": name} for name in ("adagrad", "rmsprop", "adam")),
    ]
    for changes, curves, path in zip(
        settings, owner["rivals"]["runs"], owner["landscape"]["rivals"], strict=True
    ):
        run = Run(valley.replace(training=valley.training.replace(**changes)))
        assert curves["cost"][17] == run.train(17).cost
        assert [values[17] for values in path["values"]] == pytest.approx(run.weights[0][0], rel=1e-6)
        assert curves["epochs"][-1] == path["epochs"][-1] == 100


def test_the_minimum_of_the_valley_is_that_of_least_squares():
    owner = Owner("valley")
    owner.do("landscape")
    best, (residue,), *_ = np.linalg.lstsq(owner.run.dataset.inputs, owner.run.dataset.targets)
    assert owner["landscape"]["has_minimum"]
    assert owner["landscape"]["lowest"] == pytest.approx([*best.ravel(), residue / 12], rel=1e-5)


def test_ground_that_falls_on_has_no_minimum():
    owner = Owner("saturation")
    owner.do("landscape")
    assert not owner["landscape"]["has_minimum"]


def test_a_click_starts_the_whole_race_elsewhere_and_undo_brings_the_run_back():
    owner = Owner("valley")
    owner.train(30)
    trained = owner.run
    owner.do("race", runs=[{"optimizer": "adam"}])
    for values in ([4, -1], [0.5, 0.25]):
        owner.do("start_at", axes=AXES, values=values)
        owner.do("landscape", first=AXES[0], second=AXES[1])
        assert owner.run.weights[0].tolist() == [values]
        assert [each[0] for each in owner["landscape"]["rivals"][0]["values"]] == values
        assert names(owner) == [{"optimizer": "sgd"}, {"optimizer": "adam"}]
    owner.do("undo")
    owner.do("undo")
    assert owner.run is trained
    assert names(owner) == [{"optimizer": "sgd"}, {"optimizer": "adam"}]
    owner.do("unpin")
    owner.do("pin")
    owner.do("start_at", axes=AXES, values=[1, 1])
    assert names(owner) == [{"start": 2}, {"start": 1}]


def test_a_second_click_overtakes_the_first_and_the_rivals_keep_their_settings():
    owner = Owner("valley")
    owner.do("race")
    owner.do("configure", changes={"optimizer": "adam", "learning_rate": 0.05})
    owner.begin("start_at", axes=AXES, values=[3, 3])
    owner.do("start_at", axes=AXES, values=[1, -1])
    owner.do("landscape")
    assert {(path["values"][0][0], path["values"][1][0]) for path in owner["landscape"]["rivals"]} == {
        (1, -1)
    }
    assert [name["learning_rate"] for name in names(owner)[1:]] == [0.33, 0.11, 0.33, 0.33, 0.33]


def test_a_run_that_flew_off_is_shown_no_false_minimum():
    owner = Owner("valley")
    owner.do("configure", changes={"learning_rate": 0.6})
    for epochs in (10, 30, 100):
        owner.train(epochs)
        owner.do("landscape")
        assert not owner["landscape"]["has_minimum"] or owner["landscape"]["lowest"][2] == pytest.approx(
            0.000592, abs=1e-6
        )


@pytest.mark.parametrize(
    ("command", "fields", "own", "pinned"),
    [
        ("look", {"changes": {}}, {}, {}),
        ("restart", {"seed": 4}, {"seed": "4"}, {"seed": "0"}),
        ("change_layer", {"dropout": 0.5}, {"dropout": [0.5]}, {"dropout": []}),
        ("change_layer", {"layer": 1, "by": 1}, {"layers": "2-5-3-1"}, {"layers": "2-4-3-1"}),
        ("adjust_init", {"kind": "he"}, {"init": "he"}, {"init": "scaled"}),
        ("adjust_data", {"noise": 0.5}, {}, {"samples": True}),
        ("configure", {"changes": {"l2": 0.1}}, {"l2": 0.1, "changed": True}, {"l2": 0, "changed": False}),
    ],
)
def test_a_run_is_named_by_what_differs(command, fields, own, pinned):
    owner = Owner("circle")
    owner.train(3)
    owner.do("pin")
    owner.do(command, **fields)
    assert names(owner) == names(owner.after_restart()) == [own, pinned]


def test_six_runs_are_the_most_and_a_refusal_loses_none():
    owner = Owner()
    for seed in range(1, 6):
        owner.do("pin")
        owner.do("restart", seed=seed)
    for command, reason in (("pin", "Up to 6 runs"), ("race", "needs 6 of the 6 places")):
        with pytest.raises(InputError, match=reason):
            owner.do(command)
    owner.do("unpin", slot=1)
    with pytest.raises(InputError, match="learning_rate"):
        owner.do("race", runs=[{"learning_rate": -1}])
    owner.do("pin")
    assert [(run["slot"], run["differences"]["seed"]) for run in owner["rivals"]["runs"]] == [
        (0, "0"), (2, "2"), (3, "3"), (4, "4"), (1, "5"),
    ]  # fmt: skip


def test_a_pinned_run_waits_for_its_data_and_a_race_ends_with_its_experiment():
    owner = Owner("xor")
    owner.do("pin")
    owner.do("race", runs=[{"momentum": 0.5}], epochs=2)
    owner.do("open", example="iris")
    assert names(owner) is None
    owner.do("open", example="xor")
    owner.do("add_layer")
    assert len(names(owner)) == 2
    owner.do("landscape")
    assert owner["landscape"]["rivals"] == []


def test_a_slide_keeps_a_race_and_the_panel():
    owner = Owner("valley")
    owner.do("race", epochs=20)
    owner.do("configure", changes={"learning_rate": 0.05})
    owner.do("look", changes={"panel": "prediction"})
    other = Owner("iris")
    for command in TypeAdapter(Script).validate_python(Snapshot.of(owner.room.desk, "layers").commands()):
        other.do(**command.model_dump(exclude_unset=True))
    assert other.room.desk.comparison.shown == owner.room.desk.comparison.shown != []
    assert other["looking"]["view"]["panel"] == "prediction"
    owner.do("restart", seed=1)
    assert "race" not in [command["type"] for command in Snapshot.of(owner.room.desk, "layers").commands()]


def test_dropout_stays_with_its_layer_and_a_tried_sample_has_none():
    owner = Owner("circle")
    owner.do("change_layer", layer=2, dropout=0.25)
    owner.do("add_layer", layer=1)
    owner.do("rewire", change="plain")
    assert owner.after_restart()["setup"]["dropout"] == [0, 0, 0.25]
    assert "mask" in str(owner["workings"])
    owner.do("try_sample", sample=3)
    assert [layer["mask"] for layer in owner["step"]["layers"]] == [None] * 4
    assert "mask" not in str(owner["workings"])
    owner.do("open", example="xor")
    owner.do("change_layer", dropout=0.5)
    with pytest.raises(InputError, match="without dropout"):
        owner.do("practise", notation="layers")
