"""Finds where a table starts, and which of its columns to translate."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import regex

from model.errors import FanyiError
from model.files import column_label
from model.text.direction import language_of
from model.wording import Phrase, abridged, phrase
from worker.formats.context import Context
from worker.formats.tables.paired_columns import language_in, translated_columns
from worker.formats.tables.rows import SAMPLE_ROWS, Row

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
    columns: dict[int, int | None]  # each to translate, and the one that awaits its translation

    def key(self, cells: list[str]) -> str:
        """A row's id, if the table has them."""
        names = self.first.cells if self.has_header else []
        return next(
            (cell for name, cell in zip(names, cells, strict=False) if fold(name) in KEY_NAMES), ""
        )


def find_start(rows: list[Row], context: Context) -> tuple[Row, bool, list[Row]]:
    """The table's first row, whether that is a header, and the rows of its body."""
    start = table_start(rows)
    has_header = is_header(rows[start], rows[start + 1 :])
    wanted = {fold(name) for name in context.options.columns if not name.strip().isdecimal()}
    for index in [start, *range(min(len(rows), TITLE_ROWS))] if wanted else []:
        if index > start and has_header:
            break  # it would be a value under the real header
        if wanted & set(map(fold, rows[index].cells)):
            start, has_header = index, True
            break
    if len(rows[start].cells) > MAX_COLUMNS:
        raise context.refusal(
            rows[start].line, "there are over {limit:,} columns", limit=MAX_COLUMNS
        )
    return rows[start], has_header, rows[start + has_header :]


def find_shape(rows: list[Row], context: Context) -> TableShape:
    rows = [row for row in rows if not row.is_blank]
    if not rows:
        raise FanyiError("{name} has no text to translate.", name=context.name)
    first, has_header, body = find_start(rows, context)
    names = first.cells if has_header else [""] * len(first.cells)
    if context.is_recording:
        return recorded_shape(first, body, names, context)
    chosen = [column_named(name, first, has_header, context) for name in context.options.columns]
    # A column that was translated before is not dropped for not being named again.
    earlier = {entry.kind for entry in context.entries.old} - {""}
    chosen += [n for n, name in enumerate(names) if fold(name) in earlier]
    if not chosen:
        chosen = source_columns(text_columns(names, body, context), names, body)
        if len(chosen) != 1 and not (chosen and all(translated_columns(names, n) for n in chosen)):
            problem = phrase("{name} has no one obvious text column", name=context.name)
            raise choice_needed(problem, first)
    return TableShape(first, has_header, {n: partner(names, n, context) for n in sorted(chosen)})


def partner(names: list[str], column: int, context: Context) -> int | None:
    found = translated_columns(names, column) if names[column].strip() else {}
    if stated := [target for target in found if target]:
        context.state_target(context.target if context.target in stated else stated[0])
    return found.get(context.target, found.get(None))


def source_columns(candidates: list[int], names: list[str], body: list[Row]) -> list[int]:
    """Of a column and its translation, the source is the fuller one, or else the first."""
    filled = {n: len(column_cells(body, n)) for n in candidates}
    targets = set()
    for column in sorted(candidates, key=lambda n: -filled[n]):
        if column not in targets and names[column].strip():
            targets |= set(translated_columns(names, column).values())
    return [column for column in candidates if column not in targets]


def recorded_shape(first: Row, body: list[Row], names: list[str], context: Context) -> TableShape:
    """Of an earlier translation: each column that has its translation, asked for or not."""
    languages = [
        language_of(" ".join(column_cells(body[:SAMPLE_ROWS], n))) for n in range(len(names))
    ]
    into, has_header = context.target.language, any(names)
    columns = {n: partner(names, n, context) for n in range(len(names))}
    if not has_header:
        columns = {
            n: n + 1 for n, pair in enumerate(pairwise(languages)) if pair == (into.other, into)
        }
    found: dict[int, int | None] = {n: own for n, own in columns.items() if own is not None}
    if not found:
        raise FanyiError("It has no column of translations.")
    return TableShape(first, has_header, found)


def column_named(wanted: str, first: Row, has_header: bool, context: Context) -> int:
    matches = [n for n, cell in enumerate(first.cells) if has_header and fold(cell) == fold(wanted)]
    if len(matches) > 1:
        problem = phrase(
            "{name} has {count} columns of that name", name=context.name, count=len(matches)
        )
        raise choice_needed(problem, first)
    numbers = [str(n) for n in range(1, len(first.cells) + 1)]
    if not matches and wanted.strip() not in numbers:
        raise choice_needed(phrase("{name} has no such column", name=context.name), first)
    return matches[0] if matches else numbers.index(wanted.strip())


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
        if (
            column_label(cell)
            or fold(cell) in KEY_NAMES
            or language_in(fold(cell))[0] in OTHER_NAMES
        ):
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
    # A column of single words is a source too, if its translation has been begun.
    found += [
        n
        for n in columns
        if n not in found and set(translated_columns(names, n).values()) & set(found)
    ]
    named = [n for n in found if column_label(names[n]) == "source" or fold(names[n]) == "text"]
    return [*named, *(own for n in named for own in translated_columns(names, n).values())] or found


def choice_needed(problem: Phrase, first: Row) -> FanyiError:
    names = (" ".join(cell.split())[:30] for cell in first.cells)
    columns = abridged([f"{n} “{name}”" for n, name in enumerate(names, 1)], LISTED_COLUMNS)
    return FanyiError(
        "{problem}; give the column option one of these names or numbers: {columns}.",
        problem=problem,
        columns=columns,
    )
