"""How a worksheet writes symbols, numbers and rules, in its language and its notation."""

import math
import re
from dataclasses import dataclass

from markupsafe import Markup

from app.classroom.answers import NOISE
from app.i18n import Language, format_number
from app.links import Notation
from bpengine import Trace

DIGITS = 4
# A number that ends within so many digits is written out, for those who work without a calculator.
EXACT_DIGITS = 6

DEFINITIONS = {
    "sigmoid": "{f}(z) = 1 / (1 + exp(−z)), {f}(0) = ½, {f}′(z) = a·(1 − a)",
    "tanh": "{f}(z) = tanh(z), {f}′(z) = 1 − a·a",
    "relu": "{f}(z) = max(0; z), {f}′(z) = 1 (z > 0), {f}′(z) = 0 (z ≤ 0)",
    "linear": "{f}(z) = z, {f}′(z) = 1",
    "softmax": "{f}(z_j) = exp(z_j) / Σ_k exp(z_k)",
}

_SYMBOL = re.compile(r"(exp|tanh|max|ln|sgn|[A-Za-zΑ-ω∂])(?:_(\w+))?(?:\^([\w+−]+))?")


def maths(formula: str) -> Markup:
    """Sets the letters of `w_12^1 · a` in MathML. The rest stays text, so that a long line can break."""

    def symbol(match: re.Match[str]) -> str:
        letter, below, above = match.groups()
        upright = ' mathvariant="normal"' if letter in "ΔΘΣ" else ""
        tag = "msubsup" if below and above else "msub" if below else "msup" if above else "mrow"
        indices = "".join(f"<mrow>{''.join(map(_token, index))}</mrow>" for index in (below, above) if index)
        return f"<math><{tag}><mi{upright}>{letter}</mi>{indices}</{tag}></math>"

    text = spaced(formula).replace(", ", ",\N{EN SPACE} ").replace(">", "&#62;")
    return Markup(_SYMBOL.sub(symbol, text))


def spaced(arithmetic: str) -> str:
    """Gives the multiplication dot room, or it would pass for a decimal point."""
    return re.sub(" ?· ?", "\N{NARROW NO-BREAK SPACE}·\N{NARROW NO-BREAK SPACE}", arithmetic)


def _token(character: str) -> str:
    return f"<mi>{character}</mi>" if character.isalpha() else f"<mn>{character}</mn>"


def is_exact(number: float) -> bool:
    return math.isclose(number, float(f"{number:.{EXACT_DIGITS}g}"), rel_tol=1e-11)


@dataclass(frozen=True)
class Style:
    language: Language
    notation: Notation

    @property
    def by_neuron(self) -> bool:
        return self.notation == "neurons"

    @property
    def bias(self) -> str:
        return "Θ" if self.language == "de" and not self.by_neuron else "b"

    @property
    def function(self) -> str:
        return "f" if self.by_neuron else "σ"

    @property
    def rate(self) -> str:
        return "μ" if self.by_neuron else "η"

    def number(self, number: float) -> str:
        shown = 0.0 if abs(number) < NOISE else float(number)
        return format_number(shown, self.language, EXACT_DIGITS if is_exact(shown) else DIGITS)

    def definition(self, activation: str) -> str:
        return DEFINITIONS[activation].format(f=self.function)

    def backward_columns(self, index: str = "") -> list[str]:
        slope = f"{self.function}′(z{index})"
        if self.by_neuron:
            return [f"e{index}", slope, f"e{index}·{slope}"]
        return [f"∂C/∂a{index}", slope, f"δ{index}"]

    def forward_rules(self, trace: Trace) -> list[str]:
        cost = {
            "quadratic": "½ Σ_j (a_j − y_j)²",
            "squared": "Σ_j (a_j − y_j)²",
            "cross_entropy": "−Σ_j y_j·ln a_j"
            if trace.layers[-1].activation == "softmax"
            else "−Σ_j [y_j·ln a_j + (1 − y_j)·ln(1 − a_j)]",
        }[trace.training.cost]
        return [f"z_j^l = Σ_k w_jk^l·a_k^l−1 + {self.bias}_j^l, a = {self.function}(z)", f"C = {cost}"]

    def output_rule(self, trace: Trace) -> str:
        miss = "y − a" if self.by_neuron else "a − y"
        arriving, slope, delta = self.backward_columns()
        if trace.training.cost == "cross_entropy":
            return f"{delta} = {miss}"
        rule = f"{arriving} = 2·({miss})" if trace.training.cost == "squared" else f"{arriving} = {miss}"
        return rule if self.by_neuron else f"{rule}, δ = {arriving} · {slope}"

    def hidden_rule(self) -> str:
        if self.by_neuron:
            return "e_k^l = Σ_j e_j^l+1·f′(z_j^l+1)·w_jk^l+1"
        return "∂C/∂a_k^l = Σ_j w_jk^l+1·δ_j^l+1, δ = ∂C/∂a · σ′(z)"

    def update_rules(self, trace: Trace) -> list[str]:
        """For the weights, and for the biases if they learn."""
        training = trace.training
        mean = f"1/{len(trace.inputs)} Σ " if len(trace.inputs) > 1 else ""
        error = mean + self.backward_columns("_j^l")[2]
        rules = []
        for p, index, factor in [("w", "_jk^l", "·a_k^l−1"), (self.bias, "_j^l", "")]:
            sign = "−" if self.by_neuron else "+"
            terms = [error + factor if self.by_neuron else f"∂C/∂{p}"]
            terms += ["λ_2·w"] * (p == "w" and training.l2 > 0) + ["λ_1·sgn w"] * (
                p == "w" and training.l1 > 0
            )
            step = f"{self.rate}·({f' {sign} '.join(terms)})" if terms[1:] else f"{self.rate}·{terms[0]}"
            carried = f" + α·Δ{p}_0" if training.momentum else ""
            if self.by_neuron:
                rules.append(f"Δ{p}{index} = {step}{carried}, {p} ← {p} + Δ{p}")
            else:
                rules.append(f"∂C/∂{p}{index} = {error}{factor}, {p} ← {p} − {step}{carried}")
        return rules if training.train_biases else rules[:1]
