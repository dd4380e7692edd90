"""What pages are told about a class and its question. Texts are in English, and the page translates them."""

from collections import Counter
from typing import get_args

from app.classroom.mistakes import MISTAKES, candidates
from app.classroom.poll import Form, Poll, Practice, Sign, Stage, sign_of
from app.classroom.questions import Value
from app.i18n import N_
from app.live.wire import Part
from bpengine import Trace

# With fewer answers, totals would show what a single pupil said.
FEWEST_FOR_TOTALS = 5

_SIGNS: dict[Sign, str] = {"negative": N_("negative"), "zero": N_("zero"), "positive": N_("positive")}
_OUTCOMES = {
    "right": N_("Right"),
    "follows": N_("Right after an earlier slip"),
    "close": N_("Nearly right"),
    "wrong": N_("Something else"),
}


class Classroom(Part):
    """For the teacher alone."""

    on: bool
    pupils: int
    answered: int


class Calls(Part):
    """Goes up whenever pupils who try a copy are to come back."""

    count: int


class Choice(Part):
    key: str
    name: str


class Total(Part):
    name: str
    count: int
    right: bool


class WrongNumber(Part):
    name: str
    number: float


class Solution(Part):
    """`usual` holds what the mistakes would have given, for a show of hands."""

    number: float | None
    choice: Choice | None
    usual: list[WrongNumber]


class Question(Part):
    poll: int
    round: int
    stage: Stage
    form: Form
    value: Value | None
    aided: bool
    choices: list[Choice]
    practice: Practice | None
    totals: list[Total] | None
    solution: Solution | None


class Reply(Part):
    """One pupil's own answer, for that pupil alone."""

    poll: int
    text: str
    credited: bool | None
    feedback: str | None


def describe_question(poll: Poll, number: int, trace: Trace) -> Question:
    counted = poll.stage != "open" and len(poll.answers) >= FEWEST_FOR_TOTALS
    return Question(
        poll=number,
        round=poll.round,
        stage=poll.stage,
        form=poll.form,
        value=poll.value,
        aided=poll.aided,
        choices=_choices(poll.form),
        practice=poll.practice,
        totals=_totals(poll) if counted else None,
        solution=None if poll.is_hidden else _solution(poll, trace),
    )


def describe_reply(poll: Poll | None, number: int, pupil: str) -> Reply | None:
    if poll is None or (given := poll.answers.get(pupil)) is None:
        return None
    if not poll.gives_verdicts:
        return Reply(poll=number, text=given.text, credited=None, feedback=None)
    verdict = given.verdict
    missed = verdict.outcome == "wrong" and not (poll.is_hidden and poll.form == "number")
    feedback = N_("Not this time.") if missed else verdict.feedback
    return Reply(poll=number, text=given.text, credited=verdict.credited, feedback=feedback)


def _choices(form: Form) -> list[Choice]:
    if form == "mistake":
        return [Choice(key=key, name=mistake.name) for key, mistake in MISTAKES.items()]
    return [Choice(key=sign, name=_SIGNS[sign]) for sign in get_args(Sign) if form == "sign"]


def _totals(poll: Poll) -> list[Total]:
    names = {choice.key: choice.name for choice in _choices(poll.form)}
    groups: Counter[tuple[str, bool]] = Counter()
    for given in poll.answers.values():
        outcome, mistake = given.verdict
        name = names.get(given.text) or (MISTAKES[mistake].name if mistake else _OUTCOMES[outcome])
        groups[name, poll.gives_verdicts and given.verdict.credited] += 1
    totals = [Total(name=name, count=count, right=right) for (name, right), count in groups.items()]
    return sorted(totals, key=lambda total: (not total.right, -total.count, total.name))


def _solution(poll: Poll, trace: Trace) -> Solution:
    number = poll.value.of(trace) if poll.value else None
    key = poll.planted if number is None else sign_of(number)
    slips = candidates(trace, poll.value) if poll.value and poll.form == "number" else []
    return Solution(
        number=number,
        choice=next((choice for choice in _choices(poll.form) if choice.key == key), None),
        usual=[WrongNumber(name=MISTAKES[mistake].name, number=wrong) for mistake, wrong in slips],
    )
