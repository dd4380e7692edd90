"""A network's step in a notebook. Of a wide layer it shows the neurons that matter most."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from markupsafe import Markup

from bpengine.maths.terms import Constant, Name, Operation, Quantity, Term, mapped, parts_of
from bpengine.printing import markup
from bpengine.printing.drawing import BOX_HEIGHT, BOX_WIDTH, WIDTH, Box, draw, weights_into
from bpengine.printing.key import Key, Line
from bpengine.printing.markup import Curve, note, tag, text
from bpengine.step.notations import notation_of
from bpengine.step.shorthand import line
from bpengine.step.trace import Trace
from bpengine.step.working import without_noise

MOST_NEURONS, MOST_TERMS, MOST_OPEN_LINES = 4, 6, 24
COLUMN = 66
# Stands for the terms that a long sum leaves out.
REST = Constant(np.inf)


class NetworkView(Key):
    """The drawing and the two passes are of the batch's first sample."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace = without_noise(trace)
        super().__init__(trace, notation_of("layers", names=trace.wiring.names), "en")
        telling = [trace.inputs[0], *(layer.delta[0] for layer in trace.layers)]
        if trace.targets[0].sum() == 1:
            # The right class is always among them.
            telling[-1] = np.where(trace.targets[0] == 1, np.inf, telling[-1])
        self.shown = [_strongest(values, MOST_NEURONS) for values in telling]

    def drawing(self) -> Markup:
        trace, sizes = self.trace, self.trace.wiring.sizes
        width = max(WIDTH, COLUMN * self.depth + 2 * BOX_WIDTH)
        drawing = draw(trace, self.shown, width)
        paths = [markup.through(edge.corners) for edge in drawing.edges]
        shares = [
            edge.weight * float(trace.layers[edge.parameter.layer - 1].delta[0, edge.parameter.neuron])
            for edge in drawing.edges
        ]
        largest = max(map(abs, shares), default=0)
        marks = [markup.band(path, share, largest) for path, share in zip(paths, shares, strict=True)]
        marks += [markup.stroke(path, opacity=0.6) for path in paths]
        for edge in drawing.edges:
            hue = markup.NEGATIVE if edge.weight < 0 else markup.POSITIVE
            marks.append(markup.pill(*edge.label, self.number(edge.weight) + "*" * edge.is_frozen, hue, 2.6))
        marks += map(self._neuron, drawing.neurons)
        for layer, x in {box.layer: box.x for box in drawing.neurons}.items():
            count, kind = len(self.shown[layer]), trace.layers[layer - 1].activation if layer else "input"
            marks.append(text(x, drawing.height + 5, kind))
            if count < sizes[layer]:
                marks.append(text(x, drawing.height + 9, f"{count} of {sizes[layer]}"))
        is_folded = [*map(len, self.shown)] != [*sizes]
        return markup.figure("The network", width, drawing.height + 8 + 4 * is_folded, *marks) + note(
            "A purple band is as wide as the error w·δ that runs back along it. A negative one is paler.",
            " A weight with a star is frozen." * any(edge.is_frozen for edge in drawing.edges),
            " A wide layer shows its largest inputs or errors." * is_folded,
            f" This is the first of the batch's {len(trace.inputs)} samples." * (len(trace.inputs) > 1),
        )

    def curve(self) -> Markup:
        """The batch's cost, if the step were shorter or longer."""
        trace = self.trace
        before, change = trace.flat("value"), trace.flat("change")

        def cost(length: float) -> float:
            return trace.cost_with(before + length * change)

        points = [(length, cost(length)) for length in np.linspace(0, 3, 25).tolist()]
        title = f"This step takes its cost from {self.number(cost(0))} to {self.number(cost(1))}"
        return markup.chart(
            title, "length of the step (the dot is at 1)", [Curve("cost", points)], (1, cost(1))
        )

    def workings(self) -> Markup:
        batch = [self.batch_cost()] if len(self.trace.inputs) > 1 else []
        updates = [each for layer in range(1, self.depth + 1) for each in self.update(layer)]
        parts = {"Forward": [*self.forward(0), *batch], "Backward": [*self.backward(0)], "Update": updates}
        return Markup().join(
            markup.section(title, map(self._row, lines), len(lines) <= MOST_OPEN_LINES)
            for title, lines in parts.items()
        )

    def learners(self, name: Name, layer: int, neuron: int) -> list[Quantity]:
        wiring = self.trace.wiring
        drawn = {wiring.quantity(name, each) for each in weights_into(wiring, self.shown, layer, neuron)}
        return [
            each for each in super().learners(name, layer, neuron) if each.source is None or each in drawn
        ]

    def _neurons(self, layer: int) -> Sequence[int]:
        return self.shown[layer]

    def _in_numbers(self, term: Term, function: str) -> str:
        return line(
            self._folded(term), lambda leaf: "…" if leaf is REST else self.number(self._value(leaf)), function
        )

    def _folded(self, term: Term) -> Term:
        if len(parts := parts_of(term, "+")) > MOST_TERMS:
            kept = _strongest(map(self.working.number, parts), MOST_TERMS // 2)
            term = Operation("+", (*(parts[index] for index in kept), REST))
        return term if term is REST else mapped(term, self._folded)

    def _row(self, worked: Line) -> Markup:
        return Markup("{} {} <b>{}</b>").format(self.maths(worked.symbol), worked.working, worked.result)

    def _neuron(self, box: Box) -> Markup:
        layer, j, x, y = box
        own = self.trace.layers[layer - 1]
        name = re.sub(r"^(.{9}).{2,}", r"\1…", self.indices("a", layer, j)[0])
        letter = tag("tspan", "a" if layer else "x", font_style="italic") + tag(
            "tspan", name, font_size=2.4, dy=0.8
        )
        value = self.number((own.a if layer else self.trace.inputs)[0, j])
        marks = [
            markup.frame(x, y, (BOX_WIDTH, BOX_HEIGHT), layer > 0),
            text(x, y - 3, letter),
            text(x, y + 1.6, value, font_weight="bold"),
        ]
        if layer:
            marks.append(markup.pill(x, y + 6.2, f"δ {self.number(own.delta[0, j])}", markup.ERROR))
        if layer == self.depth:
            target = self.number(self.trace.targets[0, j])
            marks += [text(x + BOX_WIDTH, y - 3, "target"), text(x + BOX_WIDTH, y + 1.6, target)]
        return Markup().join(marks)


def _strongest(values: Iterable[float], count: int) -> list[int]:
    return sorted(int(index) for index in np.argsort(-np.abs([*values]), kind="stable")[:count])
