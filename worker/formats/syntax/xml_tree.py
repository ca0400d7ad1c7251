"""An XML file as elements that know where they stand, so that it can be edited in place.

expat checks it. No entity is expanded, and nothing outside the file is read.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from model.errors import line_error

Edit = tuple[int, int, str]  # bytes from, bytes to, and what replaces them
START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
DECLARED_ENCODING = re.compile(r"""(?i)\A(<\?xml[^<>]*?encoding\s*=\s*["'])(?!utf-8)[\w.-]+""")
ESCAPED = re.compile(r"(?s)<!\[CDATA\[(.*?)\]\]>|&#(x?)([0-9A-Fa-f]+);|&(amp|lt|gt|quot|apos);")
ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True, eq=False)
class Element:
    tag: str  # with its prefix
    attributes: dict[str, str]
    line: int
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    children: list["Element"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    @property
    def prefix(self) -> str:
        return self.tag.removesuffix(self.name)

    def child(self, name: str) -> "Element | None":
        return next((child for child in self.children if child.name == name), None)

    def find(self, *names: str) -> Iterator["Element"]:
        """The outermost elements of these names in it."""
        for child in self.children:
            if child.name in names:
                yield child
            else:
                yield from child.find(*names)


class Xml:
    def __init__(self, text: str, name: str, max_nesting: int = 64) -> None:
        self.content = content = DECLARED_ENCODING.sub(r"\1UTF-8", text).encode()
        parser = expat.ParserCreate("UTF-8")
        stack = [Element("", {}, 0, 0, 0)]

        def start(tag: str, attributes: dict[str, str]) -> None:
            at, line = parser.CurrentByteIndex, parser.CurrentLineNumber
            if len(stack) > max_nesting:
                raise line_error(
                    name, line, "nesting passes the limit of {limit}", limit=max_nesting
                )
            start_tag = START_TAG.match(content, at)
            assert start_tag
            stack[-1].children.append(
                element := Element(tag, attributes, line, at, start_tag.end())
            )
            stack.append(element)

        def end(_: str) -> None:
            element = stack.pop()
            if content.startswith(b"/>", element.inner_start - 2):
                element.inner_end = element.end = element.inner_start
            else:
                element.inner_end = parser.CurrentByteIndex
                element.end = content.index(b">", element.inner_end) + 1

        def declare(entity: str, is_parameter: int, value: str | None, *_: object) -> None:
            if value is None or is_parameter or re.search("&(?!#)|<", value):
                raise line_error(
                    name,
                    parser.CurrentLineNumber,
                    "the entity “{entity}” is external or holds markup, which is not allowed",
                    entity=entity[:40],
                )

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.EntityDeclHandler = declare
        parser.DefaultHandler = lambda _: None  # with one, expat leaves entities as they are
        try:
            parser.Parse(content, True)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            raise line_error(
                name, error.lineno, "this is not valid XML ({reason})", reason=reason
            ) from None
        self.root = stack[0].children[0]

    def raw(self, start: int, end: int) -> str:
        return self.content[start:end].decode()

    def inner(self, element: Element) -> str:
        return self.raw(element.inner_start, element.inner_end)

    def outer(self, element: Element) -> str:
        return self.raw(element.start, element.end)

    def tags(self, element: Element, **attributes: str) -> tuple[str, str]:
        """Its start and end tags, even if it was written as one; with these attributes set."""
        opening = self.raw(element.start, element.inner_start)
        if element.inner_start == element.end:
            opening = opening[:-2].rstrip() + ">"
        for name, value in attributes.items():
            opening = with_attribute(opening, name, value)
        return opening, self.raw(element.inner_end, element.end) or f"</{element.tag}>"

    def text(self, element: Element | None) -> str:
        """Of an element with none in it."""
        return unescape(self.inner(element)) if element else ""

    def edited(self, edits: Iterable[Edit], within: Element | None = None) -> str:
        done, last = (within.start, within.end) if within else (0, len(self.content))
        pieces = []
        for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.raw(done, start), replacement]
            done = end
        return "".join(pieces) + self.raw(done, last)


def with_attribute(start_tag: str, name: str, value: str) -> str:
    pattern = rf"""(?<=\s){name}\s*=\s*(?:"[^"]*"|'[^']*')"""
    changed, count = re.subn(pattern, f'{name}="{value}"', start_tag, count=1)
    return changed if count else f'{start_tag[:-1]} {name}="{value}">'


def unescape(raw: str) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[3]:
            return chr(int(found[3], 16 if found[2] else 10))
        return ENTITIES[found[4]] if found[4] else found[1]

    return ESCAPED.sub(meaning, raw)


def escape(text: str) -> str:
    return FORBIDDEN.sub("", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
