"""Samples as the network sees them, and what every source of samples offers."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal
from weakref import WeakValueDictionary

import numpy as np
from pydantic import Field

from bpengine import limits
from bpengine.arrays import Indices, Matrix
from bpengine.data.encoding import Encoding
from bpengine.errors import InputError
from bpengine.schema import Count, Model, Number

# "classes": the largest output wins. "bits": each output is a yes or no of its own.
Task = Literal["classes", "bits", "quantities"]


class SampleEdit(Model):
    """One number of a training sample, typed over the original."""

    sample: Count
    part: Literal["inputs", "targets"]
    neuron: Count
    value: Number


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row per sample, in C order. The arrays may be shared between runs, so nobody writes to them."""

    inputs: Matrix
    targets: Matrix
    test_inputs: Matrix
    test_targets: Matrix
    task: Task
    encoding: Encoding
    image_side: int | None = None
    rows_with_gaps: int = 0
    reach: float | None = None

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def largest(self) -> float:
        """The largest magnitude of any input or target."""
        parts = (self.inputs, self.targets, self.test_inputs, self.test_targets)
        return max(float(max(part.max(initial=0), -part.min(initial=0))) for part in parts)

    def edited(self, edits: Sequence[SampleEdit]) -> "Dataset":
        """Runs with the same edits share one copy, so that trial runs take no more memory."""
        key = self, tuple(edits)
        return _edited.get(key) or _edited.setdefault(key, self._copy_with(edits))

    def _copy_with(self, edits: Sequence[SampleEdit]) -> "Dataset":
        parts = {part: getattr(self, part).copy() for part in {edit.part for edit in edits}}
        for edit in edits:
            samples, neurons = parts[edit.part].shape
            if edit.sample >= samples or edit.neuron >= neurons:
                raise InputError("data.edits: there is no such sample or neuron.")
            parts[edit.part][edit.sample, edit.neuron] = edit.value
        return replace(self, **parts)

    def accuracy(self, outputs: Matrix, targets: Matrix) -> float | None:
        if self.task == "quantities" or len(targets) == 0:
            return None
        if self.task == "classes":
            right = outputs.argmax(axis=1) == targets.argmax(axis=1)
        else:
            right = np.where(targets > 0.5, outputs > 0.5, outputs < 0.5).all(axis=1)
        return int(np.count_nonzero(right)) / len(targets)


_edited = WeakValueDictionary[object, Dataset]()


class Source(Model):
    """The `data` section of an experiment."""

    edits: list[SampleEdit] = Field(default=[], max_length=limits.CHANGES)

    @abstractmethod
    def build(self, outputs: int | None = None) -> Dataset:
        """The samples, without the edits. `outputs` is the network's, for data that can fit several sizes."""

    def portable(self, dataset: Dataset) -> "Source":
        """What a saved run holds, to build the same `dataset` again anywhere."""
        return self

    def shared(self, outputs: int | None = None) -> "Source":
        """What others may have: it builds the same samples, and holds nothing else."""
        return self


def split(samples: int, test_share: float, seed: int) -> tuple[Indices, Indices]:
    """Training and test rows, each in their original order."""
    # RandomState's numbers are the same in every NumPy version, so links and files keep their meaning.
    order = np.random.RandomState(seed).permutation(samples)
    held_out = min(round(samples * test_share), samples - 1)
    return np.sort(order[held_out:]), np.sort(order[:held_out])
