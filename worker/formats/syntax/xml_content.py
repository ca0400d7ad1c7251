"""Translates what is in an XML element, with its own elements around the matching words."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from model.text.masks import MASK
from worker.formats.context import Context
from worker.formats.locales.ui_strings import translate_string
from worker.formats.syntax.shield import Shield
from worker.formats.syntax.xml_tree import Element, Xml, escape, unescape

CDATA = regex.compile(r"(?s)(\s*+<!\[CDATA\[)((?:(?!\]\]>).)*+)(\]\]>\s*+)")
NOT_WORDS = regex.compile(
    r"(?s)<!\[CDATA\[.*?\]\]>(*SKIP)(*FAIL)"
    rf"|(<!--.*?-->|<\?.*?\?>|&(?!(?:amp|lt|gt|quot|apos);)[\w.-]++;|{MASK.pattern}|&lt;/?t[0-9]+&gt;)"
)
# XLIFF writes a pair of tags as two elements.
OPENING, CLOSING = ("bpt", "bx", "sc"), ("ept", "ex", "ec")


@dataclass(frozen=True)
class Dialect:
    verbatim_tags: tuple[str, ...] = ()  # these hold no words
    decode: Callable[[str], str] = str  # for escapes on top of XML's own
    encode: Callable[[str], str] = str


def translate_content(xml: Xml, element: Element, context: Context, dialect: Dialect) -> str:
    raw = xml.inner(element)
    context.check_length(raw, element.line)
    if cdata := CDATA.fullmatch(raw):
        translation = translate_string(text := dialect.decode(cdata[2]), element.line, context)
        written = dialect.encode(translation).replace("]]>", "]]]]><![CDATA[>")
        return raw if translation == text else cdata[1] + written + cdata[3]
    shield = Shield("")
    text = shielded(xml, element, shield, dialect)
    translation = translate_string(text, element.line, context)
    if translation == text:
        return raw
    return shield.restore(translation, lambda words: escape(dialect.encode(words)))


def shielded(xml: Xml, element: Element, shield: Shield, dialect: Dialect) -> str:
    def words(start: int, end: int) -> str:
        parts = enumerate(NOT_WORDS.split(xml.raw(start, end)))
        return "".join(
            shield.literal(p) if n % 2 else dialect.decode(unescape(p)) for n, p in parts
        )

    pieces, done = [], element.inner_start
    opened: list[tuple[int, str]] = []
    for child in element.children:
        pieces.append(words(done, child.start))
        done, whole = child.end, xml.outer(child)
        if child.name in CLOSING and opened:
            index, opening = opened.pop()
            pieces[index], closing = shield.pair(opening, whole)
            pieces.append(closing)
        elif child.tag in dialect.verbatim_tags or child.inner_start == child.inner_end:
            opened += [(len(pieces), whole)] * (child.name in OPENING)
            pieces.append(shield.literal(whole))
        else:
            opening, closing = shield.pair(*xml.tags(child))
            pieces.append(opening + shielded(xml, child, shield, dialect) + closing)
    return "".join(pieces) + words(done, element.inner_end)
