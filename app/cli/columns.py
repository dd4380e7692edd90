"""Plain tables, quick enough for a row per weight of a large network."""

from collections.abc import Iterable, Sequence

Entry = str | float | None


def columns(header: Sequence[str], rows: Iterable[Sequence[Entry]], digits: int) -> str:
    lines = [header, *([_text(entry, digits) for entry in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)).rstrip() for line in lines)


def _text(entry: Entry, digits: int) -> str:
    if isinstance(entry, float):
        return f"{entry:z.{digits}g}"
    return "" if entry is None else str(entry)
