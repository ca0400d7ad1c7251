"""Paradox's localisation files, which are called .yml but are not YAML."""

from functools import partial

import regex

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.locales.names import PARADOX
from worker.formats.locales.values import flat_entry
from worker.formats.syntax.lines import LineCounter

HEADER = regex.compile(r"(?:\s++|#[^\r\n]*+)*+l_(?P<language>[a-z_]++):")
# Quotes inside the text need no escape, so it ends at the line's last one before any comment.
ENTRY = regex.compile(
    r'(?<![^\r\n])[ \t]*+(?P<key>[\w.\'-]++):[0-9]*+[ \t]*+"(?P<text>[^\r\n]*?)"'
    r'(?=[ \t]*+(?:#[^"\r\n]*+)?(?![^\r\n])|[ \t]++#[ \t])'
)
CODE = regex.compile(r"\[[^\[\]]*+\]|\$[^$\s]++\$|£[\w|]++£?|@\w++!|¤")
STYLED = regex.compile(r"(#[A-Za-z][\w;:,.]*+ )([^#]*+)(#!)")
LONE_STYLE = regex.compile(r"#[A-Za-z][\w;:,.]*+ |#!")


def rewrite(text: str, context: Context) -> str:
    header, counter = HEADER.match(text), LineCounter(text)
    assert header
    edits = [(*header.span("language"), PARADOX[context.target])]
    for found in ENTRY.finditer(text, header.end()):
        entry = flat_entry(found["key"], found["text"], counter.at(found.start()), context.options)
        new = context.translated(entry, partial(translate, line=entry.line, context=context))
        edits.append((*found.span("text"), new))
    return "\ufeff" + splice(text, edits)  # the games ignore a file with no byte-order mark


def translate(escaped: str, line: int, context: Context) -> str:
    shield = context.shield(escaped, line)
    shield.hide(CODE)
    shield.text = STYLED.sub(lambda m: m[2].join(shield.pair(m[1], m[3])), shield.text)
    shield.hide(LONE_STYLE)
    source = shield.text.replace("\\n", "\n").replace('\\"', '"')
    if (translation := context.translate(source, line)) == source:
        return escaped
    return shield.restore(translation, lambda words: words.replace("\n", "\\n").replace('"', '\\"'))
