"""Compiled code does what its source says: as plain NumPy would, and also after the source is edited."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import bpengine
from bpengine.compiled import compiled
from bpengine.training import warm_up

PACKAGE = Path(bpengine.__file__).parent
needs_jit = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

TRAIN = """
import json
import numpy as np
from bpengine import Experiment, Run

x = np.random.default_rng(0).normal(size=(23, 3))
results = []
for output, cost in [("softmax", "cross_entropy"), ("sigmoid", "cross_entropy"), ("tanh", "squared")]:
    run = Run(Experiment.model_validate({
        "network": {"layers": [3, 19, 5, 6, 2], "activations": ["relu", "linear", "sigmoid", output]},
        "data": {"inputs": x.tolist(), "targets": np.eye(2)[(x[:, 0] > 0) * 1].tolist()},
        "training": {"cost": cost, "batch_size": 5, "momentum": 0.5, "l1": 0.001, "l2": 0.01},
    }))
    results.append([run.train(10).cost, *run.peek().parameters])
print(json.dumps(results))
"""
ASK = "from bpengine.training import is_compiled; print(int(is_compiled()))"
STEP = """
from bpengine import Run, load, training

training.warm_up()
print(Run(load("by-hand")).step().layers[0].delta[0].tolist())
"""


def python(code, folder, **variables):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | variables))


def test_plain_numpy_agrees():
    plain, tuned = (python(TRAIN, PACKAGE.parent, NUMBA_DISABLE_JIT=flag) for flag in "10")
    np.testing.assert_allclose(plain, tuned, rtol=0, atol=1e-12)


@needs_jit
def test_a_planted_bug_takes_effect(tmp_path):
    warm_up()
    shutil.copytree(PACKAGE, tmp_path / "bpengine")
    in_tree = {"NUMBA_CACHE_DIR": ""}
    assert python(STEP, tmp_path, **in_tree) == [0.0625, -0.1875]
    equations = tmp_path / "bpengine/equations.py"
    source = equations.read_text("utf-8")
    equations.write_text(
        source.replace("= after.w.T @ after.delta", "= np.dot(after.w, after.delta)"), "utf-8"
    )
    assert not python(ASK, tmp_path, **in_tree)
    assert python(STEP, tmp_path, **in_tree) == [0.15625, -0.09375]
    assert python(ASK, tmp_path, **in_tree)


def test_it_imports_with_nowhere_to_keep_a_cache(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "bpengine", ignore=shutil.ignore_patterns("__pycache__"))
    # A file in a folder's place stops even root.
    blocked = tmp_path / "bpengine/__pycache__"
    blocked.touch()
    variables = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert not python(ASK, tmp_path, NUMBA_DISABLE_JIT="0", **variables)


@compiled
def statements(a, b, column, out):
    """Some are fused, and the others must be left alone."""
    first, second, third = out[0], out[1], out[2]
    first[:] = np.tanh(a.T @ b - column) * 2
    second[:] = a / np.sum(a) + b.T
    second[:] = second - a @ b / b
    third[:], first[:] = -first, np.maximum(second, 0.5)


@needs_jit
def test_fusion_keeps_the_meaning_of_a_statement():
    a, b = np.random.default_rng(0).random((2, 5, 5))
    plain, fused = np.zeros((2, 3, 5, 5))
    statements(a, b, a[:, :1].copy(), plain)
    run = numba.njit(lambda *arrays: statements(*arrays))
    run(a, b, a[:, :1].copy(), fused)
    np.testing.assert_allclose(fused, plain, rtol=1e-13)
    with pytest.raises(ValueError, match="shapes"):
        run(a, b, np.zeros((4, 1)), fused)
