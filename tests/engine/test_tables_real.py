"""Tables as other people saved them, against readings that were checked by hand."""

import csv
import json
from pathlib import Path

import pytest

from bpengine.tables import ReadOptions, read

FOLDER = Path(__file__).parents[3] / "shared" / "tables"
MANIFEST = FOLDER / "MANIFEST.tsv"
LINES = MANIFEST.read_text(encoding="utf-8").splitlines() if MANIFEST.exists() else []
ENTRIES = list(csv.DictReader(LINES, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.skipif(not ENTRIES, reason="the collection of real tables is not beside this checkout")
@pytest.mark.parametrize("entry", ENTRIES, ids=[entry["file"] for entry in ENTRIES])
def test_real_table_matches_its_manifest(entry):
    reading = read((FOLDER / entry["file"]).read_bytes(), ReadOptions())
    table = reading.table
    assert (len(table.rows), len(table.columns)) == (int(entry["data_rows"]), int(entry["columns"]))
    assert reading.options.header == json.loads(entry["has_header"])
    assert sum(None in row for row in table.rows) == int(entry["rows_with_missing"])
    assert table.rows[0] == json.loads(entry["first_row"])
    assert table.name_of(entry["target_column"]) in table.columns
