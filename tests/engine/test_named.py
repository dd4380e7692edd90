import csv
from typing import get_args

import numpy as np
import pytest

from bpengine import InputError, Run, load
from bpengine.data import NamedData
from bpengine.data.encoding import FEATURES
from bpengine.data.named import DATA_SETS, SHIPPED, DataName

PLANES = ["circle", "quadrants", "blobs", "moons", "spiral"]


def data(**keys):
    return load({"network": {"layers": [1, 1], "activations": ["linear"]}, "data": keys}).data


def whole(dataset):
    return np.vstack([dataset.inputs, dataset.test_inputs]), np.vstack(
        [dataset.targets, dataset.test_targets]
    )


def test_every_name_has_its_settings():
    assert tuple(DATA_SETS) == get_args(DataName)


@pytest.mark.parametrize("name", DATA_SETS)
def test_the_published_bounds_are_the_enforced_ones(name):
    for key in ("size", "noise", "test_share"):
        if not (setting := getattr(DATA_SETS[name], key)):
            with pytest.raises(InputError, match=f"data.{key} does not apply"):
                data(name=name, **{key: 0})
            continue
        for value in (setting.least, setting.most):
            built = data(name=name, **{key: value}).build()
            assert built.inputs.shape == (len(built.targets), len(built.encoding.input_names))
            assert built.targets.shape[1] == len(built.encoding.output_names)
        for value in (setting.least - 1, setting.most + 1):
            with pytest.raises(InputError, match=f"data.{key} must be between"):
                data(name=name, **{key: value})
        spelt_out = data(name=name, **{key: setting.default}).build()
        assert np.array_equal(spelt_out.inputs, data(name=name).build().inputs)


@pytest.mark.parametrize("name", DATA_SETS)
def test_features_follow_the_two_inputs_or_are_refused(name):
    if not DATA_SETS[name].features:
        with pytest.raises(InputError, match=r"data\.features does not apply"):
            data(name=name, features=["x1^2"])
        return
    x1, x2, *features = data(name=name, features=list(FEATURES)).build().inputs.T
    np.testing.assert_allclose(features, [x1 * x1, x2 * x2, x1 * x2, np.sin(x1), np.sin(x2)])


@pytest.mark.parametrize(
    ("name", "count", "rule"),
    [
        ("and", 4, all),
        ("or", 4, any),
        ("xor", 4, lambda bits: bits[0] != bits[1]),
        ("parity", 8, lambda bits: bits.count(1) in (1, 3)),
        ("symmetry", 64, lambda bits: bits == bits[::-1]),
    ],
)
def test_truth_tables(name, count, rule):
    built = NamedData(name=name).build()
    assert (len(np.unique(built.inputs, axis=0)), len(built.test_inputs), built.task) == (count, 0, "bits")
    assert built.targets.tolist() == [[rule(bits)] for bits in built.inputs.tolist()]


def test_the_encoder_answers_with_its_input():
    built = NamedData(name="encoder", size=12).build()
    assert built.inputs.tolist() == built.targets.tolist() == np.eye(12).tolist()


def test_shapes_without_noise_follow_their_formulas():
    x, y = whole(NamedData(name="circle", noise=0).build())
    assert np.array_equal(np.hypot(*x.T) < 1.7, y[:, 0])
    x, y = whole(NamedData(name="quadrants", noise=0).build())
    assert np.array_equal(x.prod(axis=1) > 0, y[:, 0])
    x, y = whole(NamedData(name="sine", noise=0).build())
    np.testing.assert_allclose(y, np.sin(2 * x))
    x, y = whole(NamedData(name="sine", noise=0.5, size=2000).build())
    assert (y - np.sin(2 * x)).std() == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize("name", [*PLANES[:-1], "surface"])
def test_a_plain_network_learns_it(name):
    outputs = 3 if name == "blobs" else 1
    last = "linear" if name == "surface" else "sigmoid"
    network = {"layers": [2, 8, outputs], "activations": ["tanh", last]}
    result = Run(load({"network": network, "data": {"name": name}, "training": {"batch_size": 10}})).train(
        500
    )
    assert result.test_cost < 0.02


@pytest.mark.parametrize("name", [*PLANES, "iris", "penguins"])
def test_the_data_has_a_seed_of_its_own(name):
    first, again, other = (NamedData(name=name, seed=seed).build() for seed in (1, 1, 2))
    assert np.array_equal(first.test_inputs, again.test_inputs)
    assert not np.array_equal(first.test_inputs, other.test_inputs)


def test_new_weights_meet_the_same_data():
    assert np.array_equal(*(Run(load("circle").redrawn(seed)).dataset.inputs for seed in (1, 2)))


def test_iris_is_the_table_scaled_on_its_training_part():
    built = NamedData(name="iris").build()
    assert (len(built), len(built.test_inputs)) == (120, 30)
    np.testing.assert_allclose(built.inputs.mean(axis=0), 0, atol=1e-12)
    x, y = whole(built)
    measured = x * [c.scale for c in built.encoding.inputs] + [c.mean for c in built.encoding.inputs]
    rows = [
        [f"{v:.1f}" for v in row] + name for row, name in zip(measured, built.encoding.decode(y), strict=True)
    ]
    assert sorted(rows) == sorted(list(csv.reader((SHIPPED / "iris.csv").read_text().splitlines()))[1:])


def test_penguins_leave_out_the_two_that_were_not_measured():
    built = NamedData(name="penguins").build()
    assert (len(built) + len(built.test_inputs), built.rows_with_gaps) == (342, 2)


def test_the_mnist_subset_is_small_and_shared():
    built, fewer = NamedData(name="mnist").build(), NamedData(name="mnist", size=100).build()
    assert (built.inputs.shape, built.test_targets.shape, built.image_side) == ((10_000, 784), (2000, 10), 28)
    assert (built.inputs.min(), built.inputs.max(), len(fewer)) == (0, 1, 100)
    assert np.shares_memory(built.inputs, fewer.inputs)
    assert sum(path.stat().st_size for path in (SHIPPED / "mnist").iterdir()) <= 2_000_000
