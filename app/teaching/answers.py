"""A value as a problem to solve: the digits that it takes, its givens, and the judging of an answer."""

import math
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Literal, NamedTuple

from app.teaching.givens import Givens
from app.teaching.mistakes import MOST_DIGITS, Candidate, candidates, differ, last_unit
from app.teaching.questions import Value
from bpengine import InputError, Trace
from bpengine.errors import N_
from bpengine.step.mistakes import GATE_MISTAKES, MISTAKES, Description, GateMistake, Mistake
from bpengine.step.notation import Notation
from bpengine.step.notations import NOTATIONS, USUAL, NotationName
from bpengine.step.working import Working, without_noise

Outcome = Literal["right", "follows", "mistake", "unchanged", "close", "wrong"]

FEWEST_DIGITS = 2
CLOSE = 0.02

OUTCOMES: dict[Outcome, str] = {
    "right": N_("Right"),
    "follows": N_("Right after an earlier slip"),
    "unchanged": N_("Not updated"),
    "close": N_("Nearly right"),
    "wrong": N_("Something else"),
}
_FEEDBACK: dict[Outcome, str] = {
    "right": N_("Right."),
    "follows": N_("This follows correctly from your earlier answer. The slip was there."),
    "unchanged": N_("That is its value before the update. Add the change."),
    "close": N_("Close. Round only at the end, and give as many digits as the question asks for."),
    "wrong": N_("Not yet. Go through it once more, factor by factor."),
}


def described(mistake: Mistake | GateMistake, notation: Notation) -> Description:
    """In words that this notation has."""
    if mistake == "bias" and notation.thresholds:
        return Description(N_("Threshold never learns"), N_("A threshold learns too: its input is −1."))
    if mistake == "too_early" and not notation.meanings:
        return MISTAKES[mistake]._replace(hint=N_("All gradients first, then the new weights."))
    return dict([*MISTAKES.items(), *GATE_MISTAKES.items()])[mistake]


class Verdict(NamedTuple):
    outcome: Outcome
    mistake: Mistake | GateMistake | None = None

    @property
    def credited(self) -> bool:
        return self.outcome in ("right", "follows")

    def feedback(self, notation: Notation) -> str:
        """In English: pass it through `t`."""
        return described(self.mistake, notation).hint if self.mistake else _FEEDBACK[self.outcome]


class Problem:
    """Its numbers, and the answers to it, have the signs of its notations, which must ask for it alike."""

    def __init__(
        self, trace: Trace, value: Value, notations: Mapping[NotationName, Notation] | None = None
    ) -> None:
        self.notations = notations or {name: NOTATIONS[name] for name in USUAL}
        self.notation = next(iter(self.notations.values()))
        self.value, self.working = value, Working(without_noise(trace))
        self.right = self._number(value, self.working)
        if not math.isfinite(self.right):
            raise InputError("This value has outgrown the computer, so it cannot be asked for.")
        self.candidates = self._candidates(self.working)
        asked = value.quantity
        before = self._sign(value) * replace(asked, name="value")
        self.old = self.working.number(before) if asked.name == "updated" else None
        others = [number for _, number in self.candidates] + ([self.old or 0] if self._changes() else [])
        self.digits = telling_digits(self.right, others)
        """The significant digits that tell the answer from the old value, and from each mistake."""
        tolerance = last_unit(self.right, self.digits) / 20
        found = {
            name: Givens.enough(self.working, asked, each, tolerance) for name, each in self.notations.items()
        }
        self.givens = {name: givens for name, givens in found.items() if givens}

    @property
    def objection(self) -> InputError | None:
        """Why this would be no fair question."""
        if self.value.kind == "bias" and not self.working.trace.training.train_biases:
            return InputError(self.notation.sentences["frozen"])
        wiring = self.working.trace.wiring
        if self.old is not None and wiring.parameter(self.value.quantity) in wiring.frozen:
            return InputError("That one is frozen, so it keeps its value. Ask for another.")
        if self.old is not None and not self._changes():
            return InputError(
                "That value hardly changes in this step, so copying it would be right. Ask for another."
            )
        if self.givens.keys() != self.notations.keys():
            return InputError("That value rests on more digits than can be shown. Ask for another.")
        return None

    def judge(self, answer: Decimal, earlier: Mapping[Value, Decimal] | None = None) -> Verdict:
        """`earlier` holds the same pupil's answers about other values of the same step."""
        value, found = self.value, self.candidates
        as_given = [self._sign(value) * givens.result for givens in self.givens.values()]
        if any(is_rounding(answer, number, self.digits) for number in (self.right, *as_given)):
            return Verdict("right")
        if before := {asked: given for asked, given in (earlier or {}).items() if self._rests_on(asked)}:
            own = Working(
                self.working.trace, taken={a.quantity: self._sign(a) * float(n) for a, n in before.items()}
            )
            if is_rounding(answer, self._number(value, own), self.digits):
                slipped = any(
                    not is_rounding(given, self._number(asked, self.working))
                    for asked, given in before.items()
                )
                return Verdict("follows" if slipped else "right")
            found = found + self._candidates(own)
        if self.old is not None and is_rounding(answer, self.old, self.digits):
            return Verdict("mistake", "bias") if value.kind == "bias" else Verdict("unchanged")
        return diagnosis(answer, self.right, found, self.digits)

    def _sign(self, value: Value) -> int:
        """Of an answer, against the engine's number."""
        return value.sign * value.turn(self.notation)

    def _number(self, value: Value, working: Working) -> float:
        return value.turn(self.notation) * value.of(working) + 0.0

    def _candidates(self, working: Working) -> list[Candidate]:
        turn = self.value.turn(self.notation)
        return [
            Candidate(mistake, turn * number + 0.0) for mistake, number in candidates(working, self.value)
        ]

    def _rests_on(self, other: Value) -> bool:
        own, trace = self.value.quantity, self.working.trace
        return other.quantity.family != own.family and Working(trace, taken={other.quantity: 0}).departs(own)

    def _changes(self) -> bool:
        return self.old is not None and differ(self.right, self.old, MOST_DIGITS)


def telling_digits(right: float, others: list[float]) -> int:
    """The fewest that tell the right number from all the others."""
    choices = range(FEWEST_DIGITS, MOST_DIGITS + 1)
    return next(digits for digits in choices if all(differ(right, other, digits) for other in others))


def diagnosis(answer: Decimal, right: float, found: list[Candidate], asked: int) -> Verdict:
    """Of an answer that is not right to the digits that were asked for."""
    # A short answer names a mistake only if it is not also the right one cut short.
    is_short = is_rounding(answer, right)
    for digits in (asked,) if is_short else (asked, FEWEST_DIGITS):
        if fitting := {mistake for mistake, number in found if is_rounding(answer, number, digits)}:
            return Verdict("mistake", fitting.pop()) if len(fitting) == 1 else Verdict("wrong")
    one_digit = float(answer) == float(f"{right:.1g}")
    is_close = is_short or one_digit or math.isclose(answer, right, rel_tol=CLOSE)
    return Verdict("close" if is_close else "wrong")


def is_rounding(answer: Decimal, number: float, digits: int = FEWEST_DIGITS) -> bool:
    """Whether the answer is this number to so many significant digits or more. A tie may go either way."""
    if not math.isfinite(number) or answer == 0 or number == 0:
        return answer == number
    # The zeros that end a whole number only hold places, and those that end a decimal may be left out.
    written = answer.normalize() if answer.as_tuple().exponent == 0 else answer
    unit = min(10.0 ** int(written.as_tuple().exponent), last_unit(number, digits))
    return abs(float(answer) - number) <= unit / 2 + abs(number) * 1e-12
