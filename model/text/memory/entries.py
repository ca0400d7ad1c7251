"""A memory's entry, and how a corrected text is cut into entries."""

from collections import Counter
from typing import NamedTuple

import regex

from model.language import Language
from model.text import splitting
from model.text.markup.parser import mask_markup
from model.text.masks import Kind, Masks
from model.text.memory.keys import SLOT
from model.text.script import HAN, LETTER

MAX_ENTRIES = 100_000
MAX_ENTRY_LENGTH = 10_000
ONE_SENTENCE = regex.compile(r"\p{L}[\p{L}0-9 ,'’，、-]*+[.!?。！？]*+")


class MemoryEntry(NamedTuple):
    source: str
    target: str

    @property
    def into(self) -> Language:
        source, target = (len(HAN.findall(side)) / max(1, len(side)) for side in self)
        return Language.ENGLISH if source > target else Language.CHINESE

    @property
    def is_reversible(self) -> bool:
        return any(map(HAN.search, self)) and self.source != self.target

    def lost(self, *kinds: str) -> list[str]:
        """The source's slots of these kinds that the target lacks."""
        source, target = (
            Counter(slot[0] for slot in SLOT.finditer(side) if slot.lastgroup in kinds)
            for side in self
        )
        return list(source - target)

    @property
    def keeps_markup(self) -> bool:
        keeps_spoilers = self.target.count("||") >= self.source.count("||")
        return keeps_spoilers and not self.lost("link", "token", "opening", "closing")


def without_edges(piece: str, masks: Masks) -> tuple[str, str, str]:
    """Takes off the marks that enclose all of it, or whose other end is in another sentence."""
    start, end = len(piece) - len(piece.lstrip()), len(piece.rstrip())
    while end - start > 1:
        first, last = piece[start], piece[end - 1]
        if masks.kind(first) is Kind.OPEN and masks[first].partner not in piece[start : end - 1]:
            start += 1
        elif masks.kind(last) is Kind.CLOSE and masks[last].partner not in piece[start:end]:
            end -= 1
        else:
            break
    return piece[:start].strip(), piece[start:end], piece[end:].strip()


def lines_of(masked: str, masks: Masks) -> list[str]:
    return splitting.at_masks(masked, masks, Kind.WALL)


def in_sentences(entry: MemoryEntry) -> list[MemoryEntry]:
    """One entry for each line, and for each sentence, as far as the two sides have as many."""
    if all(map(ONE_SENTENCE.fullmatch, entry)):
        return [entry]
    masks = Masks()

    def paired(source: list[str], target: list[str]) -> list[tuple[str, str]]:
        source, target = (list(filter(LETTER.search, side)) for side in (source, target))
        pairs = list(zip(source, target, strict=False))
        is_aligned = len(source) == len(target) and all(plain(*p).keeps_markup for p in pairs)
        return pairs if is_aligned else []

    def plain(source: str, target: str) -> MemoryEntry:
        sides = [[*map(masks.unmask, without_edges(side, masks))] for side in (source, target)]
        if sides[0][::2] == sides[1][::2]:
            return MemoryEntry(sides[0][1].strip(), sides[1][1].strip())
        return MemoryEntry(masks.unmask(source).strip(), masks.unmask(target).strip())

    def frame(lines: list[str]) -> str:
        """Its list markers and codes, which the entries would not keep."""
        return "".join(masks.unmask(own).strip() for own in lines if not LETTER.search(own))

    source, target = (lines_of(mask_markup(side, masks), masks) for side in entry)
    return [
        plain(*pair)
        for line in (paired(source, target) if frame(source) == frame(target) else [])
        for pair in paired(*(splitting.into_sentences(side, masks) for side in line)) or [line]
    ] or [MemoryEntry(entry.source.strip(), entry.target.strip())]
