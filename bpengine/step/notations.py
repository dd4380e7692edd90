"""The notations of the books that Backflow follows: their symbols, their signs and their sentences."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from bpengine.errors import N_
from bpengine.maths.optimisers import REMEMBERED, before
from bpengine.maths.terms import Name
from bpengine.step.notation import Names, Notation

_SHARED: dict[Name, str] = {
    "z": "z_$j^$l",
    "mask": "r_$j^$l",
    "slope": "$f ′ ( z_$j^$l )",
    "value": "$p",
    "updated": "$p",
    "change": "Δ $p",
    "previous": "Δ $p ( t − 1 )",
    **{name: f"{letter} ( t )" for name, letter in REMEMBERED.items()},
    **{before(name): f"{letter} ( t − 1 )" for name, letter in REMEMBERED.items()},
    "momentum": "α",
    "l1": "λ_1",
    "l2": "λ_2",
}

_SENTENCES = {
    "sample": N_(
        "A sample enters as the activations of layer 0. Its targets are what the network should answer."
    ),
    "sum": N_(
        "The neuron adds up its weighted inputs and its bias. "
        "Its activation function turns that sum into the activation."
    ),
    "softmax": N_(
        "The neuron adds up its weighted inputs and its bias. "
        "Softmax divides exp z by the sum for all outputs."
    ),
    "cost": N_("The cost says how far this sample’s outputs are from their targets."),
    "output": N_("An output’s error is how far it missed its target, times its slope."),
    "cancelled": N_("Cross-entropy cancels the neuron’s slope, so its error is just the miss."),
    "hidden": N_(
        "Each next neuron hands back its error, times the weight between them. "
        "This neuron’s slope scales the sum."
    ),
    "bias": N_("A bias is a weight whose input is 1, so its gradient is the neuron’s error δ."),
    "change": N_("Every weight moves a little against its gradient, all at once: δ times input."),
    "delta_rule": N_("With no hidden layer this is the δ rule: learning rate times δ and input."),
    "frozen": N_("The biases are frozen in this run, so this one stays as it is."),
    "output matrices": N_("The output layer’s errors. The sign ∘ multiplies entry by entry."),
    "hidden matrices": N_("The transposed weights carry the error one layer back."),
    "gradient matrices": N_("This sample’s gradients for the weights and for the biases."),
    "why sum": N_("A neuron weighs each value of the layer before, and adds its bias."),
    "why error": N_("The error says how much the cost rises when the neuron’s sum rises."),
    "why output": N_("The first factor is the cost’s derivative, and the second is the slope."),
    "why input": N_("The last factor is the weight’s input. For a bias it is 1."),
}

_ENTERS = N_("A sample enters as the inputs x. Its targets are what the network should answer.")
_DESCENDS = N_("Every weight moves a little against its gradient, all at once: ∂L/∂z times input.")

_OF_THRESHOLDS = {
    "sum": N_(
        "The neuron adds up its weighted inputs and subtracts its threshold. "
        "Its activation function does the rest."
    ),
    "softmax": N_(
        "The weighted inputs less the threshold give z. Softmax divides exp z by the sum for all outputs."
    ),
    "bias": N_("A threshold is subtracted, so it learns like a weight whose input is −1."),
    "frozen": N_("The thresholds are frozen in this run, so this one stays as it is."),
    "gradient matrices": N_("This sample’s gradients for the weights and for the thresholds."),
    "why sum": N_("A neuron weighs each value of the layer before, and subtracts its threshold."),
    "why input": N_("The last factor is the weight’s input. For a threshold it is −1."),
}

NOTATIONS = {
    # As in the German text.
    "layers": Notation(
        label=N_("Layer vectors (δ)"),
        symbols=_SHARED
        | {
            "a": "a_$j^$l",
            "target": "y_$j",
            "cost": "C",
            "arriving": "∂ C / ∂ a_$j^$l",
            "delta": "δ_$j^$l",
            "share": "∂ C / ∂ $p",
            "gradient": "∂ C / ∂ $p",
            "learning_rate": "η",
        },
        error="delta",
        meanings={"delta": "δ = ∂ C / ∂ z", "arriving": "e = − ∂ C / ∂ a"},
        borrowed="arriving",
        biases={"de": "Θ"},
        numbered=True,
        sentences=_SENTENCES
        | {
            "output matrices": N_("BP1: the output layer’s error. The sign ∘ multiplies entry by entry."),
            "hidden matrices": N_("BP2: the transposed weights carry the error one layer back."),
            "gradient matrices": N_(
                "BP4 and BP3: this sample’s gradients for the weights and for the biases."
            ),
        },
        of_thresholds={
            "gradient matrices": N_(
                "BP4 and BP3: this sample’s gradients for the weights and for the thresholds."
            ),
        },
    ),
    # As in the Czech text.
    "neurons": Notation(
        label=N_("Neuron by neuron (e)"),
        symbols=_SHARED
        | {
            "a": "y_$j^$l",
            "target": "d_$j",
            "cost": "E",
            "arriving": "e_$j^$l",
            "delta": "e_$j^$l · f ′",
            "share": "∂ E / ∂ $p",
            "gradient": "∂ E / ∂ $p",
            "learning_rate": "μ",
        },
        error="arriving",
        meanings={"arriving": "e = − ∂ E / ∂ y", "delta": "δ = − e · f ′"},
        borrowed="delta",
        negated=("arriving", "delta"),
        function="f",
        sentences=_SENTENCES
        | {
            "sample": N_(
                "A pattern is picked and presented to the inputs. "
                "Its targets are what the network should answer."
            ),
            "sum": N_(
                "The weighted inputs and the bias add up to the inner potential z, "
                "which the function f turns into the output."
            ),
            "cost": N_(
                "The instantaneous error says how far this one pattern’s outputs are from their targets."
            ),
            "output": N_("An output’s error is its target minus its output."),
            "output, squared": N_(
                "An output’s error is its target minus its output, doubled because this cost has no ½."
            ),
            "cancelled": N_("Under cross-entropy e can be infinite. Times the slope, it is just the miss."),
            "hidden": N_(
                "Each next neuron hands back its error, times its slope and the weight between them."
            ),
            "bias": N_(
                "A bias is a weight whose input is 1, so its gradient is the neuron’s error times its slope."
            ),
            "change": N_(
                "Every weight moves a little against its gradient, all at once: "
                "error times slope times input."
            ),
            "delta_rule": N_(
                "With no hidden layer this is the δ rule: learning rate times error, slope and input."
            ),
            "why error": N_("The error says how much the cost falls when the neuron’s output rises."),
            "why output": N_(
                "Only one term of the cost holds this output, and its derivative gives the error."
            ),
        },
    ),
    # As in Rumelhart's, Mitchell's, Haykin's, and Han and Kamber's texts.
    "classic": Notation(
        label=N_("Classic (Δw = η δ x)"),
        symbols=_SHARED
        | {
            "a": "o_$j^$l",
            "target": "t_$j",
            "cost": "E",
            "arriving": "e_$j^$l",
            "delta": "δ_$j^$l",
            "share": "∂ E / ∂ $p",
            "gradient": "∂ E / ∂ $p",
            "learning_rate": "η",
        },
        error="delta",
        meanings={"delta": "δ = − ∂ E / ∂ z", "arriving": "e = − ∂ E / ∂ o"},
        negated=("arriving", "delta"),
        input="x_$j",
        sentences=_SENTENCES
        | {
            "sample": _ENTERS,
            "output, quadratic": N_("An output’s error is its target minus its output, times its slope."),
            "cancelled": N_("Cross-entropy cancels the neuron’s slope, so its error is target minus output."),
            "bias": N_("A bias is a weight whose input is 1, so its gradient is −δ."),
            "change": N_("Every weight changes by learning rate times δ times input, all at once."),
            "why error": N_("The error says how much the cost falls when the neuron’s sum rises."),
            "why output": N_(
                "The first factor is the cost’s derivative with its sign turned, and the second is the slope."
            ),
        },
    ),
    # As in most courses on deep learning.
    "partials": Notation(
        label=N_("Partial derivatives (∂L/∂z)"),
        symbols=_SHARED
        | {
            "a": "a_$j^$l",
            "target": "y_$j",
            "cost": "L",
            "arriving": "∂ L / ∂ a_$j^$l",
            "delta": "∂ L / ∂ z_$j^$l",
            "share": "∂ L / ∂ $p",
            "gradient": "∂ L / ∂ $p",
            "learning_rate": "η",
        },
        error="delta",
        meanings={},
        input="x_$j",
        sentences=_SENTENCES
        | {
            "sample": _ENTERS,
            "cost": N_("The cost, or loss L, says how far this sample’s outputs are from their targets."),
            "output": N_("The chain rule: how the loss follows the output, times the output’s slope."),
            "hidden": N_("Each next neuron sends ∂L/∂z times weight. The slope scales the sum."),
            "bias": N_("A bias is a weight whose input is 1, so its gradient is the neuron’s ∂L/∂z."),
            "change": _DESCENDS,
            "delta_rule": _DESCENDS,
        },
    ),
}
if TYPE_CHECKING:
    NotationName = str
else:
    NotationName = Literal[tuple(NOTATIONS)]


USUAL: tuple[NotationName, ...] = ("layers", "neurons")
"""Those that a language has by default."""


def default_notation(language: str) -> NotationName:
    return "neurons" if language == "cs" else "layers"


@lru_cache(maxsize=64)
def notation_of(name: NotationName, thresholds: bool = False, names: Names = ()) -> Notation:
    """As it writes a network with thresholds, or with named neurons."""
    own = NOTATIONS[name]
    sentences = {**own.sentences, **_OF_THRESHOLDS, **own.of_thresholds} if thresholds else own.sentences
    return replace(own, thresholds=thresholds, names=names, sentences=sentences)


def for_matrices(notation: Notation) -> Notation:
    """One that goes neuron by neuron has none, and takes the layer notation's signs and symbols."""
    return notation if notation.error == "delta" else notation_of("layers", notation.thresholds)
