"""A term list that translations obey."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from model.language import Language, Target
from model.text.chinese.conversion import respell, simplified_characters
from model.text.chinese.words import CHINESE_GRAMMAR, is_word, word_boundaries
from model.text.english.inflection import Form, phrase_spellings
from model.text.english.names import is_also_everyday, is_used_as_name
from model.text.markup.patterns import NAME
from model.text.markup.tokens import code_spans
from model.text.masks import Kind, Masks, splice
from model.text.normalise import narrow
from model.text.script import HAN

MAX_TERMS = 50_000
MAX_TERM_LENGTH = 100
WORD = regex.compile(r"[\p{Latin}0-9]+(?:['’]t\b)?")  # "can" is not in "can't"
PARTICLES = CHINESE_GRAMMAR | frozenset("着过得地上下里中到去来会能用打好")


class Term(NamedTuple):
    source: str
    target: str  # empty: leave the source as it is
    one_way: bool = False  # the target is not turned back into the source


class Entry(NamedTuple):
    replacement: str  # empty: what the user typed
    name: str = ""  # of an everyday word entered with a capital, which alone makes it the term


def fold(text: str) -> str:
    """Drops case, width and Chinese script, one character for one, so that offsets hold."""
    text = narrow(text).replace("İ", "i").lower()
    return text if text.isascii() else simplified_characters(text.replace("’", "'"))


def inflections(term: str) -> Iterator[str]:
    """A name has only a plural. Words and acronyms are verbs too: nerfed, DMing."""
    is_name = term[0].isupper() and not term.isupper() and not NAME.fullmatch(term)
    for form in [Form.PLURAL] if is_name else Form:
        yield from phrase_spellings(term, form)


class Glossary:
    """Where two terms give one source different targets, the first wins."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self.entries: dict[Language, dict[str, Entry]] = {language: {} for language in Language}
        added: list[tuple[Language, str, str]] = []
        for source, target, one_way in terms:
            if not target or target == source:
                added += [(into, source, "") for into in Language]
                continue
            backwards = len(HAN.findall(source)) > len(HAN.findall(target))
            into = Language.ENGLISH if backwards else Language.CHINESE
            added += [(into, source, target)] + [(into.other, target, source)] * (not one_way)
        for into, source, target in added:
            entry = Entry(target, source if is_also_everyday(source) else "")
            self.entries[into].setdefault(fold(source), entry)
        for into, source, _ in added:
            for spelling in inflections(source):
                self.entries[into].setdefault(fold(spelling), self.entries[into][fold(source)])

        # Lookup costs the same for any number of terms: only these lengths are tried at a start.
        self.lengths: dict[str, set[int]] = defaultdict(set)
        for entries in self.entries.values():
            for key in entries:
                self.lengths[key[:1]].add(len(key))

    def mask(self, text: str, target: Target, masks: Masks) -> str:
        if not self.lengths:
            return text
        edits, taken = [], bytearray(len(text))
        found = self.matches(text, target.language, masks)
        for start, end, replacement in sorted(found, key=lambda match: match[0] - match[1]):
            if not any(taken[start:end]):
                taken[start:end] = [True] * (end - start)
                wording = respell(replacement, target, keep_words=True) or text[start:end]
                edits.append((start, end, mask := masks.add(Kind.TERM, wording)))
                if target is Target.ENGLISH and replacement:
                    masks[mask].original = text[start:end]
        return splice(text, edits)

    def matches(self, text: str, into: Language, masks: Masks) -> Iterator[tuple[int, int, str]]:
        # Extra spaces are passed over; `offsets` leads back to the text as it was typed.
        plain = narrow(text)
        offsets = [at for at in range(len(text)) if plain[at : at + 2] != "  "]
        plain = "".join(plain[at] for at in offsets)
        folded, entries = fold(plain), self.entries[into]
        words = [word.span() for pattern in (WORD, NAME) for word in pattern.finditer(plain)]
        inside_word = {at for a, b in [*words, *code_spans(plain, masks)] for at in range(a + 1, b)}
        boundaries: list[int] = []
        for start, initial in enumerate(folded):
            if start in inside_word:
                continue
            for end in (start + length for length in self.lengths.get(initial, ())):
                entry = entries.get(folded[start:end])
                if not entry or end > len(plain) or end in inside_word:
                    continue
                if entry.name and not is_used_as_name(entry.name, plain, start, end):
                    continue
                if HAN.search(folded, start, end):
                    boundaries = boundaries or word_boundaries(folded)
                    if cuts_a_word(folded, start, end, boundaries):
                        continue
                yield offsets[start], offsets[end - 1] + 1, entry.replacement


def cuts_a_word(text: str, start: int, end: int, boundaries: list[int]) -> bool:
    """As 小白 does in 小白兔. The segmenter knows no game's terms, so it is not simply obeyed."""
    first = boundaries[bisect_right(boundaries, start) - 1]
    last = boundaries[bisect_left(boundaries, end)]
    leftovers = [part for part in (text[first:start], text[end:last]) if HAN.search(part)]
    is_one_word = boundaries[bisect_right(boundaries, start)] == last
    if all(
        part in PARTICLES or (is_one_word and len(part) > 1 and is_word(part)) for part in leftovers
    ):
        return False
    return end - start < 3 or is_word(text[start:end])
