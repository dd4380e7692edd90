"""What a page can ask of its room."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from app.links import Notation
from bpengine import Parameter, limits
from bpengine.data import InlineData, NamedData
from bpengine.experiment import Activation, Cost, Init, Positive
from bpengine.schema import Count, Model, Number, Seed

Pace = Literal["phase", "sample", "epoch", "max"]
JobName = Literal["seek", "check", "gradients", "landscape", "sweep"]

PICTURE_SIDE = 84


class Place(Model):
    """A neuron, which also stands for its bias, or with a source the weight into it."""

    layer: Count
    neuron: Count
    source: Count | None = None

    @property
    def parameter(self) -> Parameter:
        return Parameter(self.layer, self.neuron, self.source)

    def lies_in(self, layers: Sequence[int]) -> bool:
        if self.layer >= len(layers) or self.neuron >= layers[self.layer]:
            return False
        return self.source is None or (self.layer > 0 and self.source < layers[self.layer - 1])


class Selection(Place):
    """The formula bar explains it in the phase in which it was made, and otherwise follows the phase."""

    bias: bool = False
    target: bool = False
    topic: Literal["sum", "error", "gradient", "change"] | None = None
    phase: Count = 0


class View(Model):
    """What the room's owner is looking at. It survives a reload, and a class sees the same."""

    notation: Notation | None = None
    selection: Selection | None = None
    sample: Count = 0
    digits: int = Field(default=4, ge=2, le=10)
    detail: Literal["formula", "matrices", "batch", "check"] = "formula"
    panel: Literal["prediction", "landscape", "gradients", "sweep", "pictures", "digit"] = "prediction"
    chart: Literal["delta", "change", "weight"] = "delta"


class Command(Model):
    pass


class Look(Command):
    type: Literal["look"]
    changes: dict[str, Any]


class Play(Command):
    """Without `playing`, toggles."""

    type: Literal["play"]
    playing: bool | None = None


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


class SetParameter(Command):
    type: Literal["set_parameter"]
    place: Place
    value: Number


class SetSample(Command):
    """Changes one number of the sample on show."""

    type: Literal["set_sample"]
    part: Literal["inputs", "targets"]
    neuron: Count
    value: Number


class Undo(Command):
    type: Literal["undo"]


class Rebuild(Command):
    """A command that begins a new run."""


class Open(Rebuild):
    type: Literal["open"]
    example: str = "xor"
    link: str | None = None


class Restart(Rebuild):
    """From the same starting weights, or from new ones that this seed draws."""

    type: Literal["restart"]
    seed: Seed | None = None


class OpenTrial(Rebuild):
    """One run of the last sweep, from its start."""

    type: Literal["open_trial"]
    index: Count


class Reshape(Rebuild):
    type: Literal["reshape"]
    hidden: list[Positive] | None = None
    activations: list[Activation] | None = None
    cost: Cost | None = None
    init: Init | None = None


class ChooseData(Rebuild):
    type: Literal["choose_data"]
    data: NamedData | InlineData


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


RunCommand = (
    Look
    | Play
    | SetPace
    | Move
    | GoToPhase
    | Seek
    | Cancel
    | TrySample
    | TryPicture
    | Configure
    | SetParameter
    | SetSample
    | Undo
    | Open
    | Restart
    | OpenTrial
    | Reshape
    | ChooseData
    | CheckGradient
    | CompareGradients
    | SurveyLandscape
    | Sweep
)
