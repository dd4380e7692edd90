"""Every message on the socket. Run as a module, it prints the schema behind the page's types."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from app.classroom.attendance import Attendance
from app.classroom.classroom import Calls, Caption, Headcount
from app.classroom.commands import ClassCommand
from app.classroom.following import Standing
from app.session.commands import Open, RunCommand
from app.session.formula_commands import FormulaCommand
from app.session.parts.curves import Curves, Rivals, WeightCurve
from app.session.parts.flow import Flow
from app.session.parts.graph import FormulaGraph
from app.session.parts.histograms import Histograms
from app.session.parts.notice import Notice
from app.session.parts.points import Points
from app.session.parts.prediction import Prediction
from app.session.parts.question import Question, Reply
from app.session.parts.saving import Saving
from app.session.parts.setup import Setup
from app.session.parts.status import Status
from app.session.parts.step import Step
from app.session.parts.studies import Checked, Diagnosis, Gradients, Landscape, SweepResult
from app.session.parts.workings import Workings
from app.session.quiz_commands import QuizCommand
from app.session.reporter import Looking
from app.session.wire import Part
from bpengine.schema import Model

Token = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class Own(Model):
    """The first message of a room's owner. If there is no such room yet, `start` makes it.

    `browser` is the same for all tabs of one browser, which together get a share of the server.
    """

    type: Literal["own"]
    secret: Token
    start: Open | None = None
    browser: Token | None = None


class Follow(Model):
    """The first message of a pupil."""

    type: Literal["follow"]
    pupil: Token


class Parts(Part):
    """The parts that frames carry, by name."""

    setup: Setup
    status: Status
    looking: Looking
    step: Step
    standing: Standing | None
    workings: Workings
    points: Points | None
    prediction: Prediction
    curves: Curves
    rivals: Rivals | None
    histograms: Histograms | None
    weight_curve: WeightCurve | None
    check: Checked | None
    gradients: Gradients | None
    landscape: Landscape | None
    sweep: SweepResult | None
    trouble: Diagnosis | None
    graph: FormulaGraph | None
    flow: Flow | None
    notice: Notice
    saving: Saving
    classroom: Headcount
    attendance: Attendance
    calls: Calls
    caption: Caption
    question: Question | None
    reply: Reply | None


Hello = Annotated[Own | Follow, Field(discriminator="type")]
AnyCommand = Annotated[RunCommand | FormulaCommand | QuizCommand | ClassCommand, Field(discriminator="type")]
HELLO: TypeAdapter[Hello] = TypeAdapter(Hello)
COMMAND: TypeAdapter[AnyCommand] = TypeAdapter(AnyCommand)


class Messages(BaseModel):
    hello: Hello
    command: AnyCommand


class _WithoutFieldTitles(GenerateJsonSchema):
    """A title would give every field a type of its own."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schema() -> dict[str, object]:
    """What the server sends always has all its keys; what it accepts may leave out the defaults."""
    roots = [
        ("parts", "serialization", TypeAdapter(Parts)),
        ("messages", "validation", TypeAdapter(Messages)),
    ]
    references, definitions = TypeAdapter.json_schemas(roots, schema_generator=_WithoutFieldTitles)  # type: ignore[arg-type]
    properties = {name: reference for (name, _), reference in references.items()}
    return {
        "title": "Protocol",
        "type": "object",
        "additionalProperties": False,
        "properties": properties,
        **definitions,
    }


if __name__ == "__main__":
    print(json.dumps(schema()))
