""".csv and .tsv: a column of translations is added beside its source."""

import csv
import io
from contextlib import suppress
from statistics import median_high

import regex

from model.errors import FanyiError
from worker.formats.columns import find_shape
from worker.formats.context import Context
from worker.formats.csv_rows import SAMPLE_ROWS, Row, as_text, find_separator, read_rows
from worker.formats.lines import line_break_of, split_lines
from worker.formats.ui_strings import translate_string


def rewrite(text: str, context: Context) -> str:
    separator = choose_separator(text, context.name)
    rows, quoted = read_table(text, separator, context.name)
    if text.startswith(f"sep={separator}"):
        rows = rows[1:]  # Excel ignores the byte-order mark of a file that has this line
    shape = find_shape(rows, context)
    column, header = shape.column, shape.first.cells
    written = []
    for line, cells in rows:
        if line < shape.first.line:
            added = [""] if len(cells) == len(header) else []
        elif any(map(str.strip, cells[len(header) :])):
            raise context.refusal(
                line,
                "this row has more cells than line {line}; put quotes around a cell that "
                "holds the separator",
                line=shape.first.line,
            )
        elif column >= len(cells):
            added = []
        elif shape.has_header and cells == header:
            added = [f"{cells[column].strip()} ({context.target})".lstrip()]
        else:
            added = [translate_string(cells[column], line, context)]
        written.append([*cells[: column + 1], *map(as_text, added), *cells[column + 1 :]])

    line_break = line_break_of(text)
    if quoted:
        output = line_break.join(write_row(cells, separator) for cells in written)
    else:
        output = line_break.join(map(separator.join, written))
    # Without the byte-order mark, Excel would show the Chinese garbled.
    return "\ufeff" + output + (line_break if text.endswith(("\r", "\n")) else "")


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
    with suppress(FanyiError):
        rows = read_rows(text, separator, name)
        if not any("\t" in cell and "\n" in cell for _, cells in rows for cell in cells):
            return rows, text.startswith('"') or bool(regex.search('[\t\r\n]"', text))
    lines = (line.rstrip("\r\n") for line in split_lines(text))
    return [Row(n, line.split("\t") if line else []) for n, line in enumerate(lines, 1)], False


def write_row(cells: list[str], separator: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n")
