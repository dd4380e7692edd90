"""What pages are told about a question. Texts are in English, and the page translates them."""

from collections import Counter
from collections.abc import Mapping
from typing import get_args

from app.session.wire import Part
from app.teaching.answers import FEWEST_DIGITS, OUTCOMES, Problem, described
from app.teaching.gate_questions import GateProblem
from app.teaching.givens import Givens
from app.teaching.poll import Form, Poll, Practice, Sign, Stage, sign_of
from app.teaching.questions import AnyValue, Value
from bpengine.errors import N_
from bpengine.maths.terms import Name, Quantity, leaves
from bpengine.step.explanations import Book
from bpengine.step.mistakes import MISTAKES
from bpengine.step.notation import Notation
from bpengine.step.notations import NotationName
from bpengine.step.wiring import Wiring
from bpengine.step.working import Working

# With fewer answers, totals would show what a single pupil said.
FEWEST_FOR_TOTALS = 5

_SIGNS: dict[Sign, str] = {"negative": N_("negative"), "zero": N_("zero"), "positive": N_("positive")}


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


class GivenNumber(Part):
    name: Name
    layer: int
    neuron: int
    source: int | None
    sample: int | None
    number: float


class GivenRest(Part):
    """What the terms that are not listed add up to. `each` is one of them, in shorthand."""

    terms: int
    each: str
    number: float


class Brief(Part):
    """All that it takes to answer, in one notation."""

    numbers: list[GivenNumber]
    rests: list[GivenRest]
    functions: list[int]
    """The layers whose activation functions it takes."""
    rules: list[str]
    """In shorthand, those in which books differ."""


class Question(Part):
    poll: int
    round: int
    stage: Stage
    form: Form
    value: AnyValue | None
    aided: bool
    digits: int
    """The significant digits that are asked for."""
    briefs: dict[str, Brief]
    """By notation. A question about a formula has none."""
    givens: dict[str, float]
    """Of a question about a formula, by their symbols."""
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
    first: str | None = None
    """In a practice, the first answer to this question."""


def describe_question(
    poll: Poll,
    number: int,
    problem: Problem | GateProblem | None,
    step: Working,
    notations: Mapping[NotationName, Notation],
) -> Question:
    notation = next(iter(notations.values()))
    counted = poll.stage != "open" and len(poll.answers) >= FEWEST_FOR_TOTALS
    return Question(
        poll=number,
        round=poll.round,
        stage=poll.stage,
        form=poll.form,
        value=poll.value,
        aided=poll.aided,
        digits=problem.digits if problem and poll.form == "number" else FEWEST_DIGITS,
        givens=problem.givens if isinstance(problem, GateProblem) else {},
        briefs={}
        if isinstance(problem, GateProblem)
        else {
            name: _brief(
                step, each, problem.value if problem else None, problem.givens.get(name) if problem else None
            )
            for name, each in notations.items()
        },
        choices=_choices(poll.form, notation),
        practice=poll.practice,
        totals=_totals(poll, notation) if counted else None,
        solution=None if poll.is_hidden else _solution(poll, problem, notation),
    )


def describe_reply(poll: Poll | None, number: int, pupil: str, notation: Notation) -> Reply | None:
    if poll is None or (given := poll.answers.get(pupil)) is None:
        return None
    if not poll.gives_verdicts:
        return Reply(poll=number, text=given.text, credited=None, feedback=None)
    verdict = given.verdict
    missed = verdict.outcome == "wrong" and not (poll.is_hidden and poll.form == "number")
    feedback = N_("Not this time.") if missed else verdict.feedback(notation)
    return Reply(poll=number, text=given.text, credited=verdict.credited, feedback=feedback, first=poll.first)


def _brief(step: Working, notation: Notation, value: Value | None, givens: Givens | None) -> Brief:
    """Without givens, it is for checking the whole step, whose numbers the page has."""
    training = step.trace.training
    book, depth = Book.of(step.trace, notation), len(step.activations)
    used = givens.used if givens else step.rules.keys()
    meets_target = any(leaf.name == "target" for family in used for leaf in leaves(step.rules[family]))
    rules = [Quantity("cost", depth)] if meets_target else []
    if not training.is_plain and (change := next((each for each in used if each.name == "change"), None)):
        rules += book.renewed(change)
    # Books differ in the sign of δ and of θ, so these are stated wherever the answer rests on them.
    errors = [value.quantity.name] if value else []
    if notation.error == "delta" and "delta" in notation.negated and errors != ["a"]:
        errors.append("delta")
    meanings = [meaning for name, meaning in notation.meanings.items() if name in errors]
    if notation.thresholds and (not value or value.kind in ("activation", "bias")):
        rules.insert(0, Quantity("z", value.layer if value else depth))
    return Brief(
        numbers=[
            _given(quantity, number, step.trace.wiring)
            for quantity, number in (givens.numbers.items() if givens else ())
        ],
        rests=[
            GivenRest(terms=terms, each=book.in_symbols(each), number=number)
            for terms, each, number in (givens.rests if givens else ())
        ],
        functions=sorted({family.layer for family in used if family.name in ("a", "slope")}),
        rules=[*meanings, *map(book.stated, rules)],
    )


def _given(quantity: Quantity, number: float, wiring: Wiring) -> GivenNumber:
    indices = (quantity.neuron, quantity.source, quantity.sample)
    neuron, source, sample = (index if isinstance(index, int) else None for index in indices)
    return GivenNumber(
        name=quantity.name,
        layer=quantity.layer,
        neuron=neuron or 0,
        source=None if source is None else wiring.parameter(quantity).source,
        sample=sample,
        number=number,
    )


def _choices(form: Form, notation: Notation) -> list[Choice]:
    if form == "mistake":
        return [Choice(key=key, name=described(key, notation).name) for key in MISTAKES]
    return [Choice(key=sign, name=_SIGNS[sign]) for sign in get_args(Sign) if form == "sign"]


def _totals(poll: Poll, notation: Notation) -> list[Total]:
    names = {choice.key: choice.name for choice in _choices(poll.form, notation)}
    groups: Counter[tuple[str, bool]] = Counter()
    for given in poll.answers.values():
        outcome, mistake = given.verdict
        name = names.get(given.text) or (described(mistake, notation).name if mistake else OUTCOMES[outcome])
        groups[name, poll.gives_verdicts and given.verdict.credited] += 1
    totals = [Total(name=name, count=count, right=right) for (name, right), count in groups.items()]
    return sorted(totals, key=lambda total: (not total.right, -total.count, total.name))


def _solution(poll: Poll, problem: Problem | GateProblem | None, notation: Notation) -> Solution:
    number = problem.right if problem else None
    key = poll.planted if number is None else sign_of(number)
    slips = problem.candidates if problem and poll.form == "number" else []
    return Solution(
        number=number,
        choice=next((choice for choice in _choices(poll.form, notation) if choice.key == key), None),
        usual=[WrongNumber(name=described(mistake, notation).name, number=wrong) for mistake, wrong in slips],
    )
