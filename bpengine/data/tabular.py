"""A user's table as samples."""

from bpengine.data.dataset import Dataset, Source
from bpengine.data.paths import LocalPath


class TableData(Source):
    def build(self, outputs: int | None = None) -> Dataset:
        raise NotImplementedError


class FileData(Source):
    file: LocalPath

    def build(self, outputs: int | None = None) -> Dataset:
        raise NotImplementedError
