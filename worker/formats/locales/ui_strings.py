"""A string from a locale file, with its tags, references and ICU plurals."""

import regex

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.locales.shortcuts import with_shortcut
from worker.formats.syntax.shield import Shield
from worker.formats.syntax.wrapping import translate_wrapped

ARGUMENT = r"\{\s*+[\w.]++\s*+,\s*+"
CHOICE = regex.compile(rf"{ARGUMENT}(?P<kind>plural|selectordinal|select)\s*+,")
REFERENCE = regex.compile(
    rf"{ARGUMENT}[^{{}}]*+\}}"  # {price, number, currency}
    r"|\$t\([^()]*+\)|@(?:\.\w++)?:[\w.]*\w|\$[A-Za-z_]\w*+\$"  # i18next, vue-i18n, extensions
)
KEY_OR_CODE = regex.compile(r"[a-z][\w-]*+(?:[.:][\w-]++)++|[a-z]{2}[-_][A-Z]{2}", regex.ASCII)
QUOTED = regex.compile(r"''\{[^{}]*+\}''|''(*SKIP)(*FAIL)|'[{}][^'\n]{0,60}'(?!\p{L})")
QUOTING = regex.compile(r"'(?=[{}#])")
COUNT = regex.compile("#")


def translate_entry(entry: Entry, context: Context) -> str:
    return context.translated(entry, lambda text: translate_string(text, entry.line, context))


def translate_string(text: str, line: int, context: Context) -> str:
    if KEY_OR_CODE.fullmatch(text):
        return text
    context.check_length(text, line)
    return with_shortcut(
        text, context.target, lambda label: translate_message(Shield(label), line, context)
    )


def translate_message(shield: Shield, line: int, context: Context) -> str:
    """In ICU's syntax a ' before a brace starts a quotation, and '' is an apostrophe."""
    shield.hide(QUOTED)
    is_doubled = "{" in shield.text and "''" in shield.text
    source = shield.text.replace("''", "'") if is_doubled else shield.text
    translation = translate_shielded(Shield(source), line, context)
    if translation == source:
        translation = shield.text
    elif is_doubled:
        translation = translation.replace("'", "''")
    elif not QUOTING.search(source):
        translation = QUOTING.sub("’", regex.sub(r"'(\{[^{}]*+\})'", r"‘\1’", translation))
    return shield.restore(translation)


def translate_shielded(
    shield: Shield, line: int, context: Context, depth: int = 0, counted: bool = False
) -> str:
    """Each branch of {n, plural, one {…} other {…}} is a message; so is what is around it."""
    context.check_nesting(depth, line)
    text, edits = shield.text, []
    for start, end in outer_braces(text, 0, len(text)):
        if choice := CHOICE.match(text, start, end):
            has_count, branches = counted or choice["kind"] != "select", []
            for first, last in outer_braces(text, choice.end(), end - 1):
                branch = Shield(text[first + 1 : last - 1])
                translated = translate_shielded(branch, line, context, depth + 1, has_count)
                branches.append((first + 1 - start, last - 1 - start, translated))
            edits.append((start, end, shield.mask(splice(text[start:end], branches))))
    shield.text = splice(text, edits)
    shield.hide(REFERENCE)
    shield.hide_tags()
    if counted:
        shield.hide(COUNT)
    return shield.restore(
        translate_wrapped(shield.text, lambda part: context.translate(part, line))
    )


def outer_braces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    spans, depth, opened = [], 0, 0
    for brace in regex.finditer("[{}]", text, pos=start, endpos=end):
        if brace[0] == "{":
            opened = opened if depth else brace.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append((opened, brace.end()))
    return spans
