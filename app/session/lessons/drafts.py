"""A lesson that is being built: the questions that a screen offers, and the way to and from a file."""

from typing import Any, NamedTuple

from app.i18n import Language
from app.session import lessons
from app.session.lessons.model import Lesson, SlideCommand
from app.session.lessons.screens import Snapshot
from app.teaching.practice import problem_of
from app.teaching.questions import AnyValue, GateValue, Value
from bpengine import InputError
from bpengine.formula.writing import derivative, symbols
from bpengine.schema import named_errors
from bpengine.step.notation import Notation
from bpengine.step.notations import notation_of
from bpengine.step.phases import phase_of, phases

MOST_OFFERS = 6


class Offer(NamedTuple):
    """A number that is not on the screen yet."""

    ask: AnyValue
    symbol: str
    phase: int


def offers(screen: Snapshot, language: Language) -> list[Offer]:
    """Of the next phase that computes any. Those that a class could not be asked are left out."""
    if screen.pace != "phase" or screen.trial:
        return []
    name = screen.view.notation or "layers"
    notation = notation_of(name, screen.view.thresholds, screen.run.network.wiring.names)
    step, found = screen.laid.formula if screen.laid else screen.run.peek(), []
    for offer in (_of_formula(screen) if screen.laid else _of_network(screen, notation))[:MOST_OFFERS]:
        try:
            problem_of(step, offer.ask, {name: notation})
        except InputError:
            continue
        found.append(offer._replace(symbol=offer.symbol.replace("$b", notation.bias(language))))
    return found


def _of_network(screen: Snapshot, notation: Notation) -> list[Offer]:
    wiring, chosen = screen.run.network.wiring, screen.view.selection
    depth, sample = len(wiring.sizes) - 1, min(screen.view.sample, len(screen.run.batch) - 1)
    ahead = [each for each in phases(depth)[screen.phase + 1 :] if each.kind != "cost"]
    if not ahead:
        return []
    kind, layer = ahead[0].kind, ahead[0].layer
    if kind == "update":
        own = (chosen.layer, chosen.neuron) if chosen and chosen.layer else (layer, 0)
        learners = sorted(wiring.into(*own), key=lambda each: not chosen or each.source != chosen.source)
        new = (wiring.quantity("updated", each) for each in learners[:MOST_OFFERS])
        values = [
            Value.model_validate(
                {"kind": "bias" if each.source is None else "weight", "source": each.source or 0}
                | {"layer": each.layer, "neuron": each.neuron, "back": each.back}
            )
            for each in new
        ]
    else:
        first = chosen.neuron if chosen and chosen.layer == layer else 0
        neurons = sorted(range(wiring.sizes[layer]), key=lambda neuron: neuron != first)[:MOST_OFFERS]
        has_e = notation.error != "delta" and (screen.run.training.cost != "cross_entropy" or layer < depth)
        if kind == "backward" and not has_e and notation.borrowed == "delta":
            notation = notation_of("layers", names=wiring.names)
        asked = "activation" if kind == "forward" else "error" if has_e else "delta"
        values = [
            Value.model_validate({"kind": asked, "layer": layer, "neuron": j, "sample": sample})
            for j in neurons
        ]
    return [Offer(each, notation.symbol(each.quantity), phase_of(each.quantity, depth)) for each in values]


def _of_formula(screen: Snapshot) -> list[Offer]:
    assert screen.laid
    formula = screen.laid.formula
    graph, names = formula.graph, symbols(formula.graph)
    found = [
        Offer(GateValue(kind="value", node=at), names[at], graph.forward_phase(at)) for at in graph.gates
    ]
    found += [
        Offer(
            GateValue(kind="gradient", node=at),
            derivative(formula.cost_symbol, names[at]),
            graph.gradient_phase(at),
        )
        for at in sorted({edge.source for edge in graph.edges})
    ]
    due = min((each.phase for each in found if each.phase > screen.phase), default=None)
    return [each for each in found if each.phase == due]


def written(draft: bytes) -> bytes:
    """From JSON to a lesson file that is sure to open."""
    import tomli_w

    with named_errors():
        document = tomli_w.dumps(_plain(Lesson.model_validate_json(draft))).encode()
    lessons.parse(document)
    return document


def opened(document: bytes) -> dict[str, Any]:
    """Each slide gets all the commands of its screen, so that it can be moved, and others removed."""
    lesson = lessons.parse(document)
    scripts: list[list[list[SlideCommand]]] = [[] for _ in lesson.slides]
    for notation, course in lesson.courses().items():
        numbers = [at for at, slide in enumerate(lesson.slides) if slide.only in (None, notation)]
        for screen in course.screens:
            if not screen.answered:
                scripts[numbers[screen.slide]].append(course.commands[screen.first : screen.end])
    draft = _plain(lesson)
    for slide, (script, *others) in zip(draft["slides"], scripts, strict=True):
        # Where the notations come to a slide by different ways, it has to go on from the one before.
        if all(other == script for other in others):
            slide["setup"] = [*map(_plain, script)]
    return draft


def _plain(model: Lesson | SlideCommand) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
