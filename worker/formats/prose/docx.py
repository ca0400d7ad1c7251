""".docx: a paragraph is one passage, with each other style around the matching words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from model.archives import Archive
from model.errors import FanyiError
from model.text.script import LETTER
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.syntax.office import read_part
from worker.formats.syntax.shield import STAND_IN, Shield
from worker.formats.syntax.xml_tree import Edit, Element, Xml, escape

PARTS = re.compile(r"word/(?:document|header|footer|footnotes|endnotes|comments)[0-9]*\.xml")
CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent")
NOISE = ("proofErr", "lastRenderedPageBreak", "softHyphen")  # Word works these out again
REFERENCE = re.compile(r'(\br:(?:id|embed|link)="|Reference \w+:id=")([^"]*)')
BREAKS = ("tab", "br", "cr", "ptab")
# They differ between runs that look alike.
UNSEEN_STYLE = re.compile(
    r'<\w+:(?:lang|noProof)\b[^<>]*/>| \w+:hint="\w+"|<\w+:rFonts ?/>|</?\w+:rPr ?/?>'
)


def rewrite(archive: Archive, context: Context) -> dict[str, str]:
    paths = sorted(filter(PARTS.fullmatch, archive.entries))
    if not paths:
        raise FanyiError("{name} is not a Word document.", name=context.name)
    changed, count = {}, 0
    for path in paths:
        part = Part(read_part(archive, path, context), context, count)
        changed[path] = part.xml.edited(part.edits(part.xml.root))
        count = part.count
    return changed


@dataclass
class Part:
    xml: Xml
    context: Context
    count: int  # of paragraphs so far, which stand for lines

    def edits(self, within: Element) -> list[Edit]:
        found: list[Edit] = []
        for element in within.find("p"):
            self.count += 1
            if element.prefix == self.xml.root.prefix:  # not a drawing's
                found += Paragraph(self, element, self.count).edits()
        return found

    def rewritten(self, element: Element) -> str:
        """With the paragraphs of any text box in it translated."""
        return self.xml.edited(self.edits(element), element)


@dataclass
class Paragraph:
    part: Part
    element: Element
    number: int
    shield: Shield = field(default_factory=lambda: Shield(""))
    styles: dict[str, str] = field(default_factory=dict)  # by the stand-in that opens each
    breaks: list[str] = field(default_factory=list)
    starts: list[str] = field(default_factory=list)  # of bookmarks and comments
    ends: list[str] = field(default_factory=list)

    def edits(self) -> Iterator[Edit]:
        xml, context, element = self.part.xml, self.part.context, self.element
        words = "".join(
            xml.text(text)
            for run in self.runs(element)
            for text in run.children
            if text.name == "t"
        )
        if not LETTER.search(words):
            yield from (edit for child in element.children for edit in self.part.edits(child))
            return
        properties = element.child("pPr")
        start = properties.end if properties else element.inner_start
        content = xml.raw(start, element.inner_end)
        context.check_length(words, self.number)
        if kept := context.entries.keep(Entry(None, words, self.number, written=content)):
            yield start, element.inner_end, renumbered(kept.written, content)
            return
        base = self.usual_style(element)
        source = self.shielded(element, base)
        translation = context.translate(source, self.number)
        if translation != source or "txbxContent" in content:
            written = "".join([*self.starts, *self.written(translation, base), *self.ends])
            yield start, element.inner_end, written

    def runs(self, element: Element) -> Iterator[Element]:
        for child in element.children:
            if child.name == "r":
                yield child
            elif child.name in CONTAINERS:
                yield from self.runs(child)

    def style_of(self, run: Element) -> str:
        properties = run.child("rPr")
        return self.part.xml.outer(properties) if properties else ""

    def usual_style(self, element: Element) -> str:
        sizes: Counter[str] = Counter()
        own = [child for child in element.children if child.name == "r"]
        for run in own or self.runs(element):
            sizes[self.style_of(run)] += len(self.part.xml.text(run.child("t")))
        return max(sizes, key=sizes.__getitem__, default="")

    def shielded(self, element: Element, base: str) -> str:
        """Neighbouring runs of one style become one, since Word cuts them anywhere."""
        pieces, closing, current = [], "", looks(base)
        for style, text in self.items(element):
            if style is not None and text.strip() and looks(style) != current:
                pieces.append(closing)
                closing, current = "", looks(style)
                if current != looks(base):
                    opening, closing = self.shield.pair("", "")
                    self.styles[opening] = style
                    pieces.append(opening)
            elif style is None:
                pieces.append(closing)
                closing, current = "", looks(base)
            pieces.append(text)
        return "".join(pieces) + closing

    def items(self, element: Element) -> Iterator[tuple[str | None, str]]:
        """Each text with its style, and each stand-in with None."""
        xml, shield = self.part.xml, self.shield
        children = iter(element.children)
        for child in children:
            if child.name in (*NOISE, "pPr", "sdtPr", "sdtEndPr"):
                continue
            if child.name.endswith(("Start", "End")):
                (self.starts if child.name.endswith("Start") else self.ends).append(
                    xml.outer(child)
                )
            elif child.name in CONTAINERS and child.children:
                opening, closing = xml.tags(child)
                opening += "".join(
                    xml.outer(own)
                    for own in child.find("sdtPr", "sdtEndPr")
                    if own in child.children
                )
                opening, closing = shield.pair(opening, closing)
                self.styles[opening] = style = self.usual_style(child)
                yield None, opening + self.shielded(child, style) + closing
            elif child.name != "r":
                yield None, shield.literal(self.part.rewritten(child))
            elif child.child("fldChar"):
                yield None, shield.literal(self.whole_field(child, children))
            else:
                yield from self.run_items(child)

    def whole_field(self, first: Element, others: Iterator[Element]) -> str:
        """A page number or a reference, which Word writes itself."""
        raw = self.part.xml.outer(first)
        depth = raw.count('"begin"') - raw.count('"end"')
        while depth > 0 and (other := next(others, None)):
            raw += (part := self.part.xml.outer(other))
            depth += part.count('fldCharType="begin"') - part.count('fldCharType="end"')
        return raw

    def run_items(self, run: Element) -> Iterator[tuple[str | None, str]]:
        style = self.style_of(run)
        for item in run.children:
            if item.name == "t":
                text = self.part.xml.text(item).replace("\n", " ")
                yield (
                    style,
                    STAND_IN.sub(lambda m: self.shield.literal(self.as_run(m[0], style)), text),
                )
            elif item.name not in (*NOISE, "rPr"):
                whole = f"<{run.tag}>{style}{self.part.rewritten(item)}</{run.tag}>"
                self.breaks += [whole] * (item.name in BREAKS)
                yield None, "\n" if item.name in BREAKS else self.shield.literal(whole)

    def as_run(self, text: str, style: str) -> str:
        w = self.element.prefix
        return (
            f'<{w}r>{style}<{w}t xml:space="preserve">{escape(text)}</{w}t></{w}r>' if text else ""
        )

    def written(self, translation: str, base: str) -> Iterator[str]:
        styles, breaks = [base], iter(self.breaks)
        for piece in STAND_IN.split(translation):
            if piece in self.styles:
                styles.append(self.styles[piece])
            elif piece in self.shield.tags:
                styles = styles[:-1] or [base]
            elif not self.shield.masks.kind(piece):
                first, *others = piece.split("\n")
                yield self.as_run(first, styles[-1])
                yield from (next(breaks, "") + self.as_run(text, styles[-1]) for text in others)
                continue
            yield self.shield.restore(piece)
        yield from breaks


def renumbered(kept: str, source: str) -> str:
    """Word numbers links, pictures and footnotes anew when one is added before them."""
    old, new = (
        sorted(set(REFERENCE.findall(xml)), key=lambda own: (own[0], len(own[1]), own[1]))
        for xml in (kept, source)
    )
    ids = dict(zip(old, new, strict=True)) if len(old) == len(new) else {}
    return REFERENCE.sub(lambda m: "".join(ids.get(m.groups(), m.groups())), kept)


def looks(style: str) -> str:
    return UNSEEN_STYLE.sub("", UNSEEN_STYLE.sub("", style))
