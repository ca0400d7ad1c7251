"""XLIFF 1.2 and 2: a unit with no translation gets one, marked for review."""

from collections.abc import Iterator

from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.locales.names import code_for, target_of
from worker.formats.locales.values import is_left_out
from worker.formats.syntax.xml_content import Dialect, translate_content
from worker.formats.syntax.xml_tree import Edit, Element, Xml, with_attribute

XLIFF = Dialect(("ph", "bpt", "ept", "it"))
UNTRANSLATED = ("new", "needs-translation")  # such a target is a copy of the source
FOR_REVIEW = "needs-review-translation"


def edits(xml: Xml, context: Context) -> Iterator[Edit]:
    is_first_version = xml.root.attributes.get("version", "1").startswith("1")
    files = list(xml.root.find("file"))
    attribute = "target-language" if is_first_version else "trgLang"
    for element in files if is_first_version else [xml.root]:
        code = element.attributes.get(attribute, "")
        source = element.attributes.get("source-language") or element.attributes.get("srcLang", "")
        if code and code != source and (stated := target_of(code)):
            context.state_target(stated)
        elif code and code != source and not context.options.to:
            raise context.refusal(
                element.line,
                "this catalogue is for “{language}”; name a language to fill it anyway",
                language=code[:20],
            )
        if target_of(code) is not context.target and element.children:
            opening, _ = xml.tags(element, **{attribute: code_for(context.target)})
            yield element.start, element.inner_start, opening
    for file in files:
        for name, unit in units(file, ""):
            if not is_left_out((name,), context.options):
                yield from fill(xml, name, unit, is_first_version, context)


def units(element: Element, name: str) -> Iterator[tuple[str, Element]]:
    if element.attributes.get("translate") == "no":
        return
    if element.name in ("trans-unit", "unit"):
        name = element.attributes.get("resname") or element.attributes.get("id", "")
    if element.name in ("trans-unit", "segment"):
        yield name, element
    else:
        for child in element.children:
            yield from units(child, name)


def fill(xml: Xml, name: str, unit: Element, has_states: bool, context: Context) -> Iterator[Edit]:
    source, target = unit.child("seg-source") or unit.child("source"), unit.child("target")
    if not source or not xml.inner(source).strip():
        return
    text, existing = xml.inner(source), xml.inner(target).strip() if target else ""
    state = target.attributes.get("state", "") if target else ""
    existing = "" if state in UNTRANSLATED and existing == text.strip() else existing
    written = xml.outer(target) if target else ""
    entry = Entry(
        (name,), text, unit.line, existing, is_reviewed="needs" not in state, written=written
    )
    if kept := context.entries.keep(entry):
        written = kept.written
    elif not existing:
        opening, closing = f"<{source.prefix}target>", f"</{source.prefix}target>"
        opening, closing = xml.tags(target) if target else (opening, closing)
        opening = with_attribute(opening, "state", FOR_REVIEW) if has_states else opening
        written = opening + translate_content(xml, source, context, XLIFF) + closing
    if target:
        yield target.start, target.end, written
    else:
        before = xml.raw(unit.inner_start, source.start)
        yield source.end, source.end, before[len(before.rstrip()) :] + written
