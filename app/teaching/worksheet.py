"""A printable worksheet: a page for each variant, and then the key. One HTML file that needs nothing else."""

import base64
from functools import partial
from pathlib import Path
from typing import NamedTuple

import segno
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from app import links
from app.examples import EXAMPLES
from app.i18n import Language, format_number, translator
from app.teaching.answers import Problem, described
from app.teaching.exercises import exercises, questioned
from app.teaching.worksheet_formula import FormulaSheet, variants_of
from bpengine import Experiment, Formula, InputError, Run, Trace
from bpengine.maths.activations import ACTIVATIONS
from bpengine.printing.drawing import draw
from bpengine.printing.key import Key, is_exact
from bpengine.runs import files
from bpengine.step.mistakes import GATE_MISTAKES, MISTAKES
from bpengine.step.notations import NotationName, notation_of
from bpengine.step.working import without_noise

VARIANTS = 300
ROOT = Path(__file__).parents[2]

_templates = Environment(
    loader=FileSystemLoader(ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_templates.filters["written"] = lambda number, key: key.number(number)
# Choosing a mask would take most of a sheet's time.
_templates.filters["qr_code"] = lambda link: Markup(
    segno.make_qr(link, error="l", mask=0).svg_inline(border=0, omitsize=True, svgclass="qr", lineclass=None)
)


class Sheet(NamedTuple):
    trace: Trace
    key: Key
    link: str
    rounded: bool
    """Whether a given number has more digits than the sheet prints."""
    cost_after: float
    asked: list[Problem]
    wrong_numbers: dict[str, list[list[float]]]
    """By the name of the mistake, for each value of `asked`."""


def render(
    experiment: Experiment | Formula,
    variants: int,
    language: Language,
    notation: NotationName,
    base_url: str | None,
    thresholds: bool = False,
) -> str:
    """Without a `base_url`, the sheets have no link and no QR code."""
    if not 1 <= variants <= VARIANTS:
        raise InputError("A worksheet has from 1 to {limit} variants.", limit=VARIANTS)
    base = "" if base_url is None else links.base(base_url)
    sheets: list[Sheet] | list[FormulaSheet]
    if isinstance(experiment, Formula):
        template, formulas = "worksheet_formula.html", variants_of(experiment, variants)
        sheets = [
            FormulaSheet(one, language, base and links.address(base, one, language)) for one in formulas
        ]
    else:
        template, steps = "worksheet.html", exercises(experiment, range(1, variants + 1))
        sheets = [_sheet(one, language, notation, base, thresholds) for one in steps]
    return _templates.get_template(template).render(
        sheets=sheets,
        gate_mistakes=GATE_MISTAKES,
        title=_title(experiment, language),
        language=language,
        t=translator(language),
        draw=draw,
        activations=ACTIVATIONS,
        css=Markup((ROOT / "static/css/worksheet.css").read_text(encoding="utf-8")),
        fonts={"Inter": _font("inter"), "STIX Two Math": _font("stix-two-math")},
    )


def _sheet(
    exercise: Experiment, language: Language, name: NotationName, base_url: str, thresholds: bool
) -> Sheet:
    run = Run(exercise)
    trace = without_noise(run.peek())
    notation = notation_of(name, thresholds, trace.wiring.names)
    link = base_url and links.address(base_url, exercise, language, name, thresholds)
    given = [*run.network.parameters, *trace.inputs.flat, *trace.targets.flat]
    other_error = "error" if notation.error == "delta" else "delta"
    asked = [
        Problem(trace, value, {name: notation}) for value in questioned(trace) if value.kind != other_error
    ]
    found = [problem.candidates for problem in asked]
    wrong_numbers = {
        described(mistake, notation).name: [
            [number for cause, number in column if cause == mistake] for column in found
        ]
        for mistake in MISTAKES
    }
    return Sheet(
        trace,
        Key(
            trace,
            notation,
            language,
            max(problem.digits for problem in asked),
            partial(format_number, language=language),
        ),
        link,
        not all(map(is_exact, given)),
        trace.cost_with(trace.parameters),
        asked,
        {name: row for name, row in wrong_numbers.items() if any(row)},
    )


def _font(name: str) -> str:
    return base64.b64encode((ROOT / f"static/vendor/{name}.woff2").read_bytes()).decode()


def _title(experiment: Experiment | Formula, language: Language) -> str:
    """A built-in example's title is English, so elsewhere its translated name stands for it."""
    for name, example in EXAMPLES.items():
        if language != "en" and files.example(name).title == experiment.title:
            return translator(language)(example.label)
    return experiment.title
