"""What a run's curves show of one step."""

import math
import sys

import numpy as np

from bpengine.arrays import Matrix
from bpengine.runs.experiment import Measurement
from bpengine.runs.run import Run
from bpengine.step.learning import errors_and_changes

SIZE_SAMPLES = 256


def measure(run: Run) -> Measurement:
    """δ is averaged over the training set, or an even part of it."""
    data, rows, rule = run.dataset, run.batch, (run.training, run.memory)
    inputs, targets, every = data.inputs[rows], data.targets[rows], math.ceil(len(data) / SIZE_SAMPLES)
    deltas, _ = errors_and_changes(run.network, data.inputs[::every], data.targets[::every], *rule)
    _, changes = errors_and_changes(run.thinned, inputs, targets, *rule)
    score = run.score()
    with np.errstate(all="ignore"):
        return Measurement(
            step=run.position.step,
            epoch=run.epochs,
            cost=score.cost,
            test_cost=score.test_cost,
            sample_cost=float(run.thinned.evaluate(inputs[:1], targets[:1], run.training.cost)[0][0]),
            delta_sizes=[_mean_length(delta) for delta in deltas],
            change_sizes=[_mean_length(change.reshape(-1, 1)) for change in changes],
        )


def _mean_length(columns: Matrix) -> float:
    """Just before a run diverges the squares overflow; the curve then shows the largest float."""
    length = float(np.add.reduce(np.sqrt(np.add.reduce(columns * columns)))) / columns.shape[1]
    return length if math.isfinite(length) else sys.float_info.max
