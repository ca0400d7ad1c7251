"""Sentence pairs from a tab-separated file, such as Tatoeba's cmn.txt."""

import hashlib
import io
import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from model.archives import SIGNATURES, Archive
from model.errors import FanyiError
from model.files import column_label, decode_text, read_bytes
from model.language import Language
from model.text.chinese.conversion import to_simplified
from model.text.script import HAN
from model.wording import Phrase, abridged, phrase

MAX_MEBIBYTES = 200
MAX_LINES = 2_000_000
MAX_LINE_CHARACTERS = 10_000
LISTED_LINES = 20


class Pair(NamedTuple):
    english: str
    chinese: str

    def towards(self, into: Language) -> tuple[str, str]:
        """The source and the target."""
        return self if into is Language.CHINESE else (self.chinese, self.english)


class Split(StrEnum):
    TEST = "test"
    DEV = "dev"
    TRAIN = "train"


@dataclass(frozen=True)
class Corpus:
    pairs: list[Pair]
    bad_lines: list[int]

    @property
    def complaints(self) -> list[Phrase]:
        bad, lines = self.bad_lines, abridged(self.bad_lines, LISTED_LINES)
        return (
            [phrase("Lines skipped as not pairs: {count} ({lines}).", count=len(bad), lines=lines)]
            if bad
            else []
        )


def key_of(english: str) -> str:
    return re.sub("[^a-z0-9]", "", english.lower())


def split_of(english: str) -> Split:
    """The rule that the bundled model was trained under. Changing it would leak the test share."""
    bucket = int(hashlib.sha256(key_of(english).encode()).hexdigest()[:8], 16) % 100
    return Split.TEST if bucket < 3 else Split.DEV if bucket < 5 else Split.TRAIN


def read_corpus(path: Path) -> Corpus:
    return corpus_from_bytes(read_bytes(path, MAX_MEBIBYTES), str(path))


def corpus_from_bytes(content: bytes, name: str) -> Corpus:
    if content.startswith(SIGNATURES):
        content = unzip(content, name)
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise FanyiError(
            "{name} has more than the limit of {limit:,} lines.", name=name, limit=MAX_LINES
        )
    corpus = parse_corpus(decode_text(content, name))
    if not corpus.pairs:
        raise FanyiError("{name} has no line with English, a tab and Chinese.", name=name)
    return corpus


def unzip(content: bytes, name: str) -> bytes:
    """The one text file in the zip, apart from Tatoeba's _about.txt and hidden files."""
    archive = Archive(content, name, MAX_MEBIBYTES)
    texts = [
        path for path in archive.entries if re.search(r"(?i)(^|/)[^_./][^/]*\.t(xt|sv)$", path)
    ]
    if len(texts) != 1:
        raise FanyiError(
            "{name} must hold one .txt or .tsv file, and has {count}.", name=name, count=len(texts)
        )
    return archive.read(texts[0])


def parse_corpus(text: str) -> Corpus:
    """Either language may come first. Later columns, such as attribution, are ignored."""
    rows, bad_lines = [], []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        cells = [unquote(cell.strip()) for cell in line.split("\t")[:2]]
        if len(cells) == 2 and all(cells) and max(map(len, cells)) <= MAX_LINE_CHARACTERS:
            if not all(map(column_label, cells)):
                rows.append(cells)
        elif line.strip():
            bad_lines.append(number)
    first, second = (sum(bool(HAN.search(row[column])) for row in rows) for column in (0, 1))
    if not first and not second:
        return Corpus([], bad_lines)
    ordered = (reversed(row) if first > second else row for row in rows)
    return Corpus(
        [Pair(english, to_simplified(chinese)) for english, chinese in ordered], bad_lines
    )


def unquote(cell: str) -> str:
    """Undoes a spreadsheet's quoting, and leaves quotes that only open or close a sentence."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell
