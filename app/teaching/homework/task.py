"""What a teacher sets, how a link holds it, and the numbers that each student gets."""

import hashlib
import re
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from app import links
from app.teaching.answers import Problem
from app.teaching.exercises import SAMPLES, TITLE_LENGTH, exercise, exercises
from app.teaching.gate_questions import GateProblem, variant
from app.teaching.practice import Subject, problem_of
from app.teaching.questions import AnyValue
from bpengine import Experiment, Formula, InputError, Run, limits
from bpengine.data import InlineData
from bpengine.runs import files
from bpengine.runs.formats import Format
from bpengine.schema import Model, Positive, named_errors
from bpengine.step.notation import Notation
from bpengine.step.notations import NotationName, notation_of

QUESTIONS = 12
# A variant in which a chosen question would be unfair gives way to another.
DRAWS = 20
TERMS_BYTES = 4000
HOMEWORKS: Format[dict[str, object]] = Format()


class Conventions(Model):
    notation: NotationName
    thresholds: bool = False

    def notations(self, given: Experiment | Formula) -> dict[NotationName, Notation]:
        names = () if isinstance(given, Formula) else given.network.wiring.names
        return {self.notation: notation_of(self.notation, self.thresholds, names)}


class Terms(Conventions):
    """All of a homework but its exercise."""

    format: Positive = HOMEWORKS.current
    title: Annotated[str, Field(max_length=TITLE_LENGTH)] = ""
    values: Annotated[list[AnyValue], Field(min_length=1, max_length=QUESTIONS)]
    variants: bool = False

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, document: object) -> object:
        return HOMEWORKS.read(document)


class Paper(NamedTuple):
    """One student's exercise, and its questions."""

    exercise: Experiment | Formula
    problems: list[Problem | GateProblem]


@dataclass(frozen=True)
class Homework:
    terms: Terms
    exercise: Experiment | Formula
    digest: bytes
    """Of what the link itself holds, so that a later version still knows its codes and variants."""

    @classmethod
    def read(cls, text: str) -> Self:
        """From any text with its link in it."""
        found = [re.search(rf"[#&;]{key}=([\w-]*)", text) for key in "hx"]
        if not found[0]:
            raise InputError("This is no homework. Give the link that the students got, or its file.")
        terms, given = (links.unpack(each[1] if each else "") for each in found)
        if len(terms) > TERMS_BYTES:
            raise links.damaged()
        with named_errors():
            homework = cls(
                Terms.model_validate_json(terms), files.parse(given), hashlib.sha256(terms + given).digest()
            )
        if not _is_one_step(homework.exercise) or len({*homework.terms.values}) < len(homework.terms.values):
            raise links.damaged()
        return homework

    @property
    def notations(self) -> dict[NotationName, Notation]:
        return self.terms.notations(self.exercise)

    def seed(self, student: str, draw: int = 0) -> int:
        """Number 1 would be the teacher's own."""
        mixed = hashlib.sha256(self.digest + f"{student} {draw}".encode()).digest()
        return 2 + int.from_bytes(mixed) % (limits.SEED - 1)

    def key(self, student: str) -> str:
        return f"{self.digest[:6].hex()}-{self.seed(student)}"

    def paper(self, student: str) -> Paper:
        for draw in range(DRAWS if self.terms.variants else 1):
            own = self._numbers(self.seed(student, draw))
            subject = subject_of(own)
            problems = [problem_of(subject, value, self.notations) for value in self.terms.values]
            if not (objection := next(filter(None, (each.objection for each in problems)), None)):
                return Paper(own, problems)
        assert objection
        raise objection

    def _numbers(self, seed: int) -> Experiment | Formula:
        given, varies = self.exercise, self.terms.variants
        if isinstance(given, Formula):
            return variant(given, seed, unlike=[given], fine=True) if varies else given
        return exercises(given, [seed], round_sums=False, fine=True)[0] if varies else exercise(given, 1)


def step_of(given: Experiment | Formula) -> Experiment | Formula:
    """Its next step on its own. What is too large to work by hand is refused."""
    return given if isinstance(given, Formula) else exercise(given, 1)


def subject_of(given: Experiment | Formula) -> Subject:
    return given if isinstance(given, Formula) else Run(given).peek()


def set_homework(given: Experiment | Formula, terms: Terms) -> str:
    """What follows the # of its link. The exercise comes last, since the page notices if that is cut off."""
    packed = links.pack(terms.model_dump(mode="json", exclude_defaults=True))
    fragment = f"#h={packed}&x={links.encode(step_of(given))}"
    # The teacher is to hear of a question that cannot be put, and not her students.
    homework = Homework.read(fragment)
    for student in "123":
        homework.paper(student)
    return fragment


def _is_one_step(given: Experiment | Formula) -> bool:
    """As `step_of` makes it. Nothing else is sure to be little work."""
    if isinstance(given, Formula):
        return True
    data, progress = given.data, given.progress
    return isinstance(data, InlineData) and len(data.inputs) <= SAMPLES and not (progress and progress.step)
