""".properties: Java's resource bundles."""

import re

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.locales.ui_strings import translate_entry
from worker.formats.locales.values import flat_entry
from worker.formats.syntax.lines import LineCounter

CONTINUED = r"\\(?:\r\n?|\n)[ \t\f]*+"
LINE = re.compile(
    rf"[ \t\f]*+(?:[#!][^\r\n]*+|(?P<key>(?:{CONTINUED}|\\.|[^\\=: \t\f\r\n])*+)"
    rf"(?:[ \t\f]|{CONTINUED})*+[=:]?(?:[ \t\f]|{CONTINUED})*+(?P<value>(?:{CONTINUED}|\\."
    r"|[^\\\r\n])*+))"
)
ESCAPE = re.compile(rf"{CONTINUED}|\\u([0-9A-Fa-f]{{4}})|\\(.)")
CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}
ESCAPES = str.maketrans(
    {"\\": "\\\\"} | {control: f"\\{name}" for name, control in CONTROLS.items()}
)


def rewrite(text: str, context: Context) -> str:
    counter, edits = LineCounter(text), []
    # Java may read the file as Latin-1. Only one that has other characters shows that it won't.
    in_ascii = text.isascii()
    for found in LINE.finditer(text):
        if not found["value"]:
            continue
        line = counter.at(found.start())
        entry = flat_entry(unescape(found["key"]), unescape(found["value"]), line, context.options)
        if (new := translate_entry(entry, context)) == entry.text:
            continue
        if re.search(r"\{[0-9]", new) and "'" not in entry.text:  # MessageFormat would drop a '
            new = re.sub("(?<!')'(?!')", "''", new)
        edits.append((*found.span("value"), escape(new, in_ascii)))
    return splice(text, edits)


def unescape(raw: str) -> str:
    text = ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else CONTROLS.get(m[2], m[2] or ""), raw)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def escape(text: str, in_ascii: bool) -> str:
    text = re.sub("^[ =:]", r"\\\g<0>", text.translate(ESCAPES))
    return re.sub(r"[^\0-~]", as_code_units, text) if in_ascii else text


def as_code_units(character: re.Match[str]) -> str:
    units = character[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)
