"""A glossary as CSV. It is read as spreadsheets and people save it."""

from collections.abc import Iterator
from pathlib import Path

import regex

from model.errors import FanyiError, line_error
from model.files import read_text
from model.language import Language
from model.text.glossary import MAX_TERM_LENGTH, MAX_TERMS, Term, fold
from model.text.script import HAN
from worker.formats.tables.pairs import LEAVE_AS_IS, read_pairs
from worker.formats.tables.rows import write_rows

MAX_MEBIBYTES = 5
UNSEPARATED = r"[\p{Latin} ]+[ :：=>→-]+\p{Han}+"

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
    for line, term in numbered_terms(text, name):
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


def write_glossary(terms: tuple[Term, ...]) -> bytes:
    # A term with no translation is written on both sides, which no reader can mistake.
    rows = [["source", "target", "direction"]] + [
        [source, target or source, "one way" if one_way else "both"]
        for source, target, one_way in terms
    ]
    width = 3 if any(term.one_way for term in terms) else 2
    return write_rows(row[:width] for row in rows)


def numbered_terms(text: str, name: str) -> Iterator[tuple[int, Term]]:
    for line, source, target, others in read_pairs(text, name):
        term = Term(" ".join(source.split()), " ".join(target.split()))
        direction = next((others[label] for label in DIRECTION_NAMES if label in others), "")
        if term.target.lower() in LEAVE_AS_IS:
            yield line, Term(term.source, "")
        else:
            yield line, directed(term, direction, name, line)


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
