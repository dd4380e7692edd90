"""`backflow train`: one run, or one for each of many seeds."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.columns import Entry, columns
from app.cli.engine import DIVERGED, note, note_gaps, prepare_engine, quiet_interrupt
from app.cli.options import ExperimentArgument, JsonOption
from app.cli.output import check_output

if TYPE_CHECKING:
    from bpengine import Experiment, Result, Run
    from bpengine.analysis.trouble import Trouble

DIGITS = 4


@quiet_interrupt()
def train(
    experiment: ExperimentArgument,
    epochs: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Train N more epochs. Default: to the file's total, or 1,000."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Replace the file's seed. Given weights are kept.")
    ] = None,
    new_weights: Annotated[
        bool, typer.Option("--new-weights", help="Start afresh, from weights drawn with the seed.")
    ] = False,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Train seeds 0 to N-1, each from new weights.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an experiment file that continues the run.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a network, and say how well it learned. For a formula, an epoch is one step."""
    from app.cli import formulas
    from bpengine import Formula, load

    if seeds and (seed is not None or out):
        raise typer.BadParameter("--seeds makes many runs, so it goes with neither --seed nor --out.")
    loaded = load(experiment)
    if out:
        check_output(out, experiment, loaded, continues=True)
    if isinstance(loaded, Formula):
        if seeds or seed is not None or new_weights:
            raise typer.BadParameter("a formula starts from its values, so it has no seed or weights.")
        formulas.train(loaded, epochs, out, as_json)
        return
    loaded = _seeded(loaded, seed, new_weights)
    prepare_engine()
    results = _many(loaded, seeds, epochs, as_json) if seeds else [_one(loaded, epochs, out, as_json)]
    if diverged := sum(result.stopped == "diverged" for result in results):
        which = f" for {diverged} of {seeds} seeds" if seeds else ""
        advice = " Try a smaller learning rate." if seeds else ""
        note(f"Training diverged{which}; the last finite state is reported.{advice}")
        raise typer.Exit(DIVERGED)


def _seeded(experiment: "Experiment", seed: int | None, new_weights: bool) -> "Experiment":
    if new_weights:
        return experiment.redrawn(experiment.seed if seed is None else seed)
    if seed is None or seed == experiment.seed:
        return experiment
    if experiment.progress:
        raise typer.BadParameter("a saved run keeps its seed. Add --new-weights to start it afresh.")
    if experiment.network.weights:
        note("The weights are given, so --seed only shuffles the samples. --new-weights draws others.")
    return experiment.replace(seed=seed)


def _one(experiment: "Experiment", epochs: int | None, out: Path | None, as_json: bool) -> "Result":
    from bpengine import Run, Timeline, save

    # Keeping the curves and the way back takes time, so only a run from or for a file does it.
    run = Timeline(experiment) if out or experiment.progress else Run(experiment)
    note_gaps(run.dataset)
    with _progress_bar() as report:
        result = run.train(epochs, report)
    if out:
        save(run.saved(), out)
    if as_json:
        print(json.dumps(asdict(result) | _details(run), allow_nan=False))
    else:
        print(_table([_readable(result)]), flush=True)
        if trouble := _trouble(run):
            _note_trouble(trouble)
    return result


def _many(experiment: "Experiment", seeds: int, epochs: int | None, as_json: bool) -> list["Result"]:
    from concurrent.futures import ThreadPoolExecutor

    from bpengine.analysis.sweep import run_seeds
    from bpengine.work import finish

    dataset = experiment.data.build(experiment.network.layers[-1])
    note_gaps(dataset)
    details: list[dict[str, object]] = []
    keep = (lambda run: details.append(_details(run))) if as_json else None
    # The compiled steps let go of the interpreter, so each core can train a seed.
    with ThreadPoolExecutor(os.cpu_count()) as cores, _progress_bar() as report:
        sweep = finish(run_seeds(experiment, seeds, epochs, dataset, keep, cores.map), report)
    if as_json:
        documents = [
            {"seed": trial.seed, **asdict(trial.result), "reached_at": trial.reached_at, **numbers}
            for trial, numbers in zip(sweep.trials, details, strict=True)
        ]
        print(json.dumps(documents, allow_nan=False))
    else:
        print(
            _table([{"seed": t.seed, **_readable(t.result), "there at": t.reached_at} for t in sweep.trials])
        )
        times = [trial.reached_at for trial in sweep.trials if trial.reached_at is not None]
        typically = f"; their median is epoch {median(times):g}" if times else ""
        print(
            f"\n{len(times)} of {seeds} seeds got to a cost of {sweep.criterion:g} "
            f"within {sweep.epochs} epochs{typically}."
        )
    return [trial.result for trial in sweep.trials]


def _details(run: "Run") -> dict[str, object]:
    told = None
    if trouble := _trouble(run):
        remedy = trouble.remedy
        tried = remedy and {"changes": remedy.changes, "epochs": remedy.epochs, "cost": remedy.cost}
        told = {"cause": trouble.cause, "neurons": trouble.neurons, "remedy": tried}
    weights, biases = run.network.wiring.as_lists(run.network.parameters)
    return {"trouble": told, "weights": weights, "biases": biases, "skips": run.network.skips.tolist()}


def _trouble(run: "Run") -> "Trouble | None":
    from bpengine.analysis.trouble import diagnose
    from bpengine.work import finish

    # A run that diverged stands before the step that overflows, so the look ahead meets that step again.
    return finish(diagnose(run))


def _note_trouble(trouble: "Trouble") -> None:
    note(trouble.sentence)
    if remedy := trouble.remedy:
        changes = ", ".join(f"{key} = {value}" for key, value in remedy.changes.items())
        weights = " and new weights" if remedy.changes.keys() & {"seed", "hidden"} else ""
        cost = "test cost" if trouble.cause == "overfitting" else "cost"
        note(
            f"Tried from the start with {changes}{weights}: "
            f"the {cost} was {remedy.cost:.{DIGITS}g} at epoch {remedy.epochs}."
        )


def _readable(result: "Result") -> dict[str, Entry]:
    def percent(share: float | None) -> str | None:
        return None if share is None else f"{share:.2%}"

    return {
        "epochs": result.epochs,
        "stopped": result.stopped,
        "cost": result.cost,
        "accuracy": percent(result.accuracy),
        "test cost": result.test_cost,
        "test accuracy": percent(result.test_accuracy),
        "samples/s": f"{result.samples_per_second:,.0f}",
    }


def _table(rows: list[dict[str, Entry]]) -> str:
    header = [key for key in rows[0] if any(row[key] is not None for row in rows)]
    return columns(header, ([row[key] for key in header] for row in rows), DIGITS)


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Training", total=1)
        yield lambda share: bar.update(task, completed=share)
