"""Why? Where each rule comes from, for the cost and the settings that are in use."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from bpengine.errors import N_
from bpengine.maths.costs import COSTS
from bpengine.maths.optimisers import OPTIMISERS, REASONS
from bpengine.maths.terms import Quantity, Term, leaves, parts_of
from bpengine.step.explanations import Book

Subject = Literal["forward", "cost", "output", "hidden", "update"]


class Reason(NamedTuple):
    sentence: str
    formula: str
    """In shorthand."""


def derivations(book: Book) -> dict[Subject, list[Reason]]:
    found: dict[Subject, list[Reason]] = {}
    for subject, sentence, formula in _reasons(book):
        found.setdefault(subject, []).append(Reason(sentence, formula))
    return found


def _reasons(book: Book) -> Iterator[tuple[Subject, str, str]]:
    depth, notation, sentences = len(book.activations), book.notation, book.notation.sentences
    is_softmax = book.activations[-1] == "softmax"

    def symbol(term: Term) -> str:
        return book.in_symbols(term, 1)

    weight = Quantity("value", 1, "j", "k")
    cost, z, a, w = (symbol(t) for t in (Quantity("cost"), Quantity("z", 1), Quantity("a", 1), weight))
    next_z = symbol(Quantity("z", 2, "k"))

    has_biases, skips = book.wiring.has_biases(1), book.wiring.skips
    yield (
        "forward",
        sentences["why sum"] if has_biases else N_("A neuron weighs each value of the layer before."),
        book.stated(Quantity("z", 1)),
    )
    if skips:
        sentence = N_("A skip edge adds a term from an earlier layer.")
        yield "forward", sentence, book.stated(Quantity("z", skips[0].layer))
    yield (
        "forward",
        N_("Without a bend after each sum, any number of layers would collapse into one."),
        f"{a} = {book.function()} ( {z} )",
    )
    if thinned := next((layer for layer in range(depth) if book.wiring.dropout_of(layer)), None):
        sentence = N_(
            "Dropout switches off a random share p of the neurons, so none can rely on another. "
            "Scaling up the rest keeps the sums the same on average."
        )
        yield "forward", sentence, f"{book.stated(Quantity('a', thinned))} ; r = 0 ; r = {{1|1 − p}}"

    entry = COSTS[book.training.cost]
    yield "cost", entry.why, book.stated(Quantity("cost", depth))
    yield (
        "cost",
        N_("Training lowers the mean over all n samples. One sample’s cost only estimates it."),
        f"{{1|n}} ∑_x {cost}_x",
    )

    error = Quantity(notation.error, 1)
    derivative = f"{'− ' * (notation.sign(error) < 0)}{{∂ {cost}|∂ {z if error.name == 'delta' else a}}}"
    yield (
        "output",
        sentences["why error"],
        f"{symbol(error)} = {derivative}" if notation.meaning else derivative,
    )
    if is_softmax:
        each = symbol(Quantity("a", 1, "k"))
        sentence = N_("Under softmax a sum reaches the cost through every output, so their shares add up.")
        chain = f"∑_k {{∂ {cost}|∂ {each}}} · {{∂ {each}|∂ {z}}}"
    else:
        sentence = N_("An output’s sum reaches the cost through its activation: the chain rule.")
        chain = f"{{∂ {cost}|∂ {a}}} · {{∂ {a}|∂ {z}}}"
    yield "output", sentence, f"{{∂ {cost}|∂ {z}}} = {chain}"
    if not entry.gradient and book.activations[-1] == "sigmoid":
        y = symbol(Quantity("target"))
        yield (
            "output",
            N_("For cross-entropy the first factor divides by that very slope."),
            f"{{∂ {cost}|∂ {z}}} = {{{a} − {y}|{a} ( 1 − {a} )}} · {a} ( 1 − {a} )",
        )
    if not entry.gradient:
        sentence = N_("Under cross-entropy the logarithm undoes the exponential, and only the miss is left.")
    else:
        sentence = sentences["why output"]
    yield "output", sentence, book.stated(book.error(depth), Quantity("arriving", depth))

    if depth > 1:
        yield (
            "hidden",
            N_(
                "A hidden neuron reaches the cost through every neuron of the next layer, "
                "so their shares add up."
            ),
            f"{{∂ {cost}|∂ {a}}} = ∑_k {{∂ {cost}|∂ {next_z}}} · {{∂ {next_z}|∂ {a}}}",
        )
        yield (
            "hidden",
            N_("The first factor is known from that layer. The second is the weight between the two."),
            book.stated(book.error(depth - 1), Quantity("arriving", depth - 1)),
        )
        if start := max((book.wiring.origin(edge)[0] for edge in skips), default=0):
            sentence = N_("A skip edge hands back its share directly, past the slopes of the layers between.")
            yield "hidden", sentence, book.stated(Quantity("arriving", start))
        yield (
            "hidden",
            N_("All errors use the weights from before the update."),
            book.stated(Quantity("delta", 1)) if error.name == "delta" else notation.meanings["delta"],
        )

    if is_softmax:
        sentence = N_(
            "A weight changes the sum, and the sum changes the cost: under softmax, through all outputs."
        )
        to_cost = f"{{∂ {cost}|∂ {z}}}"
    else:
        sentence = N_(
            "A weight changes the sum, the sum changes the output, and the output changes the cost."
        )
        to_cost = f"{{∂ {cost}|∂ {a}}} · {{∂ {a}|∂ {z}}}"
    yield "update", sentence, f"{{∂ {cost}|∂ {w}}} = {to_cost} · {{∂ {z}|∂ {w}}}"
    shares = (book.stated(Quantity("share", 1, "j", source)) for source in ("k", None))
    if book.wiring.has_biases():
        yield "update", sentences["why input"], " ; ".join(shares)
    else:
        yield "update", N_("The last factor is the weight’s input."), next(shares)
    if book.is_batch:
        whole, total = f"{{∂ {cost}|∂ {w}}}", f"∑_x {{∂ {cost}_x|∂ {w}}}"
        if book.training.reduction == "mean":
            yield (
                "update",
                N_("A batch takes the mean of its samples’ gradients."),
                f"{whole} = {{1|m}} {total}",
            )
        else:
            yield "update", N_("A batch adds up its samples’ gradients."), f"{whole} = {total}"
    downhill = N_(
        "The gradient points uphill, so a step goes against it. Too long a step overshoots the valley."
    )
    change = replace(weight, name="change")
    if why := OPTIMISERS[book.training.optimizer].why:
        yield "update", why, " ; ".join(map(book.stated, book.renewed(change)))
        return
    terms = parts_of(book.working(change), "+")
    for count, term in enumerate(terms, 1):
        sentence = next((REASONS[leaf] for leaf in leaves(term) if leaf in REASONS), downhill)
        yield "update", sentence, f"{symbol(change)} = {symbol(sum(terms[1:count], start=terms[0]))}"
    if notation.negated and len(terms) == 1 and not book.is_batch:
        # The error has the minus in it already, so the change has none.
        yield "update", sentences["change"], book.stated(change, replace(weight, name="gradient"))
