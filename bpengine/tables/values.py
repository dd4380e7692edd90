"""Cells to numbers, text and gaps."""

import math
import re
import unicodedata
from collections.abc import Sequence

from bpengine.errors import InputError
from bpengine.tables.grid import Raw
from bpengine.tables.table import Cell, DecimalMark, shown

GAPS = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "#NV"}
# Among words, these may be words too.
GAPS_AMONG_NUMBERS = {"-", "--", "–", "—", ".", "..", "...", "…", "na", "n.a.", "n/a", "nan", "none", "k.a."}
SPREADSHEET_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]")
UNIT = r"[%‰€$£]|°[CF]?|Kč|CZK|EUR|USD|[kcdmµ]?m[²³23]?|[kmµ]?g|m?[slLAV]|min|h|k?(?:W|Hz|J|N|Pa)|km/h|m/s²?"

_TYPED_SIGNS = str.maketrans("−–．，\xa0\u202f\u2009’", "--.,   '")
_WITH_UNIT = re.compile(rf"([€$£]?) ?(.*\d) ?({UNIT})?")
_NUMBER: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:[, ']\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,\d+)?|,\d+)(?:[eE][-+]?\d+)?"),
}
_OTHER_MARK: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_PLAIN: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"[-+0-9eE.\0]*"),
    ",": re.compile(r"[-+0-9eE,\0]*"),
}
# 1.234 is a little over one, or a little over a thousand.
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_LONGEST_NUMBER = 400


def is_gap(cell: Raw) -> bool:
    """Whether the cell would be a gap in a column of numbers."""
    return isinstance(cell, str) and (_is_gap_anywhere(cell) or cell.lower() in GAPS_AMONG_NUMBERS)


def is_number(cell: Raw) -> bool:
    if isinstance(cell, float):
        return True
    digits = _without_unit(cell)[0]
    return any(pattern.fullmatch(digits) for pattern in _NUMBER.values())


def convert(
    columns: Sequence[Sequence[Raw]], lines: Sequence[int], decimal: DecimalMark | None, comma_separated: bool
) -> tuple[list[list[Cell]], DecimalMark]:
    """The columns' values, and the decimal mark. A column's own numbers tell its mark, or else the file's."""
    bare = [_bare_numbers(cells) for cells in columns]
    shown_marks = [{decimal} if decimal else _marks(cells) for cells in bare]
    in_file = set[DecimalMark]().union(*shown_marks)
    values = []
    for cells, original, own in zip(bare, columns, shown_marks, strict=True):
        marks = own or in_file
        if len(marks) != 1:
            _refuse_ambiguous(cells, lines, point_is_decimal=comma_separated and "," not in marks)
        values.append(_values(cells, original, sorted(marks) or ["."]))
    return values, "," if in_file == {","} else "."


def _is_gap_anywhere(text: str) -> bool:
    return text in GAPS or bool(SPREADSHEET_ERROR.fullmatch(text))


def _without_unit(text: str) -> tuple[str, str]:
    match = len(text) < _LONGEST_NUMBER and _WITH_UNIT.fullmatch(text.translate(_TYPED_SIGNS))
    return (match[2], match[1] + (match[3] or "")) if match else ("", "")


def _bare_numbers(cells: Sequence[Raw]) -> list[str]:
    """What each text would be as a number: with plain signs, and without a unit that all of them share."""
    texts = [cell if isinstance(cell, str) else "" for cell in cells]
    if any(plain.fullmatch("\0".join(texts)) for plain in _PLAIN.values()):
        return texts
    parts = {text: _without_unit(text) for text in set(texts)}
    units = {unit for digits, unit in parts.values() if digits}
    return [digits if len(units) == 1 or not unit else "" for digits, unit in map(parts.__getitem__, texts)]


def _marks(texts: list[str]) -> set[DecimalMark]:
    """The decimal marks that some number here can only be read with."""
    joined = "\0".join(texts)
    return {
        mark
        for mark, other in _OTHER_MARK.items()
        # The first test only saves time: it asks for this mark, or for the other one twice in a number.
        if (mark in joined or re.search(rf"[{other}]\d\d\d[{other}]", joined))
        and any(_NUMBER[mark].fullmatch(text) and not _NUMBER[other].fullmatch(text) for text in texts)
    }


def _refuse_ambiguous(texts: list[str], lines: Sequence[int], point_is_decimal: bool) -> None:
    for text, line in zip(texts, lines, strict=True):
        if ("," in text or ("." in text and not point_is_decimal)) and _AMBIGUOUS.fullmatch(text):
            raise InputError(
                "Line {line}: “{value}” may have decimals or thousands. "
                'Choose the decimal mark (--decimal or "decimal": a point or a comma).',
                line=line,
                value=shown(text),
            )


def _values(texts: list[str], cells: Sequence[Raw], marks: list[DecimalMark]) -> list[Cell]:
    if (plain := _plain_numbers(texts, marks[0])) and texts.count("") == cells.count(""):
        return plain
    bare = dict(zip(cells, texts, strict=True))
    values = {cell: _value(cell, text, marks) for cell, text in bare.items()}
    words = [value for value in values.values() if isinstance(value, str) and not is_gap(value)]
    if sum(isinstance(value, float) for value in values.values()) > len(words):
        values |= {cell: None for cell in values if is_gap(cell)}
    return [values[cell] for cell in cells]


def _plain_numbers(texts: list[str], mark: DecimalMark) -> list[Cell] | None:
    """The usual column, read several times faster than cell by cell."""
    joined = "\0".join(texts)
    if not _PLAIN[mark].fullmatch(joined):
        return None
    try:
        numbers: list[Cell] = [float(text) if text else None for text in joined.replace(",", ".").split("\0")]
    except ValueError:
        return None
    return None if math.inf in numbers or -math.inf in numbers else numbers


def _value(cell: Raw, bare: str, marks: list[DecimalMark]) -> Cell:
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    for mark in marks:
        if _NUMBER[mark].fullmatch(bare) and math.isfinite(number := float(bare.translate(_TO_PYTHON[mark]))):
            return number
    return None if _is_gap_anywhere(cell) else unicodedata.normalize("NFC", cell).replace("\xa0", " ")
