"""From the bytes of a file to a table: cells, then their layout, then their values."""

import unicodedata
from collections import Counter
from typing import Any

from bpengine import limits
from bpengine.errors import InputError
from bpengine.tables.grid import Raw, Row, column_letters
from bpengine.tables.layout import find_table, square
from bpengine.tables.table import Reading, ReadOptions, Table, cell_text
from bpengine.tables.values import convert

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_table(content: bytes | str, **options: Any) -> Table:
    """The table in a file's bytes, or in pasted text. The options are those of `ReadOptions`."""
    return read(content, ReadOptions().replace(**options)).table


def read(content: bytes | str, options: ReadOptions) -> Reading:
    """The table, and how it was read."""
    if len(content) > limits.TABLE_BYTES:
        raise InputError("The file is larger than the limit of {limit} MB.", limit=limits.TABLE_BYTES >> 20)
    rows, found, sheets = _cells(content, options)
    header, body = square(find_table(rows, options.header), found.separator)
    lines = [row.line for row in body]
    titles = header.cells if header else [""] * len(body[0].cells)
    columns = zip(titles, zip(*(row.cells for row in body), strict=True), strict=True)
    used = [(title, cells) for title, cells in columns if title != "" or cells.count("") < len(cells)]
    limits.check_table(len(body), len(used))
    values, decimal = convert([cells for _, cells in used], lines, options.decimal, found.separator == ",")
    table = Table.model_construct(
        columns=_names([title for title, _ in used]), rows=list(map(list, zip(*values, strict=True)))
    )
    skipped = {row.line for row in rows} - {*lines, header.line if header else 0}
    return Reading(table, found.replace(decimal=decimal, header=bool(header)), sorted(skipped), sheets)


def _cells(content: bytes | str, options: ReadOptions) -> tuple[list[Row], ReadOptions, list[str]]:
    # These two bring in their libraries, which an experiment without a file should not wait for.
    from bpengine.tables import text, workbook

    charset = None
    if isinstance(content, bytes):
        if content.startswith(ZIP):
            rows, sheet, sheets = workbook.read_sheet(content, options.sheet)
            return rows, ReadOptions(sheet=sheet), sheets
        if content.startswith(OLD_OFFICE):
            raise InputError(
                "This workbook is in the old xls format, or has a password. Save it as xlsx or CSV."
            )
        if not content:
            raise InputError("The file is empty.")
        content, charset = text.decode(content, options.charset)
    rows, separator = text.split(content, options.separator)
    return rows, ReadOptions(separator=separator, charset=charset), []


def _names(titles: list[Raw]) -> list[str]:
    """A column without a name is called by its letter, and a name's second use gets a number."""
    names, uses = dict[str, None](), Counter[str]()
    for place, title in enumerate(titles):
        words = (
            unicodedata.normalize("NFC", cell_text(title)).removeprefix("# " if place == 0 else "").split()
        )
        name = plain = " ".join(words) or column_letters(place)
        while name in names:
            uses[plain] += 1
            name = f"{plain} ({uses[plain] + 1})"
        names[name] = None
    return list(names)
