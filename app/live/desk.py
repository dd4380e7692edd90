"""The owner's desk: the run, the view on it and the studies of it, and what each command does to them."""

from typing import Any

from app import links
from app.live import commands, editing, trials
from app.live.commands import Command, Pace, View
from app.live.player import Player
from app.live.studies import Studies
from bpengine import Experiment, InputError, Timeline, files
from bpengine.data import Dataset, SampleEdit
from bpengine.schema import Count, Model


class DeskMemo(Model):
    """What a stored room remembers of its desk, beside the run."""

    example: str | None = None
    phase: Count = 0
    pace: Pace = "phase"
    playing: bool = False
    view: View = View()


class Desk:
    def __init__(self, timeline: Timeline, example: str | None) -> None:
        self.player = Player(timeline, example)
        self.view = View()
        self.studies = Studies()

    def obey(self, command: Command) -> None:
        player, timeline = self.player, self.player.timeline
        match command:
            case commands.Look(changes=changes):
                self.look(self.view.replace(**changes))
            case commands.Play(playing=playing):
                player.play() if (not player.playing if playing is None else playing) else player.pause()
            case commands.SetPace(pace=pace):
                player.set_pace(pace)
            case commands.Move(by=by, back=back):
                player.move(by, back)
            case commands.GoToPhase(phase=phase):
                player.go_to_phase(phase)
            case commands.Seek(step=step):
                player.seek(min(step, timeline.last_step))
            case commands.Cancel(job=job):
                self.studies.jobs.pop(job, None)
            case commands.TrySample():
                player.show_trial(trials.sample_trial(timeline, command))
                player.go_to_phase(0)
            case commands.TryPicture():
                player.show_trial(trials.picture_trial(timeline, command))
                player.go_to_phase(len(timeline.network.activations) + 2 * (command.label is not None))
                if command.label is not None:
                    player.play(at_once=False)
            case commands.Configure(changes=changes):
                self._edit(training=timeline.training.replace(**changes))
            case commands.SetParameter(place=place, value=value):
                self._edit(parameters={place.parameter: value})
            case commands.SetSample():
                self._edit(sample=self._sample_edit(command))
            case commands.Undo():
                player.undo()
                self.studies.forget("sweep")
                self._fit_to_network()
            case commands.Open(link=link, example=example):
                self.open(links.decode(link)) if link else self.open(files.example(example), example)
            case commands.OpenTrial(index=index):
                self.begin(Timeline(self.studies.trial(index)), same_set_up=True)
            case commands.Restart():
                self.begin(editing.restarted(timeline, command), player.example, same_set_up=True)
            case commands.Reshape():
                self.begin(editing.reshaped(timeline, command))
            case commands.ChooseData(data=data):
                self.begin(editing.with_data(timeline, data))
            case commands.Study():
                self.studies.begin(command, player, self.view.sample)

    def begin(self, timeline: Timeline, example: str | None = None, *, same_set_up: bool = False) -> None:
        """Another run, at the same pace and with the same view. A sweep holds for its set-up alone."""
        self.player.adopt(timeline, example)
        self._fit_to_network()
        if not same_set_up:
            self.studies.forget("sweep")

    def open(
        self, experiment: Experiment, example: str | None = None, dataset: Dataset | None = None
    ) -> None:
        """Another experiment, paused, on a cleared desk."""
        self.begin(Timeline(experiment, dataset), example)
        self.player.pause()
        self.view, self.studies = View(notation=self.view.notation, digits=self.view.digits), Studies()

    def look(self, view: View) -> None:
        if view.selection and not view.selection.lies_in(self.player.timeline.network.layers):
            raise InputError("There is no such weight or bias in this network.")
        self.view = view

    def memo(self) -> DeskMemo:
        player = self.player
        return DeskMemo(
            example=player.example,
            phase=player.phase,
            pace=player.pace,
            playing=player.playing,
            view=self.view,
        )

    def recall(self, memo: DeskMemo) -> None:
        player = self.player
        player.example, player.pace, player.phase = (
            memo.example,
            memo.pace,
            min(memo.phase, player.last_phase),
        )
        self.look(memo.view)
        if memo.playing:
            player.play(at_once=False)

    def _fit_to_network(self) -> None:
        self.studies.forget("check", "gradients", "landscape")
        if self.view.selection and not self.view.selection.lies_in(self.player.timeline.network.layers):
            self.view = self.view.replace(selection=None)

    def _edit(self, **change: Any) -> None:
        edited = self.player.timeline.fork()
        edited.edit(**change)
        self.player.adopt(edited, self.player.example, same_run=True)
        self.studies.forget("sweep")

    def _sample_edit(self, command: commands.SetSample) -> SampleEdit:
        if self.player.trial:
            raise InputError("A sample that is only being tried cannot be changed.")
        batch = self.player.timeline.batch
        sample = int(batch[min(self.view.sample, len(batch) - 1)])
        return SampleEdit(sample=sample, part=command.part, neuron=command.neuron, value=command.value)
