"""Finds the columns that already hold another column's translation: name and name_zh."""

import regex

from model.files import column_label
from model.language import Target

CODE = r"zh(?:[-_ ]?(?:cn|tw|hk|hans|hant))?|en(?:[-_](?:us|gb))?|cn|tw|chs|cht|english|chinese"
NAMES = (
    rf"{CODE}|(?:simplified|traditional) chinese|chinese \(\w+\)"
    "|[简繁][体體](?:中文)?|中文|英文|英语"
)
LABELLED = regex.compile(
    rf"(?i)(?P<code>{NAMES})|(?P<code>{CODE})[-_ .](?P<stem>.+)"
    rf"|(?P<stem>.+?)(?:[-_ .(（\[]++|(?-i:(?<=[a-z])(?=[A-Z])))(?P<code>{NAMES})[)）\]]?"
)


def language_in(header: str) -> tuple[str, Target | None]:
    """A header without its language, and that language."""
    if not (found := LABELLED.fullmatch(header.strip()[:200])):
        return header.strip().casefold(), None
    code = found["code"].lower()
    if regex.match("en|英", code):
        target = Target.ENGLISH
    else:
        target = (
            Target.TRADITIONAL
            if regex.search("tw|hk|hant|cht|trad|繁", code)
            else Target.SIMPLIFIED
        )
    return (found["stem"] or "").casefold(), target


def translated_columns(header: list[str], column: int) -> dict[Target | None, int]:
    """By their languages. A column that is just called "target" may be in any."""
    stem, own = language_in(header[column])
    is_source = column_label(header[column]) == "source" or stem in ("", "text")
    found: dict[Target | None, int] = {}
    for other, (other_stem, target) in enumerate(map(language_in, header)):
        if other == column or (own and target and own.language is target.language):
            continue
        if target and (other_stem == stem or (is_source and not other_stem)):
            found.setdefault(target, other)
        elif is_source and not target and column_label(header[other]) == "target":
            found.setdefault(None, other)
    return found
