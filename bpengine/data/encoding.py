"""How the user's own values become the network's numbers, and back."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from bpengine.arrays import Matrix, Vector
from bpengine.errors import InputError
from bpengine.schema import Model, Number

Cell = float | str | None
Feature = Literal["x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"]

FEATURES: dict[Feature, tuple[str, Callable[[Vector, Vector], Vector]]] = {
    "x1^2": ("x₁²", lambda x1, x2: x1**2),
    "x2^2": ("x₂²", lambda x1, x2: x2**2),
    "x1*x2": ("x₁x₂", lambda x1, x2: x1 * x2),
    "sin(x1)": ("sin x₁", lambda x1, x2: np.sin(x1)),
    "sin(x2)": ("sin x₂", lambda x1, x2: np.sin(x2)),
}


class Column(Model):
    """A quantity, which becomes (value − mean) / scale, or a set of categories.

    Categories get a neuron each. Two categories may share one neuron, which is 1 for the second.
    """

    name: str
    mean: Number = 0.0
    scale: Number = Field(default=1.0, gt=0)
    categories: list[str] | None = Field(default=None, min_length=1)
    one_hot: bool = True

    @property
    def neuron_names(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return self.categories if self.one_hot else self.categories[-1:]

    def encode(self, values: Sequence[Cell]) -> Matrix:
        if self.categories is None:
            return (np.array(values, dtype=np.float64)[:, None] - self.mean) / self.scale
        # A category that training never met switches no neuron on.
        places = {name: place for place, name in enumerate(self.neuron_names)}
        chosen = np.array([places.get(category_name(value), -1) for value in values])
        return np.equal.outer(chosen, np.arange(len(places))).astype(np.float64)

    def decode(self, outputs: Matrix) -> list[Cell]:
        if self.categories is None:
            return list((outputs[:, 0] * self.scale + self.mean).tolist())
        chosen = outputs.argmax(axis=1) if self.one_hot else (outputs[:, 0] > 0.5).astype(int)
        return [self.categories[place] for place in chosen]


class Encoding(Model):
    inputs: list[Column]
    targets: list[Column]
    features: list[Feature] = Field(default=[], max_length=len(FEATURES))

    @property
    def input_names(self) -> list[str]:
        plain = [name for column in self.inputs for name in column.neuron_names]
        return plain + [FEATURES[feature][0] for feature in self.features]

    @property
    def output_names(self) -> list[str]:
        return [name for column in self.targets for name in column.neuron_names]

    def encode(self, rows: Sequence[Sequence[Cell]]) -> Matrix:
        """The network's inputs for rows that hold one value per input column."""
        encoded = [column.encode([row[place] for row in rows]) for place, column in enumerate(self.inputs)]
        return self.with_features(np.hstack(encoded))

    def with_features(self, plain: Matrix) -> Matrix:
        if not self.features:
            return plain
        if plain.shape[1] != 2:
            raise InputError("data.features need data with exactly two inputs.")
        return np.column_stack([plain, *(FEATURES[feature][1](*plain.T) for feature in self.features)])

    def decode(self, outputs: Matrix) -> list[list[Cell]]:
        """Rows of class names and of quantities in their own units, one value per target column."""
        ends = np.cumsum([len(column.neuron_names) for column in self.targets])
        parts = zip(self.targets, np.hsplit(outputs, ends[:-1]), strict=True)
        return [list(row) for row in zip(*(column.decode(part) for column, part in parts), strict=True)]


def category_name(value: Cell) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def numbered_columns(letter: str, count: int) -> list[Column]:
    """Unscaled columns called x₁, x₂ and so on."""
    subscript = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    return [Column(name=letter + str(number + 1).translate(subscript)) for number in range(count)]
