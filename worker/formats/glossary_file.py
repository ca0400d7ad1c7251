"""A glossary as CSV. It is read as spreadsheets and people save it."""

import csv
import io
from pathlib import Path

import regex

from model.errors import FanyiError, line_error
from model.files import column_label, read_text
from model.language import Language
from model.text.glossary import MAX_TERM_LENGTH, MAX_TERMS, Term, fold
from model.text.script import HAN
from worker.formats.csv_rows import Row, as_text, find_separator, read_rows

MAX_MEBIBYTES = 5
SEPARATORS = ",\t;，|"
UNSEPARATED = r"[\p{Latin} ]+[ :：=>→-]+\p{Han}+"
LEAVE_AS_IS = ("leave as is", "leave as it is")

DIRECTION_NAMES = ("direction", "方向")
BOTH_WAYS, ONE_WAY = ("", "both", "bothways", "双向"), ("oneway", "单向")
INTO = {
    **dict.fromkeys(("zh", "chinese", "中文", "英译中"), Language.CHINESE),
    **dict.fromkeys(("en", "english", "英文", "中译英"), Language.ENGLISH),
}


def read_glossary(path: Path) -> tuple[Term, ...]:
    return parse_glossary(read_text(path, MAX_MEBIBYTES), str(path))


def parse_glossary(text: str, name: str) -> tuple[Term, ...]:
    terms: dict[str, tuple[int, Term]] = {}
    for line, term in numbered_terms(split_rows(text, name), name):
        if not term.source:
            raise line_error(name, line, "there is a translation but no term")
        if max(len(term.source), len(term.target)) > MAX_TERM_LENGTH:
            raise line_error(
                name, line, "a term may have {limit} characters", limit=MAX_TERM_LENGTH
            )
        if not term.target and regex.fullmatch(UNSEPARATED, term.source):
            raise line_error(name, line, "put a comma between the term and its translation")
        first_line, first = terms.setdefault(fold(term.source), (line, term))
        if first.target != term.target:
            raise FanyiError(
                "{name}: lines {first} and {line} translate “{source}” differently.",
                name=name,
                first=first_line,
                line=line,
                source=term.source,
            )
        if len(terms) > MAX_TERMS:
            raise FanyiError(
                "{name} has more than the limit of {limit:,} terms.", name=name, limit=MAX_TERMS
            )
    if not terms:
        raise FanyiError("{name} has no terms in it.", name=name)
    return tuple(term for _, term in terms.values())


def guard(cell: str) -> str:
    """As `as_text`, and also where quotes come first, so that it can be undone."""
    bare = cell.lstrip("'")
    return cell if as_text(bare) == bare else f"'{cell}"


def unguard(cell: str) -> str:
    return cell[1:] if guard(cell[1:]) == cell else cell


def write_glossary(terms: tuple[Term, ...]) -> bytes:
    written = io.StringIO()
    # A term with no translation is written on both sides, which no reader can mistake.
    rows = [["source", "target", "direction"]] + [
        [guard(source), guard(target or source), "one way" if one_way else "both"]
        for source, target, one_way in terms
    ]
    width = 3 if any(term.one_way for term in terms) else 2
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(row[:width] for row in rows)
    return written.getvalue().encode("utf-8-sig")  # Excel needs the mark


def split_rows(text: str, name: str) -> list[Row]:
    rows = read_rows(text, find_separator(text, SEPARATORS), name)
    rows = [row for row in rows if not row.is_blank and not row.cells[0].startswith("sep=")]
    # A table that doesn't start in the sheet's first column is saved with empty ones before it.
    margin = min(
        (next(i for i, cell in enumerate(cells) if cell.strip()) for _, cells in rows), default=0
    )
    return [
        Row(line, [unguard(" ".join(cell.split())) for cell in cells[margin:]])
        for line, cells in rows
    ]


def numbered_terms(rows: list[Row], name: str) -> list[tuple[int, Term]]:
    """Whatever stands above a header is a title. With no header, there are just two columns."""
    for index, (_, cells) in enumerate(rows):
        labels = [column_label(cell) for cell in cells]
        if "source" in labels and "target" in labels:
            header, rows = cells, rows[index + 1 :]
            source, target, width = labels.index("source"), labels.index("target"), len(cells)
            break
    else:
        header, source, target, width = [], 0, 1, 2
        check_is_no_header(rows, name)
    terms = []
    direction = next((n for n, cell in enumerate(header) if cell.lower() in DIRECTION_NAMES), None)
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
        term = Term(padded[source], padded[target])
        if cells == header or not any(term):
            continue
        if term.target.lower() in LEAVE_AS_IS:
            term = Term(term.source, "")
        elif direction is not None:
            term = directed(term, padded[direction], name, line)
        terms.append((line, term))
    return terms


def directed(term: Term, direction: str, name: str, line: int) -> Term:
    """The cell says "both" or "one way", or names the language to translate into."""
    said = regex.sub(r"^(?:to|into) |^.+(?:→|->)|[ -]|only", "", direction.lower())
    if said in BOTH_WAYS or not term.target:
        return term
    into = INTO.get(said)
    if not into and said not in ONE_WAY:
        raise line_error(name, line, "the direction must be “both”, “one way”, “zh” or “en”")
    if into and bool(HAN.search(term.target)) != (into is Language.CHINESE):
        return Term(term.target, term.source, one_way=True)
    return term._replace(one_way=True)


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
            first=cells[0],
            second=cells[1],
        )
