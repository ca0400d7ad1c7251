"""Finds where a table starts, and which of its columns to translate."""

from collections import Counter
from dataclasses import dataclass

import regex

from model.errors import FanyiError
from model.files import column_label
from model.text.direction import language_of
from model.wording import Phrase, abridged, phrase
from worker.formats.context import Context
from worker.formats.csv_rows import SAMPLE_ROWS, Row

MAX_COLUMNS = 1000
TITLE_ROWS = 30
LISTED_COLUMNS = 25
KEY_NAMES = frozenset("id key code index no # 编号 序号 键".split())
OTHER_NAMES = frozenset(
    "text name title message description comment content string value note notes context label "
    "line date type category author user speaker 名称 标题 描述 内容 文本 备注".split()
)
PROSE = regex.compile(r"\p{Han}|\p{Latin}[,.:;!?']?\s++[\"'(]?\p{Latin}|\p{Ll}[.!?]$")
WORD = regex.compile(r"(?<!\S)\p{Latin}\p{Ll}++[,:]?(?!\S)")
NUMBER = regex.compile(r"\s*+[-+\p{Sc}]?[0-9][0-9.,:/ %-]*+")


@dataclass(frozen=True)
class TableShape:
    first: Row  # whatever is above it is a title
    has_header: bool  # in doubt it is False, so that the first row is translated, not lost
    column: int


def find_shape(rows: list[Row], context: Context) -> TableShape:
    rows = [row for row in rows if not row.is_blank]
    if not rows:
        raise FanyiError("{name} has no text to translate.", name=context.name)
    start, wanted = table_start(rows), fold(context.options.column or "")
    for row in [rows[start], *rows[:TITLE_ROWS]] if wanted and not wanted.isdecimal() else []:
        if matches := [n for n, cell in enumerate(row.cells) if fold(cell) == wanted]:
            if row.line > rows[start].line and is_header(rows[start], rows[start + 1 :]):
                break  # it is a value under the real header
            if len(matches) > 1:
                raise choice_needed(
                    phrase(
                        "{name} has {count} columns of that name",
                        name=context.name,
                        count=len(matches),
                    ),
                    row,
                )
            return TableShape(row, True, matches[0])

    first, body = rows[start], rows[start + 1 :]
    if len(first.cells) > MAX_COLUMNS:
        raise context.refusal(first.line, "there are over {limit:,} columns", limit=MAX_COLUMNS)
    has_header = is_header(first, body)
    if wanted:
        numbers = [str(n) for n in range(1, len(first.cells) + 1)]
        for names in (list(map(fold, first.cells)) if has_header else [], numbers):
            if wanted in names:
                return TableShape(first, has_header, names.index(wanted))
        raise choice_needed(phrase("{name} has no such column", name=context.name), first)
    names = first.cells if has_header else [""] * len(first.cells)
    candidates = text_columns(names, body if has_header else [first, *body], context)
    if len(candidates) != 1:
        raise choice_needed(
            phrase("{name} has no one obvious text column", name=context.name), first
        )
    return TableShape(first, has_header, candidates[0])


def fold(name: str) -> str:
    return " ".join(name.casefold().split())


def table_start(rows: list[Row]) -> int:
    """The first row that reaches as far right as most rows do."""
    filled = [
        [n for n, cell in enumerate(cells) if cell.strip()] for _, cells in rows[:SAMPLE_ROWS]
    ]
    counts = Counter(columns[-1] for columns in filled)
    usual = max(counts, key=lambda last: (counts[last], last))
    wide = (n for n, columns in enumerate(filled) if columns[-1] >= usual)
    start = next(wide)
    if len(filled[start]) == 1:  # a title, if a header follows it
        later = range(start + 1, min(start + 4, len(filled)))
        return next((n for n in later if len(filled[n]) > 1 and is_header(rows[n], [])), start)
    return start


def is_header(first: Row, body: list[Row]) -> bool:
    """It has a usual column name, or words over a column of numbers."""
    if any(NUMBER.fullmatch(cell) for cell in first.cells[:1]):
        return False
    for column, cell in enumerate(first.cells):
        if column_label(cell) or fold(cell) in KEY_NAMES or fold(cell) in OTHER_NAMES:
            return True
        below = column_cells(body[:20], column)
        if below and all(map(NUMBER.fullmatch, below)) and cell and not NUMBER.fullmatch(cell):
            return True
    return False


def column_cells(rows: list[Row], column: int) -> list[str]:
    cells = (row.cells[column].strip()[:200] for row in rows if column < len(row.cells))
    return list(filter(None, cells))


def text_columns(names: list[str], body: list[Row], context: Context) -> list[int]:
    """Those with sentences; failing that, those with words."""
    if len(names) == 1:
        return [0]
    sample, asked = body[:: len(body) // SAMPLE_ROWS + 1], context.options.to
    columns = {
        n: column_cells(sample, n) for n in range(len(names)) if fold(names[n]) not in KEY_NAMES
    }
    if asked:  # a column that is already translated is no candidate, unless it is the only one
        columns = {
            n: cells
            for n, cells in columns.items()
            if language_of(" ".join(cells)) not in (None, asked.language)
        } or columns
    found: list[int] = []
    for pattern in (PROSE, WORD):
        found = found or [
            n
            for n, cells in columns.items()
            if cells and 3 * sum(bool(pattern.search(cell)) for cell in cells) >= len(cells)
        ]
    named = [n for n in found if column_label(names[n]) == "source" or fold(names[n]) == "text"]
    return named or found


def choice_needed(problem: Phrase, first: Row) -> FanyiError:
    names = (" ".join(cell.split())[:30] for cell in first.cells)
    columns = abridged([f"{n} “{name}”" for n, name in enumerate(names, 1)], LISTED_COLUMNS)
    return FanyiError(
        "{problem}; give the column option one of these names or numbers: {columns}.",
        problem=problem,
        columns=columns,
    )
