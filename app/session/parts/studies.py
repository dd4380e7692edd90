"""The results of looking into a run: gradient checks, true gradients, the landscape, trouble, sweeps."""

from app.session.parts.curves import RivalPath
from app.session.wire import Floats, Part
from bpengine.analysis.trouble import Cause
from bpengine.analysis.true_gradient import Arrow
from bpengine.runs.run import Stop
from bpengine.step.architecture import Place


class Checked(Part):
    """One parameter's check; with `checked` above 1, the worst of so many."""

    revision: int
    place: Place
    of_all: bool
    checked: int
    parameters: int
    epsilon: float
    cost_above: float
    cost_below: float
    measured: float
    backpropagated: float
    difference: float
    kink: bool


class Gradients(Part):
    revision: int
    true: Arrow
    pattern: Arrow
    batch: Arrow
    patterns: list[Arrow]
    batch_sizes: list[int]
    mean_angles: list[float | None]


class Landscape(Part):
    """`costs` has a row for each value of `seconds`."""

    revision: int
    first: Place
    second: Place
    firsts: Floats
    seconds: Floats
    costs: Floats
    lowest: list[float]
    has_minimum: bool
    epochs: float
    path_firsts: Floats
    path_seconds: Floats
    rivals: list[RivalPath]
    subset: int | None
    """How many samples the costs come from, if not from all."""


class Diagnosis(Part):
    """Why the run does not learn. `remedy` names the changes with which a trial did."""

    cause: Cause
    sentence: str
    neurons: list[Place]
    remedy: dict[str, int | float | str | list[int]] | None


class TrialResult(Part):
    seed: int
    learning_rate: float
    cost: float
    stopped: Stop
    reached_at: int | None


class SweepResult(Part):
    over_seeds: bool
    criterion: float
    epochs: int
    trials: list[TrialResult]
