"""What a page can ask of its room.

A click sends the change, never a state worked out from what the page shows, which may be out of date.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from bpengine import Formula, limits
from bpengine.data import InlineData, NamedData
from bpengine.data.encoding import Feature
from bpengine.maths.activations import Activation
from bpengine.maths.costs import Cost
from bpengine.maths.starts import InitKind
from bpengine.runs.experiment import Change
from bpengine.schema import Count, Model, Number, Positive, Seed
from bpengine.step.architecture import Init, NeuronName, Place, Share
from bpengine.step.notations import NotationName
from bpengine.step.wiring import Wiring

Pace = Literal["phase", "sample", "epoch", "max", "auto"]
JobName = Literal["seek", "check", "gradients", "landscape", "sweep", "race"]
Panel = Literal["prediction", "landscape", "histograms", "gradients", "sweep", "pictures", "digit"]

PICTURE_SIDE = 84
PLANE_REACH = 3
# Runs beside the one on show.
RIVALS = 5

Coordinate = Annotated[Number, Field(ge=-PLANE_REACH, le=PLANE_REACH)]
Axes = Annotated[list[Place], Field(min_length=2, max_length=2)]


class Selection(Place):
    """The formula bar explains it in the phase in which it was made, and otherwise follows the phase."""

    bias: bool = False
    target: bool = False
    topic: Literal["sum", "error", "gradient", "change"] | None = None
    phase: Count = 0

    def lies_in(self, wiring: Wiring) -> bool:
        if self.bias or self.source is not None:
            return wiring.has(self.parameter)
        return self.layer < len(wiring.sizes) and self.neuron < wiring.sizes[self.layer]


class ChosenNode(Model):
    """Of a formula's graph. It holds for the phase in which it was chosen."""

    node: Count
    phase: Count


class View(Model):
    """What the room's owner is looking at. It survives a reload, and a class sees the same."""

    notation: NotationName | None = None
    """Without one, each page has that of its language."""
    suggested: bool = False
    """Whether nobody chose the notation, so that it gives way to the next example's."""
    usual: NotationName | None = None
    """That of the teacher's language, once she has started a class."""
    thresholds: bool = False
    selection: Selection | None = None
    gate: ChosenNode | None = None
    sample: Count = 0
    digits: int = Field(default=4, ge=2, le=10)
    detail: Literal["formula", "matrices", "batch", "check"] = "formula"
    panel: Panel = "prediction"
    axes: Axes | None = None
    """Of the landscape. Without them, it takes the two steepest."""
    compared: Literal["training", "test"] = "training"
    """Which cost the chart shows of several runs."""
    chart: Literal["delta", "change", "weight"] = "delta"
    edges: Literal["weights", "errors", "changes"] | None = None
    """While stepping, it holds until the next phase."""
    plain: bool = False
    """For a newcomer: words in place of symbols, unless stepping."""


class Command(Model):
    pass


class Look(Command):
    type: Literal["look"]
    changes: dict[str, Any]


class Play(Command):
    """Without `playing`, toggles."""

    type: Literal["play"]
    playing: bool | None = None


class Train(Command):
    """Plays at the pace that was last chosen. Without `playing`, toggles."""

    type: Literal["train"]
    playing: bool | None = None


class TurnSample(Command):
    """Shows another sample of the batch."""

    type: Literal["turn_sample"]
    by: Literal[-1, 1]


class KeepTraining(Command):
    """Goes on beyond a goal that was reached, at the pace that reached it."""

    type: Literal["keep_training"]


class SetPace(Command):
    type: Literal["pace"]
    pace: Pace


class Move(Command):
    type: Literal["move"]
    by: Literal["phase", "sample", "epoch"]
    back: bool = False


class GoToPhase(Command):
    type: Literal["phase"]
    phase: Count


class Seek(Command):
    type: Literal["seek"]
    step: Count


class Cancel(Command):
    type: Literal["cancel"]
    job: JobName


class TrySample(Command):
    """Sends one sample through the network without learning it. Without a sample, ends the trial."""

    type: Literal["try_sample"]
    sample: Count | None = None
    test: bool = False


class TryPicture(Command):
    """A drawn digit, as base64 of its grey values. The error flows back once it has a label."""

    type: Literal["try_picture"]
    picture: str = Field(max_length=2 * PICTURE_SIDE**2)
    label: Count | None = None


class Configure(Command):
    """Changes keys of `training`, mid-run."""

    type: Literal["configure"]
    changes: dict[str, Any]


class Toggle(Command):
    type: Literal["toggle"]
    setting: Literal["shuffle", "train_biases"]


class SetNumber(Command):
    draft: Count | None = None
    """Numbers that are set in a row under the same draft are undone, or discarded, as one."""


class SetParameter(SetNumber):
    type: Literal["set_parameter"]
    place: Place
    value: Number


class SetSample(SetNumber):
    """Changes one number of the sample on show."""

    type: Literal["set_sample"]
    part: Literal["inputs", "targets"]
    neuron: Count
    value: Number
    sample: Count | None = None
    """Its number in the data, since training or this very edit may bring another one on show."""


class ToggleNames(Command):
    """Numbers the neurons through, or takes their names away."""

    type: Literal["toggle_names"]


class NameNeuron(Command):
    type: Literal["name_neuron"]
    layer: Count
    neuron: Count
    name: NeuronName


class Undo(Command):
    type: Literal["undo"]


class Redo(Command):
    type: Literal["redo"]


class Discard(Command):
    """Takes back the numbers of this draft, if they were the last thing done."""

    type: Literal["discard"]
    draft: Count


class Rebuild(Command):
    """A command that begins a new run."""


class Open(Rebuild):
    type: Literal["open"]
    example: str = "xor"
    link: str | None = None
    formula: Formula | None = None
    pace: Pace | None = None


class Restart(Rebuild):
    """From the same starting weights, or from new ones that this seed, or the next one, draws."""

    type: Literal["restart"]
    seed: Seed | None = None
    next_seed: bool = False


class ApplyRemedy(Rebuild):
    """Starts again with the remedy on offer, and trains."""

    type: Literal["remedy"]


class OpenTrial(Rebuild):
    """One run of the last sweep, from its start."""

    type: Literal["open_trial"]
    index: Count


class StartAt(Rebuild):
    """From the present weights, but for the landscape's two."""

    type: Literal["start_at"]
    axes: Axes
    values: tuple[Number, Number]


class Reshape(Rebuild):
    type: Literal["reshape"]
    hidden: list[Positive] | None = None
    activations: list[Activation] | None = None
    cost: Cost | None = None
    init: Init | None = None
    dropout: list[Share] | None = None


class ChangeLayer(Rebuild):
    """Without a layer, changes all hidden ones. One that is left without neurons is removed."""

    type: Literal["change_layer"]
    layer: Positive | None = None
    size: Count | None = None
    by: Literal[-1, 0, 1] = 0
    activation: Activation | None = None
    dropout: Share | None = None


class AddLayer(Rebuild):
    """It takes this place, or the one before the output, and is like its neighbour."""

    type: Literal["add_layer"]
    layer: Positive | None = None


class AdjustInit(Rebuild):
    type: Literal["adjust_init"]
    kind: InitKind | None = None
    scale: Number | None = None


class Wire(Rebuild):
    """Removes, freezes or adds one edge or bias."""

    type: Literal["wire"]
    place: Place
    state: Literal["learning", "frozen", "absent"]


class Rewire(Rebuild):
    """Takes all biases away or brings them back; or joins each layer to the next again, and to no other."""

    type: Literal["rewire"]
    change: Literal["biases", "plain"]


class ChooseData(Rebuild):
    type: Literal["choose_data"]
    data: NamedData | InlineData


class AdjustData(Rebuild):
    type: Literal["adjust_data"]
    size: Count | None = None
    noise: Number | None = None
    test_share: Number | None = None
    next_seed: bool = False
    toggle_feature: Feature | None = None


class AddPoint(Rebuild):
    type: Literal["add_point"]
    x: Coordinate
    y: Coordinate
    answer: Literal[0, 1, 2]


class ErasePoint(Rebuild):
    """The one nearest to this place."""

    type: Literal["erase_point"]
    x: Coordinate
    y: Coordinate


class Replay(Rebuild):
    """Takes the first steps at once, with the changes that were made on the way. Only a slide has it."""

    type: Literal["replay"]
    step: Count
    changes: list[Change] = Field(default=[], max_length=limits.CHANGES)


class Study(Command):
    """A command that looks into the run without changing it."""


class CheckGradient(Study):
    """Without a place, checks every parameter."""

    type: Literal["check"]
    place: Place | None = None
    epsilon: Number = Field(default=1e-4, ge=1e-15, le=10)


class CompareGradients(Study):
    type: Literal["gradients"]


class SurveyLandscape(Study):
    type: Literal["landscape"]
    first: Place | None = None
    second: Place | None = None


class Sweep(Study):
    type: Literal["sweep"]
    over: Literal["seeds", "rates"]
    trials: Annotated[int, Field(ge=2, le=limits.TRIALS)] = 100
    epochs: Annotated[int, Field(ge=1, le=limits.EPOCHS)] = 1000


class Race(Study):
    """Trains other runs from the same start, in place of the last race's. By default, the other optimisers.

    Each has its changes to `training`, and may have `dropout` and `init`.
    """

    type: Literal["race"]
    runs: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=RIVALS)] | None = None
    epochs: Annotated[int, Field(ge=1, le=limits.EPOCHS)] | None = None


class Pin(Command):
    """Keeps the run as it now stands, to compare the next ones with."""

    type: Literal["pin"]


class Unpin(Command):
    """Without a slot, all that are on show."""

    type: Literal["unpin"]
    slot: Count | None = None


RunCommand = (
    Look
    | Play
    | Train
    | TurnSample
    | KeepTraining
    | SetPace
    | Move
    | GoToPhase
    | Seek
    | Cancel
    | TrySample
    | TryPicture
    | Configure
    | Toggle
    | SetParameter
    | SetSample
    | Undo
    | Redo
    | Discard
    | Open
    | Restart
    | ApplyRemedy
    | OpenTrial
    | StartAt
    | Reshape
    | ChangeLayer
    | AddLayer
    | AdjustInit
    | Wire
    | Rewire
    | ToggleNames
    | NameNeuron
    | ChooseData
    | AdjustData
    | AddPoint
    | ErasePoint
    | CheckGradient
    | CompareGradients
    | SurveyLandscape
    | Sweep
    | Race
    | Pin
    | Unpin
)
