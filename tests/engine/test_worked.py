"""The worked examples, whose answers were computed by complex-step differentiation."""

import json
from pathlib import Path

import numpy as np
import pytest

from bpengine import Run, load

WORKED = Path(__file__).parent / "worked"


@pytest.mark.parametrize("name", sorted(path.name.split(".")[0] for path in WORKED.glob("*.expected.json")))
def test_first_step(name):
    expected = json.loads((WORKED / f"{name}.expected.json").read_text())
    file = WORKED / f"{name}.json"
    run = Run(load(str(file) if file.exists() else name))
    trace = run.step()
    assert trace.cost == pytest.approx(expected["cost"], abs=1e-12, rel=0)
    for layer, numbers in zip(trace.layers, expected["layers"], strict=True):
        for key, value in numbers.items():
            np.testing.assert_allclose(getattr(layer, key), value, atol=1e-12, rtol=0, strict=True)
    for weights, numbers in zip(run.weights, expected["layers"], strict=True):
        np.testing.assert_allclose(weights, numbers["weights"], atol=1e-12, rtol=0)


def test_mazurs_cost_after_one_step():
    run = Run(load("mazur"))
    run.step()
    assert run.score().cost == pytest.approx(0.291027774, abs=1e-9)
