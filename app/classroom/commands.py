"""What a teacher can ask of her class."""

from typing import Literal

from pydantic import Field

from app.session.commands import Command
from app.session.lessons.model import Text
from bpengine.step.notations import NotationName


class StartClass(Command):
    """The notation is that of the teacher's language, so that pupils of every language see what she sees."""

    type: Literal["start_class"]
    notation: NotationName = "layers"


class EndClass(Command):
    type: Literal["end_class"]


class Admit(Command):
    """Opens the class to newcomers, or closes it. Pupils who are in can always come back."""

    type: Literal["admit"]
    newcomers: bool


class CallBack(Command):
    type: Literal["call_back"]


class Tell(Command):
    """The words of the lesson that are on the teacher's screen."""

    type: Literal["tell"]
    texts: list[Text] = Field(max_length=2)


ClassCommand = StartClass | EndClass | Admit | CallBack | Tell
