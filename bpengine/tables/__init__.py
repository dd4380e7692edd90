"""Tables as people really save them: CSV, TSV, aligned text, pasted cells and xlsx."""

from bpengine.tables.profile import Profile, describe, doubts
from bpengine.tables.reader import read, read_table
from bpengine.tables.table import Cell, Reading, ReadOptions, Table

__all__ = ["Cell", "Profile", "ReadOptions", "Reading", "Table", "describe", "doubts", "read", "read_table"]
