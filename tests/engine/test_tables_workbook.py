import datetime
import io

import openpyxl
import pytest

from bpengine import InputError, limits
from bpengine.tables import ReadOptions, read, read_table

DATA = [["x", "y"], [0, 1.234], [2, 3.5]]


def workbook(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_table_between_title_and_notes():
    rows = [[], [None, "Fall"], [], *([None, *row] for row in DATA), [None, "Source: a stopwatch"]]
    reading = read(workbook(data=rows), ReadOptions())
    assert (reading.table.columns, reading.table.rows) == (DATA[0], DATA[1:])
    assert reading.skipped_lines == [2, 7]


def test_kinds_of_cell():
    rows = [list("abcd"), [datetime.date(2024, 5, 1), True, "1,5", "#DIV/0!"], [None, False, 2.5, 4]]
    assert read_table(workbook(data=rows)).rows == [
        ["2024-05-01", "TRUE", 1.5, None],
        [None, "FALSE", 2.5, 4],
    ]


def test_takes_the_sheet_with_the_data_unless_told():
    content = workbook(notes=[["who", "what"], ["me", "measured"]], data=DATA)
    reading = read(content, ReadOptions())
    assert (reading.options.sheet, reading.sheets) == ("data", ["notes", "data"])
    assert (
        read_table(content, sheet="notes").columns == read_table(content, sheet=1).columns == ["who", "what"]
    )
    with pytest.raises(InputError, match=r"no sheet “3”\. The sheets are: notes, data"):
        read_table(content, sheet=3)


def test_one_far_cell_is_refused_before_the_sheet_is_allocated():
    with pytest.raises(InputError, match="more cells than the limit"):
        read_table(workbook(data=DATA, far_cell="XFD1048576"))


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(workbook(data=DATA))
