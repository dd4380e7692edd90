"""What a page can ask about questions and practice."""

from typing import Annotated, Literal

from pydantic import Field

from app.session.commands import Command, Rebuild
from app.teaching.questions import AnyValue
from bpengine import limits
from bpengine.schema import Count
from bpengine.step.mistakes import Mistake
from bpengine.step.notations import NotationName

ExerciseNumber = Annotated[int, Field(strict=True, ge=1, le=limits.SEED)]


class Ask(Command):
    """With `aided`, the formula stays on show, without its result."""

    type: Literal["ask"]
    value: AnyValue
    sign_only: bool = False
    aided: bool = False


class PlantMistake(Command):
    """Without a mistake, draws one: the teacher's screen is on the wall."""

    type: Literal["plant_mistake"]
    mistake: Mistake | None = None


class Conduct(Command):
    """`collect` ends a round and gives the hints, but not the value. `withdraw` ends the question.

    With `poll`, it is ignored once that round is over, so that a doubled or late one does no harm.
    """

    type: Literal["collect", "another_round", "reveal", "withdraw"]
    poll: Count | None = None


class Answer(Command):
    """A number as it was typed, a sign or a mistake. `poll` keeps a late answer out of the next round."""

    type: Literal["answer"]
    poll: Count
    text: str = Field(max_length=200)


class FreshNumbers(Rebuild):
    """The same network with friendly numbers of its own. Without a number, draws one."""

    type: Literal["fresh_numbers"]
    number: ExerciseNumber | None = None


class Practise(Rebuild):
    """The next question of a practice, or else the first one about fresh numbers."""

    type: Literal["practise"]
    notation: NotationName = "layers"
    number: ExerciseNumber | None = None


QuizCommand = Ask | PlantMistake | Conduct | Answer | FreshNumbers | Practise
