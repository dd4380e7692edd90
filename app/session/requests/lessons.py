"""Guided lessons, and worksheets for the network on show."""

from typing import Annotated

from pydantic import Field

from app.i18n import Language
from app.session import lessons, weight
from app.session.commands import GoToPhase, Rebuild
from app.session.lessons.model import Course, Script, Text
from app.session.quiz_commands import Conduct
from app.session.requests.errand import JSON_BYTES, Content, Errand
from app.teaching.practice import problem_of
from app.teaching.questions import AnyValue
from bpengine.numerals import read_number
from bpengine.schema import Count, Model
from bpengine.step.notations import NotationName

QUICK_REBUILDS = 3
SHEET_BYTES = 30_000


class OpenLesson(Model):
    title: Text
    courses: dict[NotationName, Course]


class SetUp(Model):
    commands: Script


class Attempt(Model):
    value: AnyValue
    text: Annotated[str, Field(max_length=200)]


class Judgement(Model):
    credited: bool
    feedback: str
    digits: int | None
    """The significant digits that are asked for, if more of them would have done."""


class Order(Model):
    variants: Count
    language: Language
    notation: NotationName
    thresholds: bool = False
    address: Annotated[str, Field(max_length=300)] | None
    """For the QR codes, if there are to be any. A server behind a proxy does not know it."""


async def read_lesson(errand: Errand) -> OpenLesson:
    """The body is a lesson file. Nothing is kept: the tab holds the lesson and its place in it."""
    document = await errand.body(JSON_BYTES)
    # The shipped lessons wait for nobody else's file.
    reading = errand.make if lessons.is_shipped(document) else errand.read
    lesson = await reading(lessons.parse, document)
    return OpenLesson(title=lesson.title, courses=lesson.courses())


async def set_up_slide(errand: Errand) -> None:
    """All in one go, so that nobody sees the screens on the way."""
    script = (await errand.json(SetUp, await errand.body(JSON_BYTES))).commands
    await errand.check_links(script)
    rebuilds = [command for command in script if isinstance(command, Rebuild)]
    player = errand.session.desk.player
    is_long = len(rebuilds) > QUICK_REBUILDS or await errand.ask(
        lambda: any(weight.builds_large(each, player.timeline) for each in rebuilds)
    )

    def obey() -> None:
        for command in (Conduct(type="withdraw"), GoToPhase(type="phase", phase=0), *script):
            errand.session.obey(command)
        errand.session.desk.speed_is_lent = True
        # A lesson stays in one notation, whichever examples it opens.
        errand.session.desk.suggest(None)

    await errand.ask(obey, heavy=is_long)


async def judge(errand: Errand) -> Judgement:
    """The answer of someone who takes a lesson alone. It gets the hints that a class gets."""
    attempt = await errand.json(Attempt, await errand.body(JSON_BYTES))
    answer, laid = read_number(attempt.text), await errand.laid()
    notations = await errand.ask(lambda: errand.session.desk.notations)
    subject = laid.formula if laid else await errand.make((await errand.timeline()).peek)
    problem = await errand.make(problem_of, subject, attempt.value, notations)
    verdict = problem.judge(answer)
    digits = problem.digits if verdict.outcome == "close" else None
    return Judgement(
        credited=verdict.credited, feedback=verdict.feedback(next(iter(notations.values()))), digits=digits
    )


async def make_worksheet(errand: Errand) -> Content:
    # It brings in jinja2 and segno.
    from app.teaching import worksheet

    order = await errand.json(Order, await errand.body(JSON_BYTES))
    # Saved, and not just set up, so that the first variant is the very step on show.
    laid = await errand.laid()
    experiment = laid.formula if laid else await errand.make((await errand.timeline()).saved)
    choices = order.variants, order.language, order.notation, order.address, order.thresholds
    size = SHEET_BYTES * min(order.variants, worksheet.VARIANTS)
    sheets = await errand.make(worksheet.render, experiment, *choices, size=size)
    return Content(sheets.encode(), "text/html")
