"""What a lesson file holds, and the course that the page takes through it."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, StrictBool, field_validator, model_validator

from app.session import commands
from app.session.formula_commands import Unfold
from app.session.laid import opened
from app.session.replay import too_long
from app.teaching.questions import AnyValue
from bpengine import InputError
from bpengine.runs.formats import Format
from bpengine.schema import Model
from bpengine.step.architecture import Place
from bpengine.step.notations import USUAL, NotationName
from bpengine.step.set_up import Training

LESSONS: Format[dict[str, Any]] = Format()
SLIDES = 60
COMMANDS = 50
"""For one screen, counted from its `open`."""

Words = Annotated[str, Field(min_length=1, max_length=400)]


class Text(Model):
    en: Words
    de: Words | None = None
    cs: Words | None = None


# These three are checked more closely than on the socket, so that a slip shows before the lesson.
class Open(commands.Open):
    @field_validator("example")
    @classmethod
    def _exists(cls, name: str) -> str:
        opened(commands.Open(type="open", example=name))
        return name


class Look(commands.Look):
    @field_validator("changes")
    @classmethod
    def _fit(cls, changes: dict[str, Any]) -> dict[str, Any]:
        commands.View.model_validate(changes)
        return changes


class Configure(commands.Configure):
    @field_validator("changes")
    @classmethod
    def _fit(cls, changes: dict[str, Any]) -> dict[str, Any]:
        Training.model_validate(changes)
        return changes


SlideCommand = Annotated[
    Open
    | Look
    | Configure
    | commands.GoToPhase
    | commands.SetPace
    | commands.Play
    | commands.Train
    | Unfold
    | commands.SetParameter
    | commands.SetSample
    | commands.TrySample
    | commands.Replay
    | commands.Restart
    | commands.Reshape
    | commands.ChooseData
    | commands.Sweep
    | commands.Race,
    Field(discriminator="type"),
]


def _replays_once(script: list[SlideCommand]) -> list[SlideCommand]:
    if sum(command.type == "replay" for command in script) > 1:
        raise too_long()
    return script


Script = Annotated[list[SlideCommand], Field(max_length=COMMANDS), AfterValidator(_replays_once)]


class Choice(Text):
    right: StrictBool = False


class Question(Model):
    text: Text
    answer: Text
    reveal: Script = Field(default=[])
    ask: AnyValue | None = None
    choices: list[Choice] = Field(default=[], max_length=5)
    hint: Text | None = None
    """After a wrong choice."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.choices and not any(choice.right for choice in self.choices):
            raise InputError("One of the choices for “{name}” needs right = true.", name=self.text.en)
        return self


class Slide(Model):
    text: Text
    setup: Script = Field(default=[])
    question: Question | None = None
    only: NotationName | None = None
    drag: list[Place] | Literal["all"] = Field(default=[])
    """The weights and biases that get a slider."""


class Screen(Model):
    """What one press of the remote shows. Its course's `commands[first:end]` build it from scratch."""

    slide: int
    answered: bool
    first: int
    end: int


class Course(Model):
    """A lesson in one notation."""

    slides: list[Slide]
    commands: list[SlideCommand]
    screens: list[Screen]


class Lesson(Model):
    format: Literal[1] = 1
    title: Text
    slides: list[Slide] = Field(min_length=1, max_length=SLIDES)

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, document: object) -> object:
        return LESSONS.read(document)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.courses()
        return self

    def courses(self) -> dict[NotationName, Course]:
        """Its words about errors may be false in a notation that its author did not think of."""
        named = {slide.only for slide in self.slides if slide.only}
        asked = {slide.question.ask.kind for slide in self.slides if slide.question and slide.question.ask}
        fits_all = not named and not asked & {"delta", "error"}
        looks = (each for slide in self.slides for each in slide.setup if each.type == "look")
        named |= {name for each in looks if (name := each.changes.get("notation"))}
        fitting = [name for name in get_args(NotationName) if fits_all or name in USUAL or name in named]
        return {notation: self._course(notation) for notation in fitting}

    def _course(self, notation: NotationName) -> Course:
        slides: list[Slide] = []
        script: list[SlideCommand] = []
        screens = []
        for index, slide in enumerate(self.slides):
            if slide.only not in (None, notation):
                continue
            parts = {"setup": slide.setup} | (
                {"question.reveal": slide.question.reveal} if slide.question else {}
            )
            for key, part in parts.items():
                script += part
                first = _start(script, key=f"slides[{index}].{key}")
                phases = [each.phase for each in script[first:] if each.type == "phase"]
                script[len(script) - len(part) :] = [_in_phase(each, (phases or [0])[-1]) for each in part]
                screens.append(
                    Screen(slide=len(slides), answered=key != "setup", first=first, end=len(script))
                )
            slides.append(slide)
        if not slides:
            raise InputError("slides: none is left for the notation “{notation}”.", notation=notation)
        return Course(slides=slides, commands=script, screens=screens)


def _in_phase(command: SlideCommand, phase: int) -> SlideCommand:
    """The page marks a selection only in the phase in which it was made. A slide's is made in the slide's."""
    if command.type != "look" or not (selection := command.changes.get("selection")):
        return command
    return command.replace(changes=command.changes | {"selection": {"phase": phase} | selection})


def _start(script: list[SlideCommand], key: str) -> int:
    """Where the script last opened an experiment. From there on it must give the same screen each time."""
    types = [command.type for command in script]
    if "open" not in types:
        raise InputError("{key} must begin with an “open” command.", key=key)
    first = len(types) - 1 - types[::-1].index("open")
    types = types[first:]
    if len(types) > COMMANDS:
        raise InputError("{key}: at most {limit} commands may follow an “open”.", key=key, limit=COMMANDS - 1)
    types = ["play" if each == "train" else each for each in types]
    if "play" in types and set(types[types.index("play") + 1 :]) - {"look"}:
        raise InputError("{key}: only “look” may follow “play”. Begin again with “open”.", key=key)
    return first
