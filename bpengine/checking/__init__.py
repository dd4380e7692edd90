"""Check my working: someone's own numbers for a step, from paper or from her code, against the engine's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bpengine.checking import formulas
from bpengine.checking.given import from_document, one, read
from bpengine.checking.judging import judge
from bpengine.checking.telling import as_text, sides_of
from bpengine.errors import InputError
from bpengine.formula.experiment import Formula
from bpengine.runs.experiment import Experiment
from bpengine.runs.run import Run
from bpengine.step.mistakes import GateMistake, Mistake
from bpengine.step.notations import NOTATIONS
from bpengine.step.working import Working


@dataclass(frozen=True)
class Wrong:
    key: str
    """Its place in her numbers, such as `layers[0].delta[0][1]`."""
    given: float
    expected: float
    working: str


@dataclass(frozen=True)
class Verdict:
    right: bool
    first_wrong: Wrong | None
    mistake: Mistake | GateMistake | None
    hint: str | None
    checked: int
    wrong: int
    """Of the numbers that were checked."""

    def __bool__(self) -> bool:
        return self.right

    def __str__(self) -> str:
        if not (first := self.first_wrong):
            return f"Right. Numbers checked: {self.checked}."
        return (
            f"First wrong: {first.key} is {first.given:.9g}, but should be {first.expected:.9g}.\n"
            f"{f'Likely mistake: {self.mistake}. ' if self.mistake else ''}{self.hint}\n"
            f"{first.working}\n"
            f"Numbers checked: {self.checked}. Wrong: {self.wrong}."
        )


def check(experiment: Experiment | Formula | Run, numbers: Mapping[str, Any]) -> Verdict:
    """`numbers` is any part of what `backflow trace --json` prints, as lists, NumPy arrays or tensors."""
    if isinstance(experiment, Formula):
        return _check_formula(experiment, numbers)
    run = experiment if isinstance(experiment, Run) else Run(experiment)
    given = from_document(numbers, working := Working(run.peek()))
    if (step := numbers.get("step")) not in (None, run.position.step + 1):
        raise InputError(
            "These numbers are of step {given}, but the next one is {step}.",
            given=str(step)[:20],
            step=run.position.step + 1,
        )
    judgement = judge(given)
    checked = sum(int(written.is_there.sum()) for written in given.values())
    if not (fault := judgement.first):
        return Verdict(True, None, None, None, checked, 0)
    term, place, cause = fault
    values = float(given[term].values[place]), float(working.evaluate(term)[place])
    first = Wrong(given.key(term, place), *values, as_text(sides_of(fault, working, NOTATIONS["layers"])))
    wrong = sum(int(faults.sum()) for faults in judgement.wrong.values())
    return Verdict(
        False, first, cause.mistake, cause.hint.format(factor=f"{cause.factor:.4g}"), checked, wrong
    )


def _check_formula(formula: Formula, numbers: Mapping[str, Any]) -> Verdict:
    found = [
        (key, spot, read(one(each, key), key)) for key, spot, each in formulas.from_document(numbers, formula)
    ]
    found = [(key, spot, number) for key, spot, number in found if not math.isnan(number[1])]
    right = formulas.worked(formula)
    # A trace has some numbers twice. The one further from the right number decides.
    found.sort(
        key=lambda each: abs(each[2][0] - right.get(each[1], 0)) if math.isfinite(each[2][0]) else math.inf
    )
    keys, given = {spot: key for key, spot, _ in found}, {spot: number for _, spot, number in found}
    wrong, _, cause = formulas.judge(formula, given)
    if not cause:
        return Verdict(True, None, None, None, len(given), 0)
    first = Wrong(
        keys[wrong[0]], given[wrong[0]][0], right[wrong[0]], as_text(formulas.sides_of(wrong[0], formula))
    )
    return Verdict(False, first, cause.mistake, cause.hint, len(given), len(wrong))
