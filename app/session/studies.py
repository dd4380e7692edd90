"""Starts the analyses that a page asks for, and gives out those results that hold for the present run."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from app.session import commands, editing, sweeps
from app.session.commands import JobName
from app.session.comparison import Comparison
from app.session.jobs import Job
from app.session.parts.curves import rival_paths
from app.session.parts.studies import Checked, Gradients, Landscape, SweepResult
from app.session.player import Player
from app.session.sweeps import FinishedSweep
from app.session.wire import Part
from bpengine import Parameter
from bpengine.analysis import gradient_check, landscape, sweep, true_gradient
from bpengine.step.architecture import Place
from bpengine.work import Work

Outcome = TypeVar("Outcome")
OfOneStep = Checked | Gradients | Landscape

KEPT_SWEEPS = 4


class Studies:
    def __init__(self, player: Player, comparison: Comparison) -> None:
        self.jobs: dict[JobName, Job[Any]] = {}
        self._player, self._comparison = player, comparison
        self._ground: landscape.Landscape | None = None
        self._of_one_step: dict[JobName, OfOneStep] = {}
        self._edition = player.edition
        self._swept_basis = ""
        self._bases: tuple[object, set[str]] = (None, set())

    @property
    def results(self) -> dict[JobName, Part | None]:
        """A check is of the numbers beside it. A picture may lag while the page asks for the next one."""
        self._follow_run()
        player, results = self._player, self._of_one_step
        check = results.get("check")
        return {
            "check": check if check and (player.is_fast or check.revision == player.revision) else None,
            "gradients": results.get("gradients"),
            "landscape": results.get("landscape"),
            "sweep": self.sweep,
        }

    @property
    def sweep(self) -> SweepResult | None:
        holding = (
            each.result for each in reversed(self._player.sweeps) if each.basis in self._present_bases()
        )
        return next(holding, None)

    def axes(self, view: commands.View) -> list[Parameter]:
        """Of the landscape, if it has any yet."""
        shown = self.results["landscape"]
        places = view.axes or ((shown.first, shown.second) if isinstance(shown, Landscape) else ())
        return [place.parameter for place in places]

    def begin(self, command: commands.Study, view: commands.View) -> None:
        self._follow_run()
        player = self._player
        match command:
            case commands.CheckGradient():
                self._check(command, player)
            case commands.CompareGradients():
                self._compare(player, player.row(view.sample))
            case commands.SurveyLandscape():
                self._survey(command, player)
            case commands.Sweep():
                self._sweep(command, player)
            case commands.Race():
                self.jobs["race"] = self._comparison.race(command, self.axes(view))

    def work(self) -> None:
        self._follow_run()
        for name in list(self.jobs):
            job = self.jobs.pop(name)
            if not job.work():
                self.jobs[name] = job

    def drop_if_outdated(self, *names: JobName) -> None:
        """For results that nobody is about to renew."""
        for name in names:
            if (result := self._of_one_step.get(name)) and result.revision != self._player.revision:
                del self._of_one_step[name]

    def _follow_run(self) -> None:
        if self._edition != self._player.edition:
            self._edition, self._of_one_step = self._player.edition, {}
            self.jobs = {name: job for name, job in self.jobs.items() if name == "sweep"}
        if "sweep" in self.jobs and self._swept_basis not in self._present_bases():
            del self.jobs["sweep"]

    def _present_bases(self) -> set[str]:
        run = self._player.timeline
        version = self._player.edition, run.training, editing.first_edits(run), run.changes.get(0)
        if self._bases[0] != version:
            self._bases = version, {sweeps.basis_of(run, over_seeds=seeds) for seeds in (True, False)}
        return self._bases[1]

    def _start(self, name: JobName, work: Work[Outcome], describe: Callable[[Outcome], OfOneStep]) -> None:
        self.jobs[name] = Job(work, lambda outcome: self._of_one_step.update({name: describe(outcome)}))

    def _check(self, command: commands.CheckGradient, player: Player) -> None:
        run, revision, trial = player.timeline, player.revision, player.trial
        if trial and trial.kind == "unlabelled":
            return
        batch = (trial.trace.inputs, trial.trace.targets) if trial else None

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
            self._of_one_step["check"] = describe(
                gradient_check.check_gradient(run, command.place.parameter, command.epsilon, batch)
            )
        else:
            work = gradient_check.check_all(run, command.epsilon, batch)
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
            first, second = sorted(landscape.steepest_pair(run), key=run.network.wiring.index)
        paths = rival_paths(self._comparison.shown, run.network.wiring, (first, second))

        def describe(result: landscape.Landscape) -> Landscape:
            self._ground = result
            return Landscape(
                revision=revision,
                first=Place(**first._asdict()),
                second=Place(**second._asdict()),
                firsts=result.first,
                seconds=result.second,
                costs=result.costs,
                lowest=result.lowest.tolist(),
                has_minimum=result.has_minimum,
                epochs=result.epochs[-1],
                rivals=paths,
                path_firsts=result.path[:, 0],
                path_seconds=result.path[:, 1],
                subset=result.samples if result.subset else None,
            )

        beside = [np.column_stack(path.values) for path in paths]
        self._start("landscape", landscape.landscape(run, first, second, beside, self._ground), describe)

    def _sweep(self, command: commands.Sweep, player: Player) -> None:
        over_seeds = command.over == "seeds"
        basis = sweeps.basis_of(player.timeline, over_seeds=over_seeds)

        def finish(swept: sweep.Sweep) -> None:
            others = [each for each in player.sweeps if each.basis != basis]
            result = sweeps.describe_sweep(swept, over_seeds=over_seeds)
            player.sweeps = (*others, FinishedSweep(basis=basis, result=result))[-KEPT_SWEEPS:]

        self.jobs["sweep"], self._swept_basis = Job(sweeps.sweeping(player.timeline, command), finish), basis
