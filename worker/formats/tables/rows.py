"""Rows of a CSV file, whichever separator it was saved with."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import regex

from model.errors import line_error

SAMPLE_ROWS = 200
# After a sign, a spreadsheet runs only what parses as a formula. "+15% fire damage" does not.
FORMULA = regex.compile(
    r"(?s)\s*+(?:=|[-+@](?:.*?(?:[A-Za-z_][\w.]{0,50}+\s{0,9}\(|\|.{0,999}!|![$A-Za-z]|\[)"
    r"|(?![0-9]++(?:[.,][0-9]++)?%?$)(?:[-+*/^&=<>%:$(). 0-9]|[A-Za-z]{1,3}\$?[0-9])++$))"
)
GUARDED = regex.compile(r"'++\s*+[=+\-@＝＋－＠]")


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
        if "field limit" in str(error):
            raise line_error(
                name,
                line,
                "a cell has over {limit:,} characters, or its quote is never closed",
                limit=csv.field_size_limit(),
            ) from None
        raise line_error(name, line, "check the quotes here ({error})", error=error) from None
    return rows


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if FORMULA.match(unicodedata.normalize("NFKC", cell)) else cell


def guard(cell: str) -> str:
    """As `as_text`, for a file that we read again: `unguard` undoes it."""
    return f"'{cell}" if GUARDED.match(cell) else as_text(cell)


def unguard(cell: str) -> str:
    return cell[1:] if GUARDED.match(cell) else cell


def write_rows(rows: Iterable[Iterable[str]]) -> bytes:
    written = io.StringIO()
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(map(guard, row) for row in rows)
    return written.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark
