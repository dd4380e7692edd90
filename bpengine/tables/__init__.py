"""Tables as people really save them: CSV, TSV, aligned text, pasted cells and xlsx."""

from bpengine.tables.profile import Profile, describe
from bpengine.tables.table import Cell, Reading, ReadOptions, Table

__all__ = ["Cell", "Profile", "ReadOptions", "Reading", "Table", "describe"]
