"""A term list that translations obey."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import regex

from model.language import Language, Target
from model.text.masks import Kind, Masks, splice
from model.text.normalise import narrow
from model.text.patterns import NAME
from model.text.script import HAN, convert, respell

MAX_TERMS = 50_000
MAX_TERM_LENGTH = 100
WORD = regex.compile(r"[\p{Latin}0-9]+(?:['’]t\b)?")  # "can" is not in "can't"
IRREGULAR_PLURALS = {
    "child": "children",
    "man": "men",
    "person": "people",
    "foot": "feet",
    "tooth": "teeth",
    "mouse": "mice",
    "goose": "geese",
    "staff": "staves",
    "fe": "ves",
    "f": "ves",
    "sis": "ses",
    "us": "i",
}


class Term(NamedTuple):
    source: str
    target: str  # empty: leave the source as it is


@cache
def fold_character(character: str) -> str:
    folded = convert("tw2s", narrow(character).lower().replace("’", "'"))
    return folded if len(folded) == 1 else character


def fold(text: str) -> str:
    """Drops case, width and Chinese script, one character for one, so that offsets hold."""
    if text.isascii():
        return narrow(text).lower()
    return "".join(c if c > "\U0003ffff" else fold_character(c) for c in text)


def plurals(term: str) -> Iterator[str]:
    head, of, tail = term.partition(" of ")  # swords of fire
    if of:
        yield from (form + of + tail for form in plurals(head))
    if not regex.search(r"[a-z]{2}$", term):
        return
    yield term + "s"
    if term.endswith(("s", "x", "z", "ch", "sh", "o")):
        yield term + "es"
    if regex.search("[^aeiou]y$", term):
        yield term[:-1] + "ies"
    for ending, plural in IRREGULAR_PLURALS.items():
        if term.endswith(ending) and (len(term) > 2 or term != ending):
            yield term.removesuffix(ending) + plural


class Glossary:
    """Each term works both ways. Where two give one source different targets, the first wins."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        # Folded text to its replacement; an empty one keeps what the user typed.
        self.entries: dict[Language, dict[str, str]] = {language: {} for language in Language}
        for source, target in terms:
            if not target or target == source:
                for entries in self.entries.values():
                    entries.setdefault(fold(source), "")
                continue
            backwards = len(HAN.findall(source)) > len(HAN.findall(target))
            english, chinese = (target, source) if backwards else (source, target)
            self.entries[Language.CHINESE].setdefault(fold(english), chinese)
            self.entries[Language.ENGLISH].setdefault(fold(chinese), english)

        # Lookup costs the same for any number of terms: only these lengths are tried at a start.
        self.lengths: dict[str, set[int]] = defaultdict(set)
        for entries in self.entries.values():
            for key, replacement in list(entries.items()):
                for plural in plurals(key):
                    entries.setdefault(plural, replacement)
            for key in entries:
                self.lengths[key[:1]].add(len(key))

    def mask(self, text: str, target: Target, masks: Masks) -> str:
        if not self.lengths:
            return text
        edits, taken = [], bytearray(len(text))
        longest_first = sorted(self.matches(text, target.language), key=lambda m: m[0] - m[1])
        for start, end, replacement in longest_first:
            if not any(taken[start:end]):
                taken[start:end] = [True] * (end - start)
                wording = respell(replacement, target, keep_words=True) or text[start:end]
                edits.append((start, end, masks.add(Kind.TERM, wording)))
        return splice(text, edits)

    def matches(self, text: str, into: Language) -> Iterator[tuple[int, int, str]]:
        # Extra spaces are passed over; `offsets` leads back to the text as it was typed.
        plain = narrow(text)
        offsets = [at for at in range(len(text)) if plain[at : at + 2] != "  "]
        plain = "".join(plain[at] for at in offsets)
        folded, entries = fold(plain), self.entries[into]
        inside_word = {
            position
            for pattern in (WORD, NAME)
            for word in pattern.finditer(plain)
            for position in range(word.start() + 1, word.end())
        }
        for start, initial in enumerate(folded):
            if start in inside_word:
                continue
            for end in (start + length for length in self.lengths.get(initial, ())):
                if end <= len(plain) and end not in inside_word and folded[start:end] in entries:
                    yield offsets[start], offsets[end - 1] + 1, entries[folded[start:end]]
