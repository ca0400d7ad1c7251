"""Android's strings.xml: strings, their arrays and their plurals."""

import re
from collections.abc import Iterator
from dataclasses import replace

from worker.formats.context import Context
from worker.formats.entries import Key
from worker.formats.locales.printf import DIRECTIVE, with_percents_doubled
from worker.formats.locales.values import ENUM, flat_entry
from worker.formats.syntax.xml_content import Dialect, translate_content
from worker.formats.syntax.xml_tree import Edit, Element, Xml

# Spaces run together, and a quote with no backslash only keeps them from that.
SYNTAX = re.compile(r'\\u([0-9A-Fa-f]{4})|\\(.)|"|(\s++)')
CONTROLS = {"n": "\n", "t": "\t"}
ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"})
QUOTED = re.compile(r'(?s)"(.*)(?<!\\)"')


def decode(raw: str) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[1]:
            return chr(int(found[1], 16))
        return " " if found[3] else CONTROLS.get(found[2], found[2] or "")

    return SYNTAX.sub(meaning, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encode(text: str) -> str:
    return re.sub("^[@?]", r"\\\g<0>", text.translate(ESCAPES))


ANDROID = Dialect(("xliff:g",), decode, encode)


def edits(xml: Xml, context: Context) -> Iterator[Edit]:
    for resource in xml.root.children:
        name = resource.attributes.get("name", "")
        if resource.name == "string":
            yield edit(xml, resource, resource, (name,), context)
        elif resource.name in ("string-array", "plurals"):
            for number, item in enumerate(resource.find("item")):
                yield edit(
                    xml, item, resource, (name, item.attributes.get("quantity", number)), context
                )


def edit(xml: Xml, element: Element, resource: Element, key: Key, context: Context) -> Edit:
    def translate(raw: str) -> str:
        new = translate_content(xml, element, context, ANDROID)
        if new != raw and DIRECTIVE.search(raw):
            new = with_percents_doubled(raw, new)
        return f'"{new}"' if new != raw and QUOTED.fullmatch(raw) else new

    entry = flat_entry(str(key[0]), xml.inner(element), element.line, context.options)
    is_reference = entry.text.strip().startswith(("@", "?"))
    # Such an item is a setting's value.
    is_choice = resource.name == "string-array" and bool(ENUM.fullmatch(entry.text))
    is_fixed = resource.attributes.get("translatable") == "false" or is_reference or is_choice
    entry = replace(entry, key=key, is_data=entry.is_data or is_fixed)
    return element.inner_start, element.inner_end, context.translated(entry, translate)
