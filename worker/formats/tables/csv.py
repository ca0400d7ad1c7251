""".csv and .tsv: a column of translations is added beside its source, or its blanks are filled."""

import csv
import io
from contextlib import suppress
from statistics import median_high

import regex

from model.errors import FanyiError
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.locales.ui_strings import translate_entry
from worker.formats.syntax.lines import line_break_of, split_lines
from worker.formats.tables.columns import TableShape, find_shape, fold
from worker.formats.tables.rows import SAMPLE_ROWS, Row, as_text, find_separator, read_rows


def rewrite(text: str, context: Context) -> str:
    separator = choose_separator(text, context.name)
    rows, quoted = read_table(text, separator, context.name)
    if text.startswith(f"sep={separator}"):
        rows = rows[1:]  # Excel ignores the byte-order mark of a file that has this line
    shape = find_shape(rows, context)
    written = [rewrite_row(row, shape, context) for row in rows]
    line_break = line_break_of(text)
    if quoted:
        output = line_break.join(write_row(cells, separator) for cells in written)
    else:
        output = line_break.join(map(separator.join, written))
    # Without the byte-order mark, Excel would show the Chinese garbled.
    return "\ufeff" + output + (line_break if text.endswith(("\r", "\n")) else "")


def rewrite_row(row: Row, shape: TableShape, context: Context) -> list[str]:
    (line, cells), header = row, shape.first.cells
    is_title = line < shape.first.line
    if not is_title and any(map(str.strip, cells[len(header) :])):
        raise context.refusal(
            line,
            "this row has more cells than line {line}; put quotes around a cell that "
            "holds the separator",
            line=shape.first.line,
        )
    written, added = list(cells), dict[int, str]()
    for column, existing in shape.columns.items():
        if column >= len(cells) or (is_title and len(cells) != len(header)):
            continue
        if is_title or (shape.has_header and cells == header):
            label = "" if is_title else f"{cells[column].strip()} ({context.target})".lstrip()
            added |= {column: as_text(label)} if existing is None else {}
        elif existing is None:
            added[column] = as_text(translate_cell(row, column, None, shape, context))
        elif (new := translate_cell(row, column, existing, shape, context)) not in cells[existing:][
            :1
        ]:
            written += [""] * (existing + 1 - len(written))
            written[existing] = as_text(new)
    for column in sorted(added, reverse=True):
        written.insert(column + 1, added[column])
    return written


def translate_cell(
    row: Row, column: int, existing: int | None, shape: TableShape, context: Context
) -> str:
    text = row.cells[column]
    old = "" if existing is None else "".join(row.cells[existing : existing + 1])
    if not text.strip():
        return text if existing is None else old
    name = fold(shape.first.cells[column]) if shape.has_header else ""
    entry = Entry(
        (shape.key(row.cells), text), text, row.line, old if old.strip() else "", kind=name
    )
    return translate_entry(entry, context)


def choose_separator(text: str, name: str) -> str:
    candidates = "\t,;|" if name.lower().endswith(".tsv") else ",;\t|"
    separator = find_separator(text, candidates)
    sample = [line for line in split_lines(text[: 2**16])[:SAMPLE_ROWS] if line.strip()]
    # One column of prose, with a semicolon here and there, is not a table of semicolons.
    with suppress(csv.Error):
        if sample and median_high(map(len, csv.reader(sample, delimiter=separator))) < 2:
            in_first_rows = any(separator in line for line in sample[:1])
            return separator if in_first_rows else candidates[0]
    return separator


def read_table(text: str, separator: str, name: str) -> tuple[list[Row], bool]:
    """Also says whether quotes enclose cells. In many TSV files they are just text."""
    if separator != "\t":
        return read_rows(text, separator, name), True
    if max(map(len, split_lines(text)), default=0) > csv.field_size_limit():
        return read_rows(text, separator, name), True  # so that it names the long cell
    with suppress(FanyiError):
        rows = read_rows(text, separator, name)
        # A quote that is only text runs rows together, and leaves them of odd widths.
        widths = {len(cells) for _, cells in rows if any("\n" in cell for cell in cells)}
        if widths <= {median_high([len(row.cells) for row in rows if not row.is_blank] or [0])}:
            return rows, text.startswith('"') or bool(regex.search('[\t\r\n]"', text))
    lines = (line.rstrip("\r\n") for line in split_lines(text))
    return [Row(n, line.split("\t") if line else []) for n, line in enumerate(lines, 1)], False


def write_row(cells: list[str], separator: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n")
