"""The built-in data sets."""

from bpengine.data.dataset import Dataset, Source


class NamedData(Source):
    name: str

    def build(self, outputs: int | None = None) -> Dataset:
        raise NotImplementedError
