"""Other runs beside the one on show: pinned ones, and those that were trained to race it.

A rival is only a record: what it was made of, its curves and its path.
"""

import base64
import math
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from pydantic import Base64Bytes, model_validator

from app.session import editing
from app.session.digests import digest
from app.session.traits import Traits, shape_of, traits_of
from bpengine import Experiment, Parameter, Timeline
from bpengine.analysis.remedies import mark
from bpengine.analysis.trouble import NO_BETTER
from bpengine.arrays import Matrix
from bpengine.data import Dataset
from bpengine.maths.optimisers import OPTIMISERS
from bpengine.runs.experiment import Measurement
from bpengine.runs.run import Goal
from bpengine.schema import Count, Model
from bpengine.step.set_up import Training
from bpengine.step.wiring import Wiring
from bpengine.work import SLICE_WORK, Work, part

Changes = dict[str, Any]

RACE_EPOCHS, RATES_TRIED = 100, 6
# A path holds so many numbers. With more parameters than this, it follows only the landscape's two.
PATH_NUMBERS, PATH_PARAMETERS = 8000, 300


class Rival(Model):
    slot: Count
    """It gives the colour, which stays when another rival goes."""
    traits: Traits
    raced: Changes | None
    """Its settings, if it was trained for a race. A pinned one has none."""
    origin: str
    """Of the run that it raced."""
    curves: Base64Bytes
    """float64, a row per point: epoch, cost, test cost, and the first layer's sizes of δ and of Δw."""
    followed: list[Count]
    path: Base64Bytes
    """float32, a row per point: epoch, and the parameters that are followed."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.curves) % (5 * 8) or len(self.path) % (4 + 4 * len(self.followed)):
            raise ValueError("A row is cut off.")
        return self

    @classmethod
    def of(
        cls,
        run: Timeline,
        slot: int,
        axes: Iterable[Parameter],
        raced: Changes | None = None,
        origin: str = "",
    ) -> Self:
        count = len(run.start)
        followed = [*range(count)] if count <= PATH_PARAMETERS else [*map(run.network.wiring.index, axes)]
        epochs, parameters = run.path(followed)
        # Most happens early on.
        room = PATH_NUMBERS // (1 + len(followed))
        rows = np.unique(np.geomspace(1, len(epochs), room).round().astype(int)) - 1
        path = np.column_stack([epochs, parameters])[rows if len(epochs) > room else slice(None)]
        points = [_row(point) for point in run.curves() if point.step <= run.position.step]
        return cls(
            slot=slot,
            traits=traits_of(run),
            raced=raced,
            origin=origin,
            curves=base64.b64encode(np.array(points, "<f8").tobytes()),
            followed=followed,
            path=base64.b64encode(path.clip(-1e30, 1e30).astype("<f4").tobytes()),
        )

    @property
    def points(self) -> Matrix:
        return np.frombuffer(self.curves, "<f8").reshape(-1, 5)

    def path_of(self, wiring: Wiring, parameters: Sequence[Parameter]) -> Matrix | None:
        """A row per point: the epoch and these. None for a network of another shape."""
        indices = [*map(wiring.index, parameters)]
        if self.traits["shape"] != shape_of(wiring) or not {*indices} <= {*self.followed}:
            return None
        path = np.frombuffer(self.path, "<f4").reshape(-1, 1 + len(self.followed))
        return path[:, [0, *(1 + self.followed.index(index) for index in indices)]].astype(float)


def origin_of(run: Timeline) -> str:
    """All that a race takes from the run, apart from its settings."""
    traits = traits_of(run)
    return digest(*(value for key, value in traits.items() if key not in (*Training.model_fields, "changed")))


def other_optimisers(run: Timeline) -> list[Changes]:
    """Gradient descent counts twice: with momentum and without."""
    every = [("sgd", 0.0), *((name, 0.9 * entry.has_momentum) for name, entry in OPTIMISERS.items())]
    name, momentum = run.training.optimizer, run.training.momentum
    own = name, 0.9 * (bool(momentum) if name == "sgd" else OPTIMISERS[name].has_momentum)
    return [{"optimizer": each[0], "momentum": each[1]} for each in every if each != own]


def racing(
    run: Timeline, runs: dict[int, Changes], epochs: int | None, axes: Sequence[Parameter]
) -> Work[list[Rival]]:
    """Trains one for each slot, from this run's start. Changes that do not fit are refused at once."""
    start, dataset, origin = editing.at_start(run), run.original_dataset, origin_of(run)
    experiments = {slot: _varied(start, changes) for slot, changes in runs.items()}
    total = epochs or run.training.epochs or math.ceil(run.epochs) or RACE_EPOCHS

    def work() -> Work[list[Rival]]:
        rivals: list[Rival] = []
        for slot, experiment in experiments.items():
            # A rate that suits one optimiser can be far too large for another.
            tries = RATES_TRIED if "optimizer" in runs[slot] and "learning_rate" not in runs[slot] else 1
            running = _at_a_fitting_rate(experiment, dataset, total, tries)
            runner = yield from part(running, len(rivals) / len(runs), 1 / len(runs))
            settings = runs[slot] | runner.training.model_dump(exclude={"epochs"})
            rivals.append(Rival.of(runner, slot, axes, settings, origin))
        return rivals

    return work()


def _at_a_fitting_rate(experiment: Experiment, dataset: Dataset, epochs: int, tries: int) -> Work[Timeline]:
    """With a third of the rate, again and again, while that ends no better than guessing."""
    training, best = experiment.training, list[Timeline]()
    for _ in range(tries):
        runner = Timeline(experiment.replace(training=training), dataset)
        goal = Goal(epochs, training.target_cost)
        # Early steps each add a point to the curves, and take much longer.
        while not runner.advance(min(runner.steps_in(SLICE_WORK), 1 + runner.last_step // 100), goal):
            yield runner.epochs / epochs
        if mark(runner).share < NO_BETTER:
            return runner
        best = [min([*best, runner], key=lambda each: each.score().cost)]
        training = training.replace(learning_rate=float(f"{training.learning_rate / 3:.2g}"))
    return best[0]


def _varied(start: Experiment, changes: Changes) -> Experiment:
    settings, network = {**changes}, start.network
    if "init" in settings:
        network = network.undrawn(init=settings.pop("init"))
    if "dropout" in settings:
        network = network.replace(dropout=[settings.pop("dropout")] * (len(network.layers) - 2))
    return start.replace(network=network, training=editing.configured(start.training, settings))


def _row(point: Measurement) -> list[float]:
    test_cost = math.nan if point.test_cost is None else point.test_cost
    return [point.epoch, point.cost, test_cost, point.delta_sizes[0], point.change_sizes[0]]
