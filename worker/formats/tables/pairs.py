"""A table of sources and targets, read as spreadsheets and people save it."""

from collections.abc import Iterator
from typing import NamedTuple

from model.errors import line_error
from model.files import column_label
from model.text.script import HAN
from worker.formats.tables.rows import Row, find_separator, read_rows, unguard

SEPARATORS = ",\t;，|"
LEAVE_AS_IS = ("leave as is", "leave as it is")
TITLE_ROWS = 100


class PairRow(NamedTuple):
    line: int
    source: str
    target: str
    others: dict[str, str]  # all its cells, by their headers in lower case


def split_rows(text: str, name: str) -> list[Row]:
    rows = read_rows(text, find_separator(text, SEPARATORS), name)
    rows = [row for row in rows if not row.is_blank and not row.cells[0].startswith("sep=")]
    # A table that doesn't start in the sheet's first column is saved with empty ones before it.
    margin = min(
        (next(i for i, cell in enumerate(cells) if cell.strip()) for _, cells in rows), default=0
    )
    return [Row(line, [unguard(cell.strip()) for cell in cells[margin:]]) for line, cells in rows]


def read_pairs(text: str, name: str) -> Iterator[PairRow]:
    """Whatever stands above a header is a title. With no header, there are just two columns."""
    rows = split_rows(text, name)
    for index, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        labels = [column_label(cell) for cell in cells]
        if "source" in labels and "target" in labels:
            header, rows = cells, rows[index + 1 :]
            source, target, width = labels.index("source"), labels.index("target"), len(cells)
            break
    else:
        header, source, target, width = [], 0, 1, 2
        check_is_no_header(rows, name)
    names = [cell.lower() for cell in header]
    for line, cells in rows:
        if any(cells[width:]):
            raise line_error(
                name,
                line,
                "there are more than {width} columns; put quotes around a term that "
                "holds the separator, or add a header that names “source” and “target”",
                width=width,
            )
        padded = cells + [""] * width
        if cells != header and (padded[source] or padded[target]):
            yield PairRow(
                line, padded[source], padded[target], dict(zip(names, cells, strict=False))
            )


def check_is_no_header(rows: list[Row], name: str) -> None:
    """A first pair that is all in one script may be a header in words that we don't know."""
    line, cells = next(
        ((n, cells) for n, cells in rows if len(cells) > 1 and cells[1]), (0, ["", ""])
    )
    one_script = bool(HAN.search(cells[0])) == bool(HAN.search(cells[1]))
    if one_script and cells[0] != cells[1] and cells[1].lower() not in LEAVE_AS_IS:
        raise line_error(
            name,
            line,
            "“{first}” and “{second}” could be a header or a term; start the "
            "file with the header “source,target”",
            first=cells[0][:100],
            second=cells[1][:100],
        )
