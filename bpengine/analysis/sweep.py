"""One experiment many times over, with other seeds or learning rates: how many get there, and how fast."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from bpengine import limits
from bpengine.arrays import Matrix, Vector
from bpengine.data import Dataset
from bpengine.errors import InputError
from bpengine.maths.costs import COSTS
from bpengine.runs.experiment import Experiment
from bpengine.runs.run import CHUNK_WORK, Goal, Result, Run
from bpengine.work import SLICE_WORK, Work, finish, paced, part

# Without a target cost, a trial gets there when only this share is left of the cost of guessing.
SHARE_OF_GUESSING = 0.1
LOW_ENOUGH = 0.001

Mapper: TypeAlias = Callable[[Callable[[Experiment], Any], Iterable[Experiment]], Iterator[Any]]


@dataclass(frozen=True)
class Trial:
    seed: int
    learning_rate: float
    result: Result
    reached_at: int | None
    """The first epoch that ended with the mean cost at the sweep's criterion, or below."""
    experiment: Experiment
    """This trial at its start."""


@dataclass(frozen=True)
class Sweep:
    criterion: float
    """The mean cost that counts as getting there."""
    epochs: int
    trials: list[Trial]


@paced
def run_seeds(
    experiment: Experiment,
    seeds: int | Sequence[int],
    epochs: int | None = None,
    dataset: Dataset | None = None,
    inspect: Callable[[Run], None] | None = None,
    apart: Mapper | None = None,
) -> Work[Sweep]:
    """Newly drawn weights for each seed; a number means 0 up to it. `inspect` sees each run at its end.

    `dataset` is the data without its edits: a run's `original_dataset`. `apart` is a thread pool's `map`, to
    train several at once. The results are the same.
    """
    seeds = range(seeds) if isinstance(seeds, int) else seeds
    _check_count(seeds)
    blank = experiment.redrawn(0)
    return _sweep([blank.replace(seed=seed) for seed in seeds], epochs, dataset, inspect, apart)


@paced
def run_rates(
    experiment: Experiment, rates: Sequence[float], epochs: int | None = None, dataset: Dataset | None = None
) -> Work[Sweep]:
    """The same start for each learning rate. A saved run starts where it once did."""
    _check_count(rates)
    if experiment.progress:
        run = Run(experiment, dataset)
        experiment = run.set_up(run.start)
    rules = [experiment.training.replace(learning_rate=rate) for rate in rates]
    return _sweep([experiment.replace(training=rule) for rule in rules], epochs, dataset)


def criterion(run: Run) -> float:
    """The target cost; or else a tenth of the cost of guessing, which is always answering the mean target."""
    if run.training.target_cost is not None:
        return run.training.target_cost
    unavoidable, avoidable = cost_of_guessing(run)
    return float(np.nan_to_num(unavoidable + float(f"{SHARE_OF_GUESSING * avoidable:.3g}")))


def cost_of_guessing(run: Run) -> tuple[float, float]:
    """In two parts: what even perfect answers cost, and what learning can take away."""
    targets, unavoidable = run.dataset.targets, 0.0
    if run.training.cost == "cross_entropy":
        shares = targets if run.network.activations[-1] == "softmax" else np.hstack([targets, 1 - targets])
        guessing, unavoidable = _entropy(shares.mean(axis=0)), _entropy(shares).mean()
    else:
        with np.errstate(all="ignore"):
            guessing = COSTS[run.training.cost].of_answers(targets.mean(axis=0)[None], targets).mean()
    avoidable = guessing - unavoidable if np.ptp(targets, axis=0).any() else LOW_ENOUGH / SHARE_OF_GUESSING
    return float(unavoidable), float(avoidable)


def _entropy(shares: Matrix) -> Vector:
    return np.asarray(-(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _check_count(values: Sequence[float]) -> None:
    if not 1 <= len(values[: limits.TRIALS + 1]) <= limits.TRIALS:
        raise InputError("A sweep has between 1 and {limit} trials.", limit=limits.TRIALS)


def _sweep(
    experiments: list[Experiment],
    epochs: int | None,
    dataset: Dataset | None,
    inspect: Callable[[Run], None] | None = None,
    apart: Mapper | None = None,
) -> Work[Sweep]:
    first = Run(experiments[0], dataset)
    epochs, low_enough = first.goal(epochs).epochs or 0, criterion(first)
    trials, share = [], 1 / len(experiments)

    def trying(experiment: Experiment, work: int) -> Work[tuple[Run, Trial]]:
        """Ends just as `run.train(epochs)` would: only the experiment's own target cost stops it early."""
        run = Run(experiment, first.original_dataset)
        result = yield from run.pursuing(Goal(epochs, low_enough), work)
        reached_at = result.epochs if result.stopped == "target_cost" else None
        if reached_at is not None and run.training.target_cost is None:
            done = reached_at / max(epochs, 1)
            result = yield from part(run.pursuing(Goal(epochs), work), done, 1 - done)
        return run, Trial(experiment.seed, run.training.learning_rate, result, reached_at, experiment)

    yield 0.0
    ended = apart(lambda each: finish(trying(each, CHUNK_WORK)), experiments) if apart else None
    for done, experiment in enumerate(experiments):
        run, trial = (
            next(ended) if ended else (yield from part(trying(experiment, SLICE_WORK), done * share, share))
        )
        trials.append(trial)
        if inspect:
            inspect(run)
        yield min(1.0, (done + 1) * share)
    return Sweep(low_enough, epochs, trials)
