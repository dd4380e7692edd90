"""MNIST's four IDX files."""

from bpengine.data.dataset import Dataset, Source
from bpengine.data.paths import LocalPath


class IdxData(Source):
    idx: LocalPath

    def build(self, outputs: int | None = None) -> Dataset:
        raise NotImplementedError
