"""Starts the analyses that a page asks for, and keeps their results."""

from collections.abc import Callable
from typing import Any, TypeVar

from app.live import commands
from app.live.commands import JobName, Place
from app.live.jobs import Job
from app.live.parts.studies import Checked, Gradients, Landscape, SweepResult, TrialResult
from app.live.player import Player
from app.live.wire import Part
from bpengine import Experiment, InputError
from bpengine.analysis import gradient_check, landscape, sweep, true_gradient
from bpengine.work import Work

Outcome = TypeVar("Outcome")

SWEPT_RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]


class Studies:
    def __init__(self) -> None:
        self.jobs: dict[JobName, Job[Any]] = {}
        self.results: dict[JobName, Part | None] = dict.fromkeys(("check", "gradients", "landscape", "sweep"))
        self._trials: list[Experiment] = []

    def begin(self, command: commands.Study, player: Player, sample: int) -> None:
        match command:
            case commands.CheckGradient():
                self._check(command, player)
            case commands.CompareGradients():
                self._compare(player, sample)
            case commands.SurveyLandscape():
                self._survey(command, player)
            case commands.Sweep():
                self._sweep(command, player)

    def work(self) -> None:
        for name in list(self.jobs):
            job = self.jobs.pop(name)
            if not job.work():
                self.jobs[name] = job

    def forget(self, *names: JobName) -> None:
        for name in names:
            self.jobs.pop(name, None)
            self.results[name] = None

    def trial(self, index: int) -> Experiment:
        if index >= len(self._trials):
            raise InputError("There is no such run in this sweep.")
        return self._trials[index]

    def _start(self, name: JobName, work: Work[Outcome], describe: Callable[[Outcome], Part]) -> None:
        self.jobs[name] = Job(work, lambda outcome: self.results.update({name: describe(outcome)}))

    def _check(self, command: commands.CheckGradient, player: Player) -> None:
        run, revision = player.timeline, player.revision

        def describe(check: gradient_check.Check, checked: int = 1) -> Checked:
            shared = {key: getattr(check, key) for key in Checked.model_fields if hasattr(check, key)}
            return Checked(
                revision=revision,
                place=Place(**check.parameter._asdict()),
                of_all=command.place is None,
                checked=checked,
                parameters=len(run.start),
                **shared,
            )

        if command.place:
            self.jobs.pop("check", None)
            self.results["check"] = describe(
                gradient_check.check_gradient(run, command.place.parameter, command.epsilon)
            )
        else:
            work = gradient_check.check_all(run, command.epsilon)
            self._start("check", work, lambda result: describe(result.worst, result.checked))

    def _compare(self, player: Player, sample: int) -> None:
        run, revision = player.timeline, player.revision
        row = int(run.batch[min(sample, len(run.batch) - 1)])

        def describe(result: true_gradient.Comparison) -> Gradients:
            return Gradients(
                revision=revision,
                true=result.true,
                pattern=result.pattern,
                batch=result.batch,
                patterns=list(result.patterns.values()),
                batch_sizes=list(result.mean_angles),
                mean_angles=list(result.mean_angles.values()),
            )

        self._start("gradients", true_gradient.compare_gradients(run, row), describe)

    def _survey(self, command: commands.SurveyLandscape, player: Player) -> None:
        run, revision = player.timeline, player.revision
        if command.first and command.second:
            first, second = command.first.parameter, command.second.parameter
        else:
            first, second = landscape.steepest_pair(run)

        def describe(result: landscape.Landscape) -> Landscape:
            return Landscape(
                revision=revision,
                first=Place(**first._asdict()),
                second=Place(**second._asdict()),
                firsts=result.first,
                seconds=result.second,
                costs=result.costs,
                path_firsts=result.path[:, 0],
                path_seconds=result.path[:, 1],
                subset=result.samples if result.subset else None,
            )

        self._start("landscape", landscape.landscape(run, first, second), describe)

    def _sweep(self, command: commands.Sweep, player: Player) -> None:
        run, over_seeds = player.timeline, command.over == "seeds"
        experiment, dataset = run.set_up(run.start), run.original_dataset

        def describe(result: sweep.Sweep) -> SweepResult:
            self._trials = [trial.experiment for trial in result.trials]
            trials = [
                TrialResult(
                    seed=trial.seed,
                    learning_rate=trial.learning_rate,
                    cost=trial.result.cost,
                    stopped=trial.result.stopped,
                    reached_at=trial.reached_at,
                )
                for trial in result.trials
            ]
            return SweepResult(
                over_seeds=over_seeds, criterion=result.criterion, epochs=result.epochs, trials=trials
            )

        if over_seeds:
            work = sweep.run_seeds(experiment, command.trials, command.epochs, dataset)
        else:
            work = sweep.run_rates(experiment, SWEPT_RATES, command.epochs, dataset)
        self._start("sweep", work, describe)
