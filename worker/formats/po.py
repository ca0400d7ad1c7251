""".po and .pot: empty translations are filled in and marked fuzzy.

Saving through polib would rewrap every entry and double the backslash of an escape such as \\033,
so entries are edited where they stand.
"""

import re
from collections.abc import Iterator

import polib
import regex

from model.language import Language, Target
from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.lines import LineCounter, line_break_of
from worker.formats.shield import Shield
from worker.formats.ui_strings import translate_shielded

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
SHORTCUT = re.compile(r"(?:&|^_)([A-Za-z])(?=[a-z]+\b(?![;_=]))")

LOCALES = {Target.SIMPLIFIED: "zh_CN", Target.TRADITIONAL: "zh_TW", Target.ENGLISH: "en"}
PLURAL_RULES = {
    Language.CHINESE: "nplurals=1; plural=0;",
    Language.ENGLISH: "nplurals=2; plural=(n != 1);",
}
LANGUAGE_FIELD = re.compile(r'(?<=")Language: *([\w@-]*)(?=\\n)')


def stated_target(text: str) -> Target | None:
    """Only the header can say that a catalogue is for Traditional Chinese."""
    field = LANGUAGE_FIELD.search(text)
    if field and (locale := field[1].lower()).startswith("zh"):
        return Target.TRADITIONAL if re.search("tw|hk|mo|hant", locale) else Target.SIMPLIFIED
    return None


def rewrite(text: str, context: Context) -> str:
    counter, line_break, edits = LineCounter(text), line_break_of(text), []
    plural_count = 0
    for entry in entries(text, context):
        line = counter.at(entry.end("comments"))
        forms = re.findall(FORM, entry["forms"])
        if not joined(entry["singular"]):
            if not entry["context"]:
                header = rewrite_header(entry["forms"], line, context)
                edits.append((*entry.span("forms"), header))
                rule = re.search(r"nplurals *= *([1-9])", joined(header))
                plural_count = int(rule[1]) if rule else 0
            continue
        sources = [entry["singular"]]
        if entry["plural"]:
            if plural_count and not any(map(joined, forms)):
                forms = ['""'] * plural_count
            # A language with one form takes the plural, which is sure to hold the number.
            plurals = [entry["plural"]] * (len(forms) - 1)
            sources = sources + plurals if plurals else [entry["plural"]]
        elif len(forms) > 1:
            raise context.refusal(line, "this entry has several msgstr but no msgid_plural")
        if all(map(joined, forms)):
            continue
        filled = line_break.join(
            f"msgstr{f'[{n}]' if entry['plural'] else ''} "
            + (form if joined(form) else translate(joined(source), line, context))
            for n, (form, source) in enumerate(zip(forms, sources, strict=True))
        )
        edits.append((*entry.span("comments"), marked_fuzzy(entry["comments"], line_break)))
        edits.append((*entry.span("forms"), filled))
    return splice(text, edits)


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


def rewrite_header(header: str, line: int, context: Context) -> str:
    field = LANGUAGE_FIELD.search(header)
    if field and not context.options.to and not re.match("(?i)zh|en|$", field[1]):
        raise context.refusal(
            line,
            "this catalogue is for “{language}”; name a language to fill it anyway",
            language=field[1][:20],
        )
    if stated_target(header) is not context.target:
        header = LANGUAGE_FIELD.sub(f"Language: {LOCALES[context.target]}", header)
    rule = PLURAL_RULES[context.target.language]
    header = header.replace("nplurals=INTEGER; plural=EXPRESSION;", rule)
    return re.sub(r"(?i)charset=[\w-]+", "charset=UTF-8", header)


def translate(escaped: str, line: int, context: Context) -> str:
    shield = context.shield(escaped, line)
    shield.hide(RARE_ESCAPE)
    inner = Shield(polib.unescape(shield.text))
    # "&File" is 文件(&F) in Chinese.
    shortcuts = list(SHORTCUT.finditer(inner.text)) if context.target is not Target.ENGLISH else []
    if len(shortcuts) == 1:
        inner.text = SHORTCUT.sub(r"\1", inner.text)
    translation = translate_shielded(inner, line, context)
    if len(shortcuts) == 1:
        words = translation.rstrip(".…:： \n")
        translation = f"{words}({shortcuts[0][0].upper()}){translation[len(words) :]}"
    return f'"{shield.restore(polib.escape(translation))}"'


def marked_fuzzy(comments: str, line_break: str) -> str:
    """The flags go after the other comments, but before the previous msgid ("#|")."""
    # Comments above an obsolete entry ("#~") are that entry's.
    own = max((m.end() for m in re.finditer(r"(?<![^\r\n])#~[^\r\n]*\s*", comments)), default=0)
    if flags := re.compile(r"(?<![^\r\n])#,([^\r\n]*)").search(comments, own):
        if "fuzzy" in flags[1]:
            return comments
        return splice(comments, [(*flags.span(), f"#, fuzzy,{flags[1]}".rstrip(", "))])
    previous = re.compile(r"(?<![^\r\n])#\|").search(comments, own)
    at = previous.start() if previous else len(comments)
    return splice(comments, [(at, at, f"#, fuzzy{line_break}")])
