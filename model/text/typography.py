"""Punctuation and spacing as natives write them. Works on masked text with no groups in it."""

import regex

from model.language import Target
from model.text.chinese.conversion import to_traditional
from model.text.markup.patterns import URL_START
from model.text.masks import MASK_RANGE, Kind, Masks

FULL_WIDTH = dict(zip(",?!:;()", "，？！：；（）", strict=True))
HALF_WIDTH = str.maketrans(
    {wide: f"{ascii_mark} " for ascii_mark, wide in FULL_WIDTH.items()}
    | {"。": ". ", "、": ", ", "（": " (", "【": " (", "】": ") ", "～": "~"}
    | dict.fromkeys("“「『《", " “")
    | dict.fromkeys("”」』》", "” ")
)
CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")
WIDE = regex.compile(r"[\p{Han}\u3000-\u303f\uff00-\uff65“”‘’…—]")
ENDS_IN_URL = regex.compile(rf"(?i){URL_START}[^\s`>]*$")
TOKEN = regex.compile(rf"[{MASK_RANGE}]| +|[^ {MASK_RANGE}]+")


def typeset(text: str, target: Target, masks: Masks) -> str:
    if target is Target.ENGLISH:
        text = respace(regex.sub("…+", "...", text.translate(HALF_WIDTH)), target, masks)
        return regex.sub("[“”]", '"', regex.sub("(?<=[?!]),", "", text))
    text = regex.sub("(?<=[？！]) *，", "", chinese_punctuation(text))
    if target is Target.TRADITIONAL:
        text = regex.sub(r"(?<=\p{Latin})』(?=\p{Latin})", "'", text.translate(CORNER_QUOTES))
        text = to_traditional(text)
    return respace(text, target, masks)


def chinese_punctuation(text: str) -> str:
    text = regex.sub(r'"([^"]*)"', r"“\1”", regex.sub(r"\.{3,}|…+", "……", text))
    text = regex.sub(  # but not inside 10:30 or 1,204
        r"(?<![0-9])[,:]|[,:](?![0-9])|[?!;()]", lambda m: FULL_WIDTH[m[0]], text
    )
    # A full stop after a Latin letter may be an abbreviation's, unless the text ends there.
    return regex.sub(r"(?<![A-Za-z0-9.])\.(?![0-9.])|(?<![A-Z.])\.(?= *$)", "。", text)


def respace(text: str, target: Target, masks: Masks) -> str:
    """Decides each gap between two visible things. A space goes outside the marks in a gap."""
    output: list[str] = []
    left, marks, spaced = "", "", False
    for token in [*TOKEN.findall(text), ""]:
        if token.startswith(" "):
            spaced = True
        elif masks.kind(token) in (Kind.OPEN, Kind.CLOSE):
            marks += token
        else:
            opens = (at for at, mark in enumerate(marks) if masks.kind(mark) is Kind.OPEN)
            middle = next(opens, len(marks))
            closing, opening = marks[:middle], marks[middle:]
            space = bool(left and token) and wants_space(left, token, spaced, target, masks)
            if closing and opening and masks[closing[-1]].text[-1] == masks[opening[0]].text[0]:
                space = True  # **a***b* would not parse as it was meant
            output += [closing, " " if space else "", opening, token]
            left, marks, spaced = token, "", False
    return "".join(output)


def wants_space(left: str, right: str, spaced: bool, target: Target, masks: Masks) -> bool:
    left_kind, right_kind = masks.kind(left), masks.kind(right)
    left_text, right_text = masks.unmask(left), masks.unmask(right)
    last, first = left_text[-1], right_text[0]
    if last.isspace() or first.isspace():
        return False
    if left_kind is right_kind is Kind.ATOM and not spaced:
        return False  # typed that way
    if left_kind is Kind.ATOM and ENDS_IN_URL.search(left_text[-2000:]):
        # Discord would take anything but closing ASCII punctuation into the link.
        return not regex.fullmatch(r"""[.,:;"')]+""", right_text) and right_kind is not Kind.WALL
    if Kind.WALL in (left_kind, right_kind):
        return False
    if target is Target.ENGLISH:
        if (not right_kind and first in ",.!?;:)%”") or (not left_kind and last in "(“"):
            return False
        ends_word = left_kind or last.isalnum() or last in ",.!?;:)"
        return spaced or bool(ends_word and (right_kind or first.isalnum() or first == "("))
    if WIDE.match(last) or WIDE.match(first):
        return False
    return spaced or bool((left_kind or right_kind) and last.isalnum() and first.isalnum())
