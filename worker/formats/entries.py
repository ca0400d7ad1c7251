"""A file's entries, and what an earlier translation of the file has for each."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace

from model.errors import FanyiError, line_error
from model.text.memory.entries import MemoryEntry
from model.text.script import HAN, LETTER

# A number in a key is a position, which moves when an item is put in before it.
Key = tuple[str | int, ...]


@dataclass(frozen=True)
class Entry:
    """A value, a cell, a cue or a paragraph."""

    key: Key | None  # None in a document, whose paragraphs are known only by their text
    text: str
    line: int
    translation: str | None = None  # in a format that holds both languages
    is_data: bool = False
    is_reviewed: bool = True  # False for a fuzzy translation
    kind: str = ""  # a paragraph's markers or a cell's column, which its translation shares
    written: str = ""  # as the file has it, where that says more than its text

    @property
    def wording(self) -> str:
        """In a translated file, the translation."""
        return self.text if self.translation is None else self.translation


class Entries:
    """Is told of each entry as a file is rewritten, and says what to keep. This one keeps none."""

    def __init__(self) -> None:
        self.memory: list[MemoryEntry] = []
        self.seen: Counter[Key] = Counter()
        self.old: list[Entry] = []

    def keep(self, entry: Entry) -> Entry | None:
        if entry.translation:
            self.remember(entry.text, entry)
        return None

    def remember(self, source: str, translated: Entry) -> None:
        if (
            translated.is_reviewed
            and source not in translated.wording
            and translated.wording.strip()
        ):
            self.memory.append(MemoryEntry(source, translated.wording))

    def numbered(self, entry: Entry) -> Entry:
        """Tells apart entries with one key."""
        if entry.key is None:
            return entry
        self.seen[entry.key] += 1
        return replace(entry, key=(*entry.key, f"#{self.seen[entry.key]}"))


class Recorder(Entries):
    """Lists a file's entries, and keeps each as it is."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def keep(self, entry: Entry) -> Entry:
        self.entries.append(self.numbered(entry))
        return entry


class Updater(Entries):
    def __init__(self, name: str, old: list[Entry], old_source: list[Entry] | None) -> None:
        """`old` is the earlier translation, and `old_source` what that was made from."""
        super().__init__()
        self.name, self.old, self.has_source = name, old, old_source is not None
        self.kept = self.new = 0
        self.used: set[int] = set()
        self.keys: list[Key] = []
        self.by_key = {entry.key: n for n, entry in enumerate(old) if entry.key}
        self.sources = sources_of(name, old, old_source)
        self.by_source: dict[str, deque[int]] = defaultdict(deque)
        for number, source in self.sources.items():
            if old[number].wording.strip() and not old[number].is_data:
                self.by_source[source].append(number)
                self.remember(source, old[number])

    def keep(self, entry: Entry) -> Entry | None:
        entry = self.numbered(entry)
        self.keys += [entry.key] if entry.key else []
        number = self.by_key.get(entry.key or ())
        if number is not None:
            self.used.add(number)
            is_changed = self.sources.get(number, entry.text) != entry.text
            number = None if is_changed or not self.old[number].wording.strip() else number
        if entry.is_data:  # only if somebody has translated it all the same
            wording = "" if number is None else self.old[number].wording
            if not HAN.search(wording) or HAN.search(entry.text):
                return None
        elif number is None and (alike := self.by_source.get(entry.text)):
            number = alike.popleft() if len(alike) > 1 else alike[0]
        has_words = bool(LETTER.search(entry.text))
        if number is None:
            self.new += has_words and not entry.translation
            return super().keep(entry)
        self.used.add(number)
        self.kept += has_words
        if number not in self.sources:
            self.remember(entry.text, self.old[number])
        return self.old[number]

    @property
    def dropped(self) -> int:
        unused = (entry for n, entry in enumerate(self.old) if n not in self.used)
        return sum(bool(LETTER.search(entry.wording)) and not entry.is_data for entry in unused)

    def check(self) -> None:
        """After the rewrite. Refuses what would erase an edit, or give it to another entry."""
        if self.dropped and not self.kept and not self.has_source and not self.used:
            raise FanyiError(
                "The earlier translation has none of the entries of {name}; is it the right file?",
                name=self.name,
            )
        if self.has_source:
            return
        before, after = list_lengths(list(self.by_key)), list_lengths(self.keys)
        for path in before.keys() & after.keys():
            if before[path] != after[path]:
                raise FanyiError(
                    "In {name}, the list “{path}” has another length than before, so its items "
                    "can't be paired; give the previous source too.",
                    name=self.name,
                    path=".".join(map(str, path)),
                )


def list_lengths(keys: list[Key]) -> dict[Key, int]:
    lengths: dict[Key, int] = {}
    for key in keys:
        for depth, part in enumerate(key):
            if isinstance(part, int):
                lengths[key[:depth]] = max(lengths.get(key[:depth], 0), part + 1)
    return lengths


def sources_of(name: str, old: list[Entry], old_source: list[Entry] | None) -> dict[int, str]:
    """What each old entry is a translation of, where that is known."""
    if all(entry.key for entry in old):
        texts = {entry.key: entry.text for entry in old_source or []}
        texts |= {entry.key: entry.text for entry in old if entry.translation is not None}
        return {number: texts[entry.key] for number, entry in enumerate(old) if entry.key in texts}
    if old_source is None:
        raise FanyiError(
            "{name} has no keys, so updating it takes the previous source too.", name=name
        )
    pairs = list(zip(old, old_source, strict=False))
    unlike = next((entry for entry, source in pairs if entry.kind != source.kind), None)
    if unlike or len(old) != len(old_source):
        raise line_error(
            name,
            (unlike or old[min(len(pairs), len(old) - 1)]).line,
            "the earlier translation has {count:,} paragraphs and the previous source {other:,}, "
            "and from here on they can't be paired",
            count=len(old),
            other=len(old_source),
        )
    return {number: source.text for number, source in enumerate(old_source)}
