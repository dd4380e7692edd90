"""Each layer's activations and errors, counted into bins."""

from app.session.wire import Floats, Part
from bpengine import Run
from bpengine.analysis.histograms import histograms


class Histogram(Part):
    low: float
    high: float
    counts: list[Floats]
    zeros: list[float]
    typical: list[float]


class Histograms(Part):
    samples: int
    activations: Histogram
    errors: Histogram


def describe_histograms(run: Run) -> Histograms:
    found = histograms(run)
    activations, errors = (Histogram(**vars(each)) for each in (found.activations, found.errors))
    return Histograms(samples=found.samples, activations=activations, errors=errors)
