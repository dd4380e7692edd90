"""How the step on show explains itself. The page puts in its numbers, and prints it.

A term travels as a number, or as a list that begins with its kind:
["quantity", name, layer, neuron, source], ["over", letter, layer, body], ["activated", z, body],
["captioned", words, body], or a sign and its parts. A skip edge's quantity ends with its `back`.
"""

from functools import lru_cache
from typing import Annotated, Any, TypeAlias

from pydantic import WithJsonSchema

from app.session.wire import Part
from bpengine.maths.activations import ACTIVATIONS, Activation
from bpengine.maths.costs import COSTS
from bpengine.maths.optimisers import OPTIMISERS
from bpengine.maths.starts import STARTS
from bpengine.maths.terms import Activated, Captioned, Constant, Operation, Over, Quantity, Term
from bpengine.step.derivations import Subject, derivations
from bpengine.step.explanations import Book, Explanation
from bpengine.step.notation import SIGNED, Notation
from bpengine.step.notations import NOTATIONS, NotationName
from bpengine.step.set_up import Training
from bpengine.step.wiring import Wiring

Listed: TypeAlias = Annotated[Any, WithJsonSchema({"tsType": "number | any[]"})]


class Equation(Part):
    left: Listed
    lines: list[Listed]


class Explained(Part):
    sentence: str
    equations: list[Equation]


class Reason(Part):
    sentence: str
    formula: str


class Told(Part):
    """In one notation."""

    layers: list[dict[str, Explained]]
    """By topic."""
    matrices: list[dict[str, Explained]]
    why: dict[Subject, list[Reason]]


class Workings(Part):
    notations: dict[str, Told]


def describe_workings(
    wiring: Wiring,
    activations: tuple[Activation, ...],
    training: Training,
    is_batch: bool,
    notations: tuple[tuple[NotationName, Notation], ...],
) -> Workings:
    # Only what shapes the rules, so that another learning rate needs no new ones.
    extras = {key: 0.5 * bool(getattr(training, key)) for key in ("momentum", "l1", "l2")}
    form = Training(
        **training.model_dump(include={"cost", "optimizer", "train_biases", "reduction"}) | extras
    )
    return Workings(
        notations={name: _told(each, wiring, activations, form, is_batch) for name, each in notations}
    )


@lru_cache(maxsize=64)
def _told(
    notation: Notation,
    wiring: Wiring,
    activations: tuple[Activation, ...],
    training: Training,
    is_batch: bool,
) -> Told:
    book, layers = (
        Book(notation, wiring, activations, training, is_batch),
        range(1, len(activations) + 1),
    )
    return Told(
        layers=[{topic: _explained(each) for topic, each in book.explanations(layer)} for layer in layers],
        matrices=[{topic: _explained(each) for topic, each in book.in_matrices(layer)} for layer in layers],
        why={
            name: [Reason(**each._asdict()) for each in reasons]
            for name, reasons in derivations(book).items()
        },
    )


def _explained(explanation: Explanation) -> Explained:
    equations = [
        Equation(left=listed(left), lines=[*map(listed, lines)]) for left, lines in explanation.equations
    ]
    return Explained(sentence=explanation.sentence, equations=equations)


def mathematics(language: str) -> dict[str, object]:
    """What a page knows of the notations, activations, costs and optimisers, whatever its room."""
    keys = ("label", "symbols", "error", "meanings", "negated", "borrowed", "function", "input", "numbered")
    return {
        "notations": {
            name: {key: getattr(each, key) for key in keys}
            | {"bias": each.bias(language), "sample": each.sentences["sample"]}
            for name, each in NOTATIONS.items()
        },
        "notationNames": [*NOTATIONS],
        "signed": SIGNED,
        "activations": {
            name: {
                "label": entry.label,
                "letter": entry.letter,
                "definition": listed(entry.definition(Quantity("z"))),
                "flatBelow": entry.flat_below,
            }
            for name, entry in ACTIVATIONS.items()
        },
        "costs": {name: entry.label for name, entry in COSTS.items()},
        "starts": {name: entry.label for name, entry in STARTS.items()},
        "optimisers": {
            name: {"label": entry.label, "hasMomentum": entry.has_momentum}
            for name, entry in OPTIMISERS.items()
        },
    }


def listed(term: Term) -> Listed:
    match term:
        case Constant(number):
            return number
        case Quantity(name, layer, neuron, source):
            return ["quantity", name, layer, neuron, source, *[term.back] * (term.back > 1)]
        case Operation(sign, parts):
            return [sign, *map(listed, parts)]
        case Over(letter, body, layer):
            return ["over", letter, layer, listed(body)]
        case Activated(body, z):
            return ["activated", listed(z), listed(body)]
        case Captioned(body, words):
            return ["captioned", words, listed(body)]
