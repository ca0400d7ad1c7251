""".resx and .resw: .NET's resources."""

from collections.abc import Iterator

from worker.formats.context import Context
from worker.formats.locales.ui_strings import translate_entry
from worker.formats.locales.values import flat_entry
from worker.formats.syntax.xml_tree import Edit, Xml, escape


def edits(xml: Xml, context: Context) -> Iterator[Edit]:
    for data in xml.root.children:
        name, value = data.attributes.get("name", ""), data.child("value")
        is_string = data.attributes.get("type", "System.String").startswith("System.String")
        # The designer keeps its own notes under names that start with >>.
        is_text = is_string and "mimetype" not in data.attributes and not name.startswith(">>")
        if data.name == "data" and value and is_text:
            entry = flat_entry(name, xml.text(value), value.line, context.options)
            if (new := translate_entry(entry, context)) != entry.text:
                yield value.inner_start, value.inner_end, escape(new)
