"""Masked text: a string in which each protected span is one stand-in character.

Later steps can then search, split and rewrite a message as a plain string, and cannot damage
what they cannot see.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import regex

# Planes 4 to 13 of Unicode are unassigned. If a message does hold such a character, it is masked.
FIRST_MASK = 0x40000
MASK_RANGE = "\U00040000-\U000dffff"
MASK = regex.compile(f"[{MASK_RANGE}]")


class Kind(Enum):
    ATOM = auto()  # goes wherever the translation puts it
    TERM = auto()  # an atom that stands for a word, and is spaced like one
    WALL = auto()  # stays put, and no word crosses it: line breaks, list markers, code blocks
    OPEN = auto()  # the two ends of emphasis, a spoiler, a link or a tag
    CLOSE = auto()
    GROUP = auto()  # an atom whose text is masked text itself


@dataclass
class Span:
    kind: Kind
    text: str
    partner: str = ""  # for OPEN and CLOSE, the mask of the other end
    original: str = ""  # for a glossary's English word, which may need another form: its Chinese


class Masks:
    """The spans of one message."""

    def __init__(self) -> None:
        self.spans: dict[str, Span] = {}

    def __getitem__(self, mask: str) -> Span:
        return self.spans[mask]

    def add(self, kind: Kind, text: str) -> str:
        mask = chr(FIRST_MASK + len(self.spans))
        self.spans[mask] = Span(kind, text)
        return mask

    def add_pair(self, opening: str, closing: str) -> tuple[str, str]:
        first, last = self.add(Kind.OPEN, opening), self.add(Kind.CLOSE, closing)
        self.pair(first, last)
        return first, last

    def pair(self, first: str, last: str) -> None:
        self[first].kind, self[last].kind = Kind.OPEN, Kind.CLOSE
        self[first].partner, self[last].partner = last, first

    @property
    def latest(self) -> str:
        return next(reversed(self.spans), "")

    def kind(self, character: str) -> Kind | None:
        """None for a character that is no mask."""
        return self[character].kind if character in self.spans else None

    def ungroup(self, text: str) -> str:
        """Replaces each group by what it holds, at any depth."""
        return MASK.sub(
            lambda m: self.ungroup(self[m[0]].text) if self.kind(m[0]) is Kind.GROUP else m[0], text
        )

    def unmask(self, text: str) -> str:
        return MASK.sub(lambda m: self[m[0]].text, self.ungroup(text))


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replaces each text[start:end]. The edits must not overlap."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]
