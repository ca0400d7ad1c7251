""".po and .pot: empty translations are filled in and marked fuzzy.

Saving through polib would rewrap every entry and double the backslash of an escape such as \\033,
so entries are edited where they stand.
"""

import re
from collections.abc import Iterator

import polib
import regex

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.locales import rst
from worker.formats.locales.po_header import plural_count, wanted_fields, with_fields
from worker.formats.locales.printf import with_percents_doubled
from worker.formats.locales.ui_strings import translate_string
from worker.formats.syntax.lines import LineCounter, line_break_of
from worker.formats.syntax.shield import Shield

STRING = r'"(?:[^"\\\r\n]++|\\.)*+"'
STRINGS = rf"{STRING}(?:\s*+{STRING})*+"
COMMENTS = r"\s*+(?P<comments>(?:#[^\r\n]*+\s*+)*+)"
HEAD = (
    rf"(?P<context>msgctxt\s*+{STRINGS}\s*+)?msgid\s*+(?P<singular>{STRINGS})\s*+"
    rf"(?:msgid_plural\s*+(?P<plural>{STRINGS})\s*+)?"
)
FORM = rf"msgstr(?:\[[0-9]\])?\s*+({STRINGS})"
ENTRY = re.compile(rf"{COMMENTS}{HEAD}(?P<forms>{FORM}(?:\s*+{FORM})*+)")
ENTRY_START = re.compile(rf"{COMMENTS}(?:{HEAD})?")
RARE_ESCAPE = regex.compile(r'\\[\\nt"](*SKIP)(*FAIL)|\\(?:[0-7]{1,3}(?:\[[0-9;]*m)?|x\w\w|.)')
FUZZY = re.compile(r"(?m)^#,.*fuzzy")
PRINTF_FLAG = re.compile(r"(?m)^#,.* (?:c|objc|python|php|perl|awk|lua|javascript)-format")


def rewrite(text: str, context: Context) -> str:
    counter, line_break = LineCounter(text), line_break_of(text)
    found = list(entries(text, context))
    first = next((e for e in found if not joined(e["singular"]) and not e["context"]), None)
    header = joined(first["forms"]) if first else ""
    plurals = (re.findall(FORM, entry["forms"]) for entry in found if entry["plural"])
    in_use = max((len(forms) for forms in plurals if any(map(joined, forms))), default=0)
    line = LineCounter(text).at(first.end("comments")) if first else 1
    fields = wanted_fields(header, in_use, line, context)
    lines = with_fields(header, fields)
    written = line_break.join(['msgstr ""', *(f'"{line}"' for line in lines)])
    edits = []
    if fields:
        new_header = (0, 0, f'msgid ""{line_break}{written}{line_break * 2}')
        edits.append((*first.span("forms"), written) if first else new_header)
    count = plural_count("".join(lines))
    for entry in found:
        if joined(entry["singular"]):
            edits += fill(entry, counter.at(entry.end("comments")), count, line_break, context)
    return splice(text, edits)


def fill(
    entry: re.Match[str], line: int, plural_forms: int, line_break: str, context: Context
) -> list[tuple[int, int, str]]:
    forms, sources = re.findall(FORM, entry["forms"]), [entry["singular"]]
    comments = entry["comments"]
    if entry["plural"]:
        forms = [*forms, *['""'] * plural_forms][:plural_forms]
        # A language with one form takes the plural, which is sure to hold the number.
        plurals = [entry["plural"]] * (plural_forms - 1)
        sources = sources + plurals if plurals else [entry["plural"]]
    elif len(forms) > 1:
        raise context.refusal(line, "this entry has several msgstr but no msgid_plural")
    own = comments[own_comments_start(comments) :]
    notes = "".join(re.findall(r"(?m)^#(?: .*)?\r?\n", own))
    known = Entry(
        tuple(joined(entry[part] or "") for part in ("context", "singular", "plural")),
        polib.unescape(joined(entry["plural"] or entry["singular"])),
        line,
        polib.unescape(joined(forms[-1])) if all(map(joined, forms)) else "",
        is_reviewed=not FUZZY.search(own),
        written=f"{notes}\0{entry['forms']}",
    )
    kept = context.entries.keep(known)
    if kept and kept.written.count("msgstr[") == (len(forms) if entry["plural"] else 0):
        old_notes, _, written = kept.written.partition("\0")
        at = own_comments_start(comments)
        comments = comments[:at] + old_notes + own.replace(notes, "") if old_notes else comments
        comments = (
            without_fuzzy(comments) if kept.is_reviewed else marked_fuzzy(comments, line_break)
        )
    elif known.translation:
        return []
    else:
        is_printf = bool(PRINTF_FLAG.search(own))
        written = line_break.join(
            f"msgstr{f'[{n}]' if entry['plural'] else ''} "
            + (form if joined(form) else translate(joined(source), line, is_printf, context))
            for n, (form, source) in enumerate(zip(forms, sources, strict=True))
        )
        comments = marked_fuzzy(comments, line_break)
    return [(*entry.span("comments"), comments), (*entry.span("forms"), written)]


def entries(text: str, context: Context) -> Iterator[re.Match[str]]:
    offset = 0
    while entry := ENTRY.match(text, offset):
        yield entry
        offset = entry.end()
    rest = ENTRY_START.match(text, offset)
    assert rest
    if rest["singular"] or rest.end() < len(text):
        line = LineCounter(text).at(rest.end())
        raise context.refusal(line, "a msgid or msgstr is missing here, or its quotes are wrong")


def joined(strings: str) -> str:
    """The text between the quotes, still escaped."""
    return "".join(string[1:-1] for string in re.findall(STRING, strings))


def translate(escaped: str, line: int, is_printf: bool, context: Context) -> str:
    shield = context.shield(escaped, line)
    shield.hide(RARE_ESCAPE)
    if is_printf:  # gettext takes even the "% d" of "100% done" for a field
        shield.hide(regex.compile(r"%%(*SKIP)(*FAIL)|% [A-Za-z]++"))
    source = polib.unescape(shield.text)
    inner = Shield(source)
    has_markup = rst.hide_markup(inner)
    translation = translate_string(inner.text, line, context)
    translation = inner.restore(rst.spaced(translation) if has_markup else translation)
    if is_printf:
        translation = with_percents_doubled(source, translation)
    return f'"{shield.restore(translation, polib.escape)}"'


def own_comments_start(comments: str) -> int:
    """Comments above an obsolete entry ("#~") are that entry's."""
    return max((m.end() for m in re.finditer(r"(?<![^\r\n])#~[^\r\n]*\s*", comments)), default=0)


def without_fuzzy(comments: str) -> str:
    own = own_comments_start(comments)
    return comments[:own] + re.sub(
        r"(?m)^#, *fuzzy *\r?\n|(?<=^#), *fuzzy(?=,)", "", comments[own:]
    )


def marked_fuzzy(comments: str, line_break: str) -> str:
    """The flags go after the other comments, but before the previous msgid ("#|")."""
    own = own_comments_start(comments)
    if flags := re.compile(r"(?<![^\r\n])#,([^\r\n]*)").search(comments, own):
        if "fuzzy" in flags[1]:
            return comments
        return splice(comments, [(*flags.span(), f"#, fuzzy,{flags[1]}".rstrip(", "))])
    previous = re.compile(r"(?<![^\r\n])#\|").search(comments, own)
    at = previous.start() if previous else len(comments)
    return splice(comments, [(at, at, f"#, fuzzy{line_break}")])
