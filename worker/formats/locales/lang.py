""".lang: Minecraft's key=value lines, which have no escapes."""

import re

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.locales.ui_strings import translate_entry
from worker.formats.locales.values import flat_entry
from worker.formats.syntax.lines import LineCounter

# Bedrock allows a comment after a tab.
LINE = re.compile(r"(?<![^\r\n])(?![ \t]*+(?:#|//))([^=\r\n]++)=((?:(?!\t#)[^\r\n])*+)")


def rewrite(text: str, context: Context) -> str:
    counter, edits = LineCounter(text), []
    for found in LINE.finditer(text):
        entry = flat_entry(found[1].strip(), found[2], counter.at(found.start()), context.options)
        edits.append((*found.span(2), translate_entry(entry, context).replace("\n", "\\n")))
    return splice(text, edits)
