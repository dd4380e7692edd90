"""The owner's desk: the run, the view on it and the studies of it, and what each command does to them."""

from typing import Any

from app import links
from app.examples import first_panel, source_notation
from app.session import commands, drawn_points, editing, formula_commands, rewiring, sweeps, trials
from app.session.bench import Bench
from app.session.commands import Command, Pace, View
from app.session.comparison import Comparison
from app.session.doctor import Doctor
from app.session.laid import Laid, opened
from app.session.player import Player, Remark
from app.session.replay import replayed
from app.session.rivals import Rival
from app.session.studies import Studies
from app.session.sweeps import FinishedSweep
from app.session.undo import Deed
from bpengine import Experiment, Formula, InputError, Timeline
from bpengine.data import Dataset, SampleEdit
from bpengine.maths.terms import Quantity
from bpengine.schema import Count, Model
from bpengine.step.notation import Notation
from bpengine.step.notations import USUAL, NotationName, notation_of
from bpengine.step.phases import phase_of

LEAVE_THE_REMARK = (
    commands.Look,
    commands.SetPace,
    commands.Study,
    commands.Pin,
    commands.Unpin,
    commands.Cancel,
    commands.Undo,
    commands.Redo,
)
# What the view keeps from one experiment to the next.
LASTING = {"notation", "suggested", "usual", "thresholds", "digits"}
# While a formula is on show, all other commands go to the bench.
FOR_BOTH = (commands.Look, commands.Undo, commands.Redo, commands.Open, commands.Cancel)


class DeskMemo(Model):
    """What a stored room remembers of its desk, beside the run."""

    example: str | None = None
    phase: Count = 0
    pace: Pace = "phase"
    speed: Pace = "auto"
    playing: bool = False
    view: View = View()
    sweeps: tuple[FinishedSweep, ...] = ()
    laid: Laid | None = None
    rivals: tuple[Rival, ...] = ()


class Desk:
    def __init__(self, timeline: Timeline, example: str | None) -> None:
        self.player = Player(timeline, example)
        self.bench = Bench(self.player)
        self.view = View(panel=first_panel(example))
        self.comparison = Comparison(self.player)
        self.studies, self.doctor = Studies(self.player, self.comparison), Doctor(self.player)
        self._edges_chosen_at: object = None
        self.speed_is_lent = False
        """By a lesson's slide. It then ends with that slide's experiment."""
        self.suggest(source_notation(example))

    @property
    def notations(self) -> dict[NotationName, Notation]:
        """Those that its pages may be showing."""
        view, names = self.view, self.player.timeline.network.wiring.names
        shown = (view.notation,) if view.notation else USUAL
        return {name: notation_of(name, view.thresholds, names) for name in shown}

    def suggest(self, notation: NotationName | None) -> None:
        """This one or else the usual one, unless the owner has chosen her own."""
        if self.view.suggested or not self.view.notation:
            notation = notation or self.view.usual
            self.view = self.view.replace(notation=notation, suggested=bool(notation))

    @property
    def mover(self) -> Player | Bench:
        """Whichever moves through what is on show."""
        return self.bench if self.player.laid else self.player

    def obey(self, command: Command) -> None:
        player, timeline, example = self.player, self.player.timeline, self.player.example
        if not isinstance(command, LEAVE_THE_REMARK):
            player.remark = None
        match command:
            case _ if player.laid and not isinstance(command, FOR_BOTH):
                self.bench.obey(command)
            case formula_commands.Unfold():
                self.bench.unfold(command, self.view.sample)
                self.view = self.view.replace(gate=None, detail="formula")
            case commands.Look(changes=changes):
                chosen = {"suggested": False} if "notation" in changes else {}
                self.look(self.view.replace(**chosen | changes))
            case commands.Play(playing=playing):
                player.play() if (not player.playing if playing is None else playing) else player.pause()
            case commands.Train(playing=playing):
                player.train() if (not player.playing if playing is None else playing) else player.pause()
            case commands.TurnSample(by=by):
                row = (player.row(self.view.sample) + by) % len(player.trace.inputs)
                self.look(self.view.replace(sample=row))
            case commands.KeepTraining():
                player.keep_training()
            case commands.SetPace(pace=pace):
                player.set_pace(pace)
                player.speed, self.speed_is_lent = pace, False
            case commands.Move(by=by, back=back):
                player.move(by, back)
            case commands.GoToPhase(phase=phase):
                player.go_to_phase(phase)
            case commands.Seek(step=step):
                player.seek(min(step, timeline.last_step))
            case commands.Cancel(job="seek"):
                player.pause()
            case commands.Cancel(job=job):
                self.studies.jobs.pop(job, None)
                self.studies.drop_if_outdated(job)
            case commands.TrySample():
                player.show_trial(trials.sample_trial(timeline, command))
                player.go_to_phase(0)
            case commands.TryPicture():
                player.show_trial(trials.picture_trial(timeline, command))
                depth = len(timeline.network.activations)
                player.go_to_phase(
                    phase_of(Quantity("a" if command.label is None else "delta", depth), depth)
                )
                if command.label is not None:
                    player.play(at_once=False)
            case commands.Configure(changes=changes):
                self._edit("settings", training=editing.configured(timeline.training, changes))
            case commands.Toggle(setting=setting):
                toggled = {setting: not getattr(timeline.training, setting)}
                self._edit("settings", training=timeline.training.replace(**toggled))
            case commands.SetParameter(place=place, value=value, draft=draft):
                self._edit("parameter", draft, parameters={place.parameter: value})
            case commands.SetSample(draft=draft):
                self._edit("sample", draft, sample=self._sample_edit(command))
            case commands.ToggleNames() | commands.NameNeuron():
                player.adopt(rewiring.renamed(timeline, command), player.example, "name")
            case commands.Undo():
                player.undo()
            case commands.Redo():
                player.redo()
            case commands.Discard(draft=draft):
                player.discard(draft)
            case commands.Rebuild():
                self._rebuild(command)
            case commands.Study():
                self.studies.begin(command, self.view)
            case commands.Pin():
                self.comparison.pin(self.studies.axes(self.view))
            case commands.Unpin(slot=slot):
                self.comparison.unpin(slot)
        if player.example not in (example, None):
            self.suggest(source_notation(player.example))
        if self.view.selection and not self.view.selection.lies_in(player.timeline.network.wiring):
            self.view = self.view.replace(selection=None)
        if not self._has_axes(self.view):
            self.view = self.view.replace(axes=None)

    def open(
        self,
        experiment: Experiment | Formula,
        example: str | None = None,
        dataset: Dataset | None = None,
        draft: int | None = None,
        *,
        is_variant: bool = False,
    ) -> None:
        """Another experiment, paused, on a cleared desk. A variant of the last one stays in its notation."""
        if isinstance(experiment, Formula):
            self.player.lay(Laid.of(experiment, example), "open", draft)
        else:
            self.player.adopt(Timeline(experiment, dataset), example, "open", draft)
        self.player.pause()
        if self.speed_is_lent:
            self.player.speed = "auto"
        self.view = View(**self.view.model_dump(include=LASTING), panel=first_panel(example))
        if not is_variant:
            self.suggest(source_notation(example))
        self.studies = Studies(self.player, self.comparison)

    def look(self, view: View) -> None:
        wiring = self.player.timeline.network.wiring
        if (view.selection and not view.selection.lies_in(wiring)) or not self._has_axes(view):
            raise InputError("There is no such weight or bias in this network.")
        if view.panel != self.view.panel:
            self.studies.drop_if_outdated("gradients", "landscape")
        if view.edges != self.view.edges:
            self._edges_chosen_at = self._moment
        self.view = view

    def follow_phase(self) -> None:
        """Stepping goes back to showing on the edges what each phase is about."""
        if self.view.edges and self._edges_chosen_at != self._moment:
            self.view = self.view.replace(edges=None)

    def _has_axes(self, view: View) -> bool:
        return all(self.player.timeline.network.wiring.has(place.parameter) for place in view.axes or ())

    @property
    def _moment(self) -> object:
        player = self.player
        return player.pace == "phase" and (player.timeline.position.step, player.phase)

    def memo(self) -> DeskMemo:
        player = self.player
        return DeskMemo(
            example=player.example,
            phase=player.phase,
            pace=player.pace,
            speed=player.speed,
            playing=player.playing,
            view=self.view,
            sweeps=player.sweeps,
            laid=player.laid,
            rivals=(*self.comparison.pinned, *player.race),
        )

    def recall(self, memo: DeskMemo) -> None:
        player = self.player
        player.example, player.pace, player.phase = (
            memo.example,
            memo.pace,
            min(memo.phase, player.last_phase),
        )
        player.sweeps, player.speed, player.laid = memo.sweeps, memo.speed, memo.laid
        self.comparison.pinned = tuple(each for each in memo.rivals if not each.raced)
        player.race = tuple(each for each in memo.rivals if each.raced)
        self.look(memo.view)
        if memo.playing:
            player.play(at_once=False)

    def _rebuild(self, command: commands.Rebuild) -> None:
        timeline, example = self.player.timeline, self.player.example
        match command:
            case commands.Open(link=link, pace=pace):
                self.open(links.decode(link)) if link else self.open(*opened(command))
                if not self.player.laid:
                    self.player.set_pace(pace or self.player.pace)
            case commands.Replay():
                self.player.adopt(replayed(timeline, command), example, "settings")
            case commands.ApplyRemedy():
                if remedy := self.doctor.trouble and self.doctor.trouble.remedy:
                    self._begin("remedy", Timeline(remedy.experiment, timeline.original_dataset))
                    self.player.set_pace("auto")
                    self.player.play()
            case commands.OpenTrial(index=index):
                trial = sweeps.trial_of(timeline, self.studies.sweep, index)
                self._begin("restart", Timeline(trial, timeline.original_dataset))
            case commands.Restart():
                self._begin("restart", editing.restarted(timeline, command), example)
            case commands.StartAt(axes=axes):
                self._begin("restart", editing.started_at(timeline, command), example)
                self.view = self.view.replace(axes=axes)
                if race := self.comparison.last_race():
                    self.studies.begin(race, self.view)
            case commands.Reshape() | commands.ChangeLayer() | commands.AddLayer() | commands.AdjustInit():
                self._begin("network", editing.reshaped(timeline, command))
            case commands.Wire() | commands.Rewire():
                phase = self.player.phase
                self.player.adopt(rewiring.rewired(timeline, command), None, "network")
                self.player.phase = phase
            case commands.ChooseData(data=data):
                self._begin("data", editing.with_data(timeline, data))
            case commands.AdjustData():
                self._begin("data", editing.with_adjusted_data(timeline, command))
            case commands.AddPoint() | commands.ErasePoint():
                self._begin("point", drawn_points.redrawn(timeline, command))

    def _begin(self, deed: Deed, timeline: Timeline, example: str | None = None) -> None:
        """Another run, at the same pace and with the same view."""
        player, former = self.player, self.player.timeline
        player.adopt(timeline, example, deed)
        kept = former.training.replace(cost=timeline.training.cost, epochs=None, target_cost=None)
        if deed == "data" and timeline.training != kept:
            player.remark = Remark(kind="new_settings", deed=deed, revision=player.revision)
        elif editing.leaves_numbers_behind(former, timeline) or (deed == "data" and former.edits):
            player.remark = Remark(kind="left_behind", deed=deed, revision=player.revision)

    def _edit(self, deed: Deed, draft: int | None = None, **change: Any) -> None:
        player, edited = self.player, self.player.timeline.fork()
        later = edited.last_step - edited.position.step
        edited.edit(**change)
        player.adopt(edited, player.example, deed, draft)
        # One step is only the one that was just watched.
        if later > 1:
            player.remark = Remark(kind="cut_short", deed=deed, revision=player.revision, steps=later)

    def _sample_edit(self, command: commands.SetSample) -> SampleEdit:
        if self.player.trial:
            raise InputError("A sample that is only being tried cannot be changed.")
        on_show = int(self.player.timeline.batch[self.player.row(self.view.sample)])
        sample = on_show if command.sample is None else command.sample
        return SampleEdit(sample=sample, part=command.part, neuron=command.neuron, value=command.value)
