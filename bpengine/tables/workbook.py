"""The cells of an xlsx workbook."""

import datetime
import io
import re
import zipfile
import zlib
from functools import cache
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bpengine import limits
from bpengine.errors import InputError
from bpengine.tables.grid import Raw, Row, collect
from bpengine.tables.table import find, listed, shown

DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    OSError,
)


def read_sheet(content: bytes, sheet: str | int | None) -> tuple[list[Row], str, list[str]]:
    """The rows, their sheet and all sheets. Without a choice, takes the sheet with the most numbers."""
    try:
        _check_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        if sheet is None:
            candidates = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        elif (place := find(sheet, names)) is not None:
            candidates = [names[place]]
        else:
            raise InputError(
                "There is no sheet “{name}”. The sheets are: {sheets}.",
                name=shown(sheet),
                sheets=listed(names),
            )
        rows, name = max(((_rows(book, name), name) for name in candidates), key=lambda pair: _worth(pair[0]))
    except InputError:
        raise
    except DAMAGE:
        raise InputError(
            "This is not an xlsx workbook, or it is damaged. Save it again, or as CSV."
        ) from None
    return rows, name, names


def _rows(book: CalamineWorkbook, name: str) -> list[Row]:
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    return collect(Row(line, list(map(_raw, cells))) for line, cells in enumerate(rows, 1))


def _raw(cell: object) -> Raw:
    match cell:
        case float():
            return cell
        case bool():
            return str(cell).upper()
        case datetime.timedelta():
            return cell.total_seconds()
    return str(cell).strip()


def _worth(rows: list[Row]) -> tuple[int, int]:
    wide = [row for row in rows[:1000] if row.filled > 1]
    return sum(isinstance(cell, float) for row in wide for cell in row.cells), sum(row.filled for row in wide)


def _check_size(content: bytes) -> None:
    """A small file can describe a huge sheet, and calamine allocates the whole rectangle at once."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.WORKBOOK_UNPACKED_BYTES:
            raise _too_large()
        if {"content.xml", "xl/workbook.bin"} & set(archive.namelist()):
            raise zipfile.BadZipFile
        size = _Size()
        for part in parts:
            xml = archive.read(part)
            # A sheet may have any name inside the archive.
            if b"sheetData" in xml or "sharedstrings" in part.filename.lower():
                size.add(xml)


def _too_large() -> InputError:
    return InputError(
        "Unpacked, the workbook is larger than the limit of {limit} MB.",
        limit=limits.WORKBOOK_UNPACKED_BYTES >> 20,
    )


class _Size:
    """Follows a workbook's XML, and refuses it as soon as its sheets span too many cells."""

    def __init__(self) -> None:
        self.cells = self.shared_cells = self.longest_shared = 0

    def add(self, xml: bytes) -> None:
        self.row = self.column = self.rows = self.columns = self.shared_start = 0
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._element
        self.parser.Parse(xml, True)
        self._end_shared_text()
        self.cells += self.rows * self.columns
        if self.shared_cells * self.longest_shared > 4 * limits.WORKBOOK_UNPACKED_BYTES:
            raise _too_large()

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                letters = (place := attributes.get("r", "")).rstrip("0123456789")
                self.column = _column_number(letters) if letters else self.column + 1
                self.row = int(place[len(letters) :] or self.row)
                self.shared_cells += attributes.get("t") == "s"
            case "v" | "is" if self.row > self.rows or self.column > self.columns:
                self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)
                limits.check_cells(self.cells + self.rows * self.columns)
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "si":
                self._end_shared_text()
                self.shared_start = self.parser.CurrentByteIndex
            case "sst":
                limits.check_cells(int(attributes.get("uniqueCount", 0)))

    def _end_shared_text(self) -> None:
        if self.shared_start:
            self.longest_shared = max(self.longest_shared, self.parser.CurrentByteIndex - self.shared_start)


@cache
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
