"""Looks a message's sentences up in a memory, and masks those that it has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from model.language import Target
from model.text import splitting
from model.text.chinese.conversion import respell
from model.text.markup.parser import mask_markup
from model.text.masks import Kind, Masks
from model.text.memory.adapting import adapted
from model.text.memory.entries import MemoryEntry, lines_of, without_edges
from model.text.memory.keys import keys_of, slots_of
from model.text.normalise import tidy_typing
from model.text.script import LETTER

# Entries that differ only in their numbers or mentions share a key. So many of them are tried.
ALIKE_ENTRIES = 8

Lookup = tuple[str, tuple[str, ...]]  # a key, and the values in its slots


def lookups_of(sentence: str) -> list[Lookup]:
    return [(key, tuple(slots_of(sentence))) for key in keys_of(sentence)]


def wordings(piece: str, masks: Masks) -> Iterator[tuple[str, str, str]]:
    """The piece as it is, and then without the marks around it."""
    if LETTER.search(piece):
        yield "", masks.unmask(piece).strip(), ""
        before, core, after = without_edges(piece, masks)
        if before or after:
            yield before, masks.unmask(core).strip(), after


def lookups_in(message: str) -> set[Lookup]:
    """All that `Memory.mask` may look for in it."""
    masks = Masks()
    text = tidy_typing(mask_markup(message, masks))
    lines = list(filter(LETTER.search, lines_of(text, masks)))
    pieces = {text, *lines, *(s for line in lines for s in splitting.into_sentences(line, masks))}
    return {
        lookup
        for piece in pieces
        for _, words, _ in wordings(piece, masks)
        for lookup in lookups_of(words)
    }


class Memory:
    """Of two entries for one sentence, the later wins, and one made in that direction above all."""

    def __init__(self, entries: Iterable[MemoryEntry] = ()) -> None:
        self.entries = list(entries)
        # By key, and by key and values: each entry's number, and whether it is turned around.
        self.index: dict[str | Lookup, list[tuple[int, bool]]] = defaultdict(list)
        for backwards in (True, False):
            for number, entry in enumerate(self.entries):
                if entry.is_reversible or not backwards:
                    for lookup in lookups_of(entry[backwards]):
                        self.index[lookup].append((number, backwards))
                        self.index[lookup[0]].append((number, backwards))

    def candidates(self, lookup: Lookup) -> Iterator[tuple[int, bool]]:
        for key in (lookup, lookup[0]):
            yield from reversed(self.index.get(key, [])[-ALIKE_ENTRIES:])

    def entries_for(self, messages: Iterable[str]) -> tuple[MemoryEntry, ...]:
        """The few that these messages may use, so that a request need not carry them all."""
        if not self.entries:
            return ()
        lookups = (lookup for message in messages for lookup in lookups_in(message))
        numbers = {number for lookup in lookups for number, _ in self.candidates(lookup)}
        return tuple(self.entries[number] for number in sorted(numbers))

    def recall(self, sentence: str, target: Target) -> str | None:
        into = target.language
        for lookup in lookups_of(sentence):
            for number, backwards in self.candidates(lookup):
                entry = self.entries[number]
                if (entry.into is into) == backwards:
                    continue
                wording = respell(entry[not backwards], target, keep_words=True)
                turned = MemoryEntry(entry[backwards], wording)
                if (translation := adapted(turned, sentence, into)) is not None:
                    return translation
        return None

    def mask(self, text: str, target: Target, masks: Masks) -> str:
        """Makes a wall of the whole text, or else of each line or sentence that it has."""

        def recalled(piece: str) -> str | None:
            for before, words, after in wordings(piece, masks):
                if (translation := self.recall(words, target)) is not None:
                    return before + masks.add(Kind.WALL, translation) + after
            return None

        def mask_line(line: str) -> str:
            if not LETTER.search(line):
                return line
            if whole := recalled(line):
                return whole
            sentences = splitting.into_sentences(line, masks)
            found = [recalled(sentence) if len(sentences) > 1 else None for sentence in sentences]
            gap = masks.add(Kind.WALL, " ") if any(found) and target is Target.ENGLISH else ""
            return "".join(
                gap * bool(n and (found[n] or found[n - 1])) + (found[n] or sentence)
                for n, sentence in enumerate(sentences)
            )

        if not self.entries:
            return text
        lines = lines_of(text, masks)
        is_whole_first = sum(bool(LETTER.search(line)) for line in lines) > 1
        return (recalled(text) if is_whole_first else None) or "".join(map(mask_line, lines))
