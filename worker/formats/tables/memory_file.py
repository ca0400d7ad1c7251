"""A translation memory as CSV or as TMX."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from model.errors import FanyiError, line_error
from model.files import read_text
from model.language import Language
from model.text.memory.entries import MAX_ENTRIES, MAX_ENTRY_LENGTH, MemoryEntry, in_sentences
from worker.formats.locales.names import target_of
from worker.formats.syntax.xml_tree import Element, Xml, escape, unescape
from worker.formats.tables.pairs import read_pairs
from worker.formats.tables.rows import write_rows

MAX_MEBIBYTES = 50
TMX_START = regex.compile(r"\s*+<(?:\?xml|tmx|!DOCTYPE|!--)")


def read_memory(path: Path) -> list[MemoryEntry]:
    return parse_memory(read_text(path, MAX_MEBIBYTES), str(path))


def parse_memory(text: str, name: str) -> list[MemoryEntry]:
    """A row with no translation is passed over. Of two for one sentence, the later holds."""
    too_many = FanyiError(
        "{name} has more than the limit of {limit:,} entries.", name=name, limit=MAX_ENTRIES
    )
    is_tmx = TMX_START.match(text)
    if text.count("<" if is_tmx else "\n") > (40 if is_tmx else 10) * MAX_ENTRIES:
        raise too_many
    entries: list[MemoryEntry] = []
    for line, source, target, *_ in tmx_pairs(text, name) if is_tmx else read_pairs(text, name):
        entry = MemoryEntry(source, target)
        if not source:
            raise line_error(name, line, "there is a translation but no source")
        if max(map(len, entry)) > MAX_ENTRY_LENGTH:
            raise line_error(
                name, line, "an entry may have {limit:,} characters", limit=MAX_ENTRY_LENGTH
            )
        if target and (lost := entry.lost("token")):
            raise line_error(name, line, "the translation lacks {lost}", lost=lost[0][:100])
        entries += in_sentences(entry) if target else []
        if len(entries) > MAX_ENTRIES:
            raise too_many
    if not entries:
        raise FanyiError("{name} has no sentence with its translation.", name=name)
    return entries


def tmx_pairs(text: str, name: str) -> Iterator[tuple[int, str, str]]:
    xml = Xml(text, name)
    header = xml.root.child("header")
    usual = header.attributes.get("srclang", "") if header else ""
    for unit in xml.root.find("tu"):
        sides: dict[Language, str] = {}
        for variant in unit.find("tuv"):
            target = target_of(
                variant.attributes.get("xml:lang") or variant.attributes.get("lang", "")
            )
            if target and (segment := variant.child("seg")):
                sides.setdefault(target.language, text_in(xml, segment).strip())
        stated = target_of(unit.attributes.get("srclang", usual))
        source = stated.language if stated else Language.ENGLISH
        if len(sides) == 2 and all(sides.values()):
            yield unit.line, sides[source], sides[source.other]


def text_in(xml: Xml, element: Element) -> str:
    """An inline element holds the original markup, as text."""
    pieces, done = [], element.inner_start
    for child in element.children:
        pieces += [unescape(xml.raw(done, child.start)), text_in(xml, child)]
        done = child.end
    return "".join(pieces) + unescape(xml.raw(done, element.inner_end))


def write_csv(entries: Iterable[MemoryEntry]) -> bytes:
    return write_rows([("source", "target"), *entries])


def write_tmx(entries: Iterable[MemoryEntry]) -> bytes:
    def unit(entry: MemoryEntry) -> str:
        languages = entry.into.other, entry.into
        variants = "".join(
            f'<tuv xml:lang="{language}"><seg>{escape(side)}</seg></tuv>'
            for language, side in zip(languages, entry, strict=True)
        )
        return f'<tu srclang="{languages[0]}">{variants}</tu>\n'

    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        '<header creationtool="Fanyi" creationtoolversion="1" segtype="sentence" o-tmf="Fanyi" '
        'adminlang="en" srclang="*all*" datatype="plaintext"/>\n'
        f"<body>\n{''.join(map(unit, entries))}</body>\n</tmx>\n"
    ).encode()
