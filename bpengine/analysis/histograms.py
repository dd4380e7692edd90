"""How each layer's activations and errors are spread: whether a signal lives through the layers."""

from dataclasses import dataclass

import numpy as np

from bpengine.analysis.probe import spread
from bpengine.arrays import Indices, Matrix
from bpengine.maths.activations import ACTIVATIONS
from bpengine.runs.run import Run
from bpengine.work import SLICE_WORK

BINS = 24
SAMPLES = 256
# Errors are shown over so many powers of ten at most. The lowest bin also counts the few that are smaller.
DECADES = 12


@dataclass(frozen=True, eq=False)
class Histogram:
    """A row of equal bins from `low` to `high` for each layer after the input."""

    low: float
    high: float
    counts: list[Indices]
    zeros: list[float]
    """The share that is exactly 0, as behind a ReLU that is off. Those are in no bin."""
    typical: list[float]
    """The root of the mean square."""


@dataclass(frozen=True, eq=False)
class Histograms:
    """Over the whole network's neurons, and so many training samples."""

    samples: int
    activations: Histogram
    errors: Histogram
    """Its bins are of log₁₀ |δ|."""


@np.errstate(all="ignore")
def histograms(run: Run) -> Histograms:
    data = run.dataset
    rows = spread(len(data), min(SAMPLES, max(16, SLICE_WORK // len(run.start))))
    layers = run.trace_on(data.inputs[rows], data.targets[rows]).layers
    outputs, errors = (
        [np.nan_to_num(each.a) for each in layers],
        [np.nan_to_num(each.delta) for each in layers],
    )
    on = [a[a != 0] for a in outputs]
    bounds = [end for layer in layers for end in ACTIVATIONS[layer.activation].reach if np.isfinite(end)]
    low, high = _span([*on, np.array(bounds)])
    powers = [np.log10(np.abs(delta[delta != 0])) for delta in errors]
    least = np.floor(_span([np.percentile(each, [2]) for each in powers if len(each)] or powers)[0])
    most = max(least + 1, np.ceil(_span(powers)[1]))
    return Histograms(
        len(rows),
        _counted(outputs, on, low, high),
        _counted(errors, powers, max(least, most - DECADES), most),
    )


def _span(arrays: list[Matrix]) -> tuple[float, float]:
    every = np.concatenate(arrays).clip(-1e300, 1e300)
    low, high = (float(every.min()), float(every.max())) if len(every) else (0.0, 0.0)
    room = max(1.0, abs(low)) * (high - low <= 1e-9 * abs(low))
    return low - room, high + room


def _counted(values: list[Matrix], binned: list[Matrix], low: float, high: float) -> Histogram:
    return Histogram(
        float(low),
        float(high),
        counts=[np.histogram(each.clip(low, high), BINS, (low, high))[0] for each in binned],
        zeros=[float(np.mean(each == 0)) for each in values],
        typical=[float(np.hypot.reduce(each.ravel() / np.sqrt(each.size), initial=0)) for each in values],
    )
