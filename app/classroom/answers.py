"""Reading a number as a pupil types it, and judging it."""

import math
import re
from collections.abc import Mapping
from decimal import Context, Decimal
from typing import Literal, NamedTuple

import numpy as np

from app.classroom import rework
from app.classroom.mistakes import MISTAKES, Mistake, candidates
from app.classroom.questions import Value
from app.i18n import N_
from bpengine import InputError, Trace

Outcome = Literal["right", "follows", "mistake", "close", "wrong"]

LONGEST = 40
# Below this, a value is what floating-point arithmetic leaves of a true 0.
NOISE = 1e-14
CLOSE = 0.02

_SPELLINGS = str.maketrans(",−–—‐⁄÷:·×x", ".----///***")
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?"
_ANSWER = re.compile(rf"[=≈]?({_NUMBER})(?:/({_NUMBER}))?", re.ASCII)

_FEEDBACK: dict[Outcome, str] = {
    "right": N_("Right."),
    "follows": N_("This follows correctly from your earlier answer. The slip was there."),
    "close": N_("Close. Round only at the end, and give at least two significant digits."),
    "wrong": N_("Not yet. Go through it once more, factor by factor."),
}


class Verdict(NamedTuple):
    outcome: Outcome
    mistake: Mistake | None = None

    @property
    def credited(self) -> bool:
        return self.outcome in ("right", "follows")

    @property
    def feedback(self) -> str:
        """In English: pass it through `t`."""
        return MISTAKES[self.mistake].hint if self.mistake else _FEEDBACK[self.outcome]


def parse(text: str) -> Decimal:
    """A Decimal, because it remembers how many digits were typed."""
    typed = _ANSWER.fullmatch(_tidy(text)) if len(text) <= LONGEST else None
    if typed is None:
        raise InputError("Type one number, such as {decimal} or 3/4.", decimal=-0.75)
    number, divisor = Decimal(typed[1]), Decimal(typed[2] or 1)
    if divisor == 0:
        raise InputError("A fraction cannot have 0 below the line.")
    if typed[2]:
        number = Context(prec=10).divide(number, divisor)
    if not math.isfinite(number):
        raise InputError("This number is too large.")
    return number


def judge(
    trace: Trace, value: Value, answer: Decimal, earlier: Mapping[Value, Decimal] | None = None
) -> Verdict:
    """`earlier` holds the same pupil's answers about other values of the same step."""
    right = value.of(trace)
    if is_rounding(answer, right):
        return Verdict("right")
    traces = [trace]
    if before := {asked: given for asked, given in (earlier or {}).items() if asked.turn < value.turn}:
        slips = [asked for asked, given in before.items() if not is_rounding(given, asked.of(trace))]
        traces.append(_as_worked(trace, before))
        if is_rounding(answer, value.of(traces[-1])):
            return Verdict("follows" if slips else "right")
    fitting = {
        mistake
        for step in traces
        for mistake, number in candidates(step, value)
        if is_rounding(answer, number)
    }
    if len(fitting) == 1:
        return Verdict("mistake", fitting.pop())
    one_digit = float(answer) == float(f"{right:.1g}")
    return Verdict("close" if one_digit or math.isclose(answer, right, rel_tol=CLOSE) else "wrong")


def is_rounding(answer: Decimal, number: float) -> bool:
    """Whether the answer is this number to two or more significant digits. A tie may go either way."""
    if not math.isfinite(number):
        return False
    if answer == 0 or number == 0:
        return answer == 0 and abs(number) < NOISE
    # The zeros that end a whole number only hold places, and those that end a decimal may be left out.
    written = answer.normalize() if answer.as_tuple().exponent == 0 else answer
    last_place = min(int(written.as_tuple().exponent), Decimal(number).adjusted() - 1)
    return abs(float(answer) - number) <= 10.0**last_place / 2 + abs(number) * 1e-12


def _as_worked(trace: Trace, answers: Mapping[Value, Decimal]) -> Trace:
    with np.errstate(all="ignore"):
        for value in sorted(answers, key=lambda value: value.turn):
            trace = rework.with_value(trace, value, float(answers[value]))
    return trace


def _tidy(text: str) -> str:
    text = text.lower().translate(_SPELLINGS)
    # A space between digits may group them in threes. Any other is kept, so that “1 1/2” is not 11/2.
    text = re.sub(r"(?<!\d)\s+|\s+(?!\d)|(?<=\d)\s(?=\d{3}(?![\d/]))|(?<=[.\s]\d{3})\s", "", text)
    return text.replace("*10^", "e")
