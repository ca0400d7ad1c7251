"""Rows of a CSV file, whichever separator it was saved with."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import regex

from model.errors import line_error

SAMPLE_ROWS = 200
FORMULA_START = regex.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")
PLAIN_NUMBER = regex.compile(r"-[0-9]++(?:[.,][0-9]++)?")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not "".join(self.cells).strip()


def find_separator(text: str, candidates: str) -> str:
    """The one that gives the most rows one width, the first row above all. Ties go to the first."""
    if text.startswith("sep=") and text[4:5] in candidates:  # Excel's own hint
        return text[4]

    def regularity(separator: str) -> tuple[int, int]:
        widths: list[int] = []
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
            widths.extend(len(cells) for cells in islice(filter(None, rows), SAMPLE_ROWS))
        counts = Counter(width for width in widths if width > 1)
        return max(counts.values(), default=0), bool(widths) and widths[0] > 1

    return max(candidates, key=regularity)


def read_rows(text: str, separator: str, name: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise line_error(name, line, "check the quotes here ({error})", error=error) from None
    return rows


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if FORMULA_START.match(cell) and not PLAIN_NUMBER.fullmatch(cell) else cell
