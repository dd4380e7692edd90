"""Backpropagation held against the definition of a slope: nudge a parameter, and see what the cost does."""

from dataclasses import dataclass

import numpy as np

from bpengine.analysis.probe import Probe, require_finite, spread
from bpengine.arrays import Matrix
from bpengine.errors import InputError
from bpengine.maths.activations import ACTIVATIONS
from bpengine.maths.costs import COSTS
from bpengine.runs.run import Run
from bpengine.step.wiring import Parameter
from bpengine.work import Work, paced

Batch = tuple[Matrix, Matrix]

EPSILON = 1e-5
# Multiplications for one check of all: enough for every parameter of 784-30-10 on a batch of 10.
BUDGET = 12_000_000_000


@dataclass(frozen=True)
class Check:
    """Costs are the next step's, with its dropout. Like the gradient, they leave the penalties out."""

    parameter: Parameter
    value: float
    epsilon: float
    cost_above: float
    cost_below: float
    measured: float
    backpropagated: float
    kink: bool
    """Whether a ReLU or an absolute cost bends between the two costs, so that the slopes need not agree."""

    @property
    def difference(self) -> float:
        return abs(self.measured - self.backpropagated)


@dataclass(frozen=True)
class CheckOfAll:
    worst: Check
    """The largest difference. It has a kink only if all of them have."""
    checked: int
    parameters: int
    """More than were checked, if checking all would take too long."""
    kinks: int


def check_gradient(
    run: Run, parameter: Parameter, epsilon: float = EPSILON, batch: Batch | None = None
) -> Check:
    """`batch` is inputs and targets to use in place of the next step's."""
    return _Checker(run, epsilon, batch).check(run.network.wiring.index(parameter))


@paced
def check_all(run: Run, epsilon: float = EPSILON, batch: Batch | None = None) -> Work[CheckOfAll]:
    checker, every = _Checker(run, epsilon, batch), np.flatnonzero(run.network.wiring.marks().exists)
    indices = every[spread(len(every), at_most=BUDGET // (2 * run.step_work + 20_000))].tolist()
    worst, kinks = checker.check(indices[0]), 0
    for done, index in enumerate(indices):
        yield done / len(indices)
        check = checker.check(index)
        worst = max(worst, check, key=lambda each: (not each.kink, each.difference))
        kinks += check.kink
    return CheckOfAll(worst, len(indices), len(every), kinks)


class _Checker(Probe):
    def __init__(self, run: Run, epsilon: float, batch: Batch | None) -> None:
        if not 1e-15 <= epsilon <= 10:
            raise InputError("ε must be between {least} and {most}.", least=1e-15, most=10)
        super().__init__(run, run.training.reduction)
        if batch is None:
            self.network = run.thinned.with_parameters(self.parameters)
        self.epsilon, self.batch = epsilon, batch or self.samples(run.batch)
        self.backpropagated = self.gradient(*self.batch)

    def check(self, index: int) -> Check:
        value = float(self.parameters[index])
        if value + self.epsilon == value:
            raise InputError("ε is too small to change a value of {value}.", value=value)
        (above, on_above), (below, on_below) = (
            self._at(index, value + nudge) for nudge in (self.epsilon, -self.epsilon)
        )
        self.parameters[index] = value
        measured, slope = (above - below) / (2 * self.epsilon), float(self.backpropagated[index])
        require_finite(measured - slope)
        place = self.network.wiring.parameter_at(index)
        return Check(place, value, self.epsilon, above, below, measured, slope, kink=on_above != on_below)

    def _at(self, index: int, value: float) -> tuple[float, list[bytes]]:
        """The cost, and on which side of each kink the batch lies."""
        self.parameters[index] = value
        layers = enumerate(self.network.activations, 1)
        kinks: list[tuple[int, Matrix | int]] = [
            (layer, 0) for layer, name in layers if ACTIVATIONS[name].has_kink
        ]
        kinks += [(-1, self.batch[1])] * COSTS[self.training.cost].has_kink
        responses = self.network.respond(self.batch[0]) if kinks else []
        return self.cost(*self.batch), [np.greater(responses[layer], at).tobytes() for layer, at in kinks]
