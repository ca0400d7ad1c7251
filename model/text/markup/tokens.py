"""Masks every token that is not plainly words, numbers and sentence punctuation."""

from collections.abc import Iterator

import regex

from model.text.markup import patterns
from model.text.markup.prose import is_prose
from model.text.masks import MASK, MASK_RANGE, Kind, Masks, splice
from model.text.script import HAN

TOKEN = regex.compile(rf"[!-~\p{{Latin}}\p{{M}}\p{{Sc}}’°{MASK_RANGE}]++")
ONE_WORD = regex.compile(rf"""["'(]*+(?:[\p{{Latin}}0-9]++|[{MASK_RANGE}])?["'),.:;!?]*+""")
LEADING = regex.compile(r"""(?:["'(\[*_|`~,;]|\.{2,}+|[-+&>]++(?=[A-Z][a-z' ]|I\b))*+""")
LEADING_AFTER_CHINESE = regex.compile(r"""(?:["'()\[\]*_|`~,;:!?]|\.(?![a-z]))*+""")
TRAILING = regex.compile(r"""(?r)(?:["'’)\]*_|`~,.:;!?(]|(?<=\p{Latin})-++)*+""")
MARKS = "*_`["  # at the edge of a token that is no prose, these are part of it: *.txt
CLOSERS = {"(": ")", "[": "]", '"': '"', "'": "'"}
UNDERSCORED = regex.compile(
    rf"(?<![{patterns.WORD}_])(?:_++[{patterns.WORD}]++_*+|[{patterns.WORD}]++_++)"
)
# What is left of markup once pairs are taken. It keeps its spaces: 5 * 3 * 2 is not 5*3*2.
STRAY = regex.compile(
    r"(?P<atom> (?:\*|<[-=]?|>=) )|(?:(?<! ) ++)?(?:[*_|`\\\[\]→]|~~|[-=]{0,2}>)++ *+"
)
SYMBOLS = regex.compile(patterns.SYMBOLS)


def code_spans(text: str, masks: Masks) -> Iterator[tuple[int, int]]:
    """An atom may be a part of one, as in key={value}. Any other mask ends a token."""
    plain = MASK.sub(lambda m: m[0] if masks.kind(m[0]) is Kind.ATOM else " ", text)
    for token in TOKEN.finditer(plain):
        if ONE_WORD.fullmatch(token[0]) or STRAY.fullmatch(token[0]):
            continue
        start, end = token.span()
        edge = LEADING_AFTER_CHINESE if start and HAN.match(plain, start - 1) else LEADING
        leading = edge.match(plain, start, end)
        assert leading
        trailing = TRAILING.match(plain, leading.end(), end)
        assert trailing
        first, last = leading.end(), trailing.start()
        core = plain[first:last]
        if core and trailing[0].startswith(("()", "[]")):
            yield widened(plain, start, first, last + 2, end)
        elif core and not is_prose(core, masks):
            yield widened(plain, start, first, last, end)


def widened(text: str, start: int, first: int, last: int, end: int) -> tuple[int, int]:
    """Takes back the marks that belong to text[first:last], and the brackets that it opened."""
    while first > start and text[first - 1] in MARKS:
        first -= 1
    if first > start and text[first - 1] == "(" and ")" in text[first:last].partition("(")[0]:
        first -= 1
    core = text[first:last]
    owed = {
        closer: core.count(opener) % 2
        if opener == closer
        else core.count(opener) - core.count(closer)
        for opener, closer in CLOSERS.items()
    }
    while last < end and (text[last] in MARKS or owed.get(text[last], 0) > 0):
        owed[text[last]] = owed.get(text[last], 0) - 1
        last += 1
    return first, last


def mask_leftovers(text: str, masks: Masks) -> str:
    """Masks codes, names, stray markers and symbols. The glossary gets to see these first."""

    def atom(hidden: str) -> str:
        return masks.add(Kind.ATOM, masks.unmask(hidden))

    text = patterns.CALL.sub(lambda m: atom(m[0]), text)
    text = splice(text, [(a, b, atom(text[a:b])) for a, b in code_spans(text, masks)])
    for pattern in (patterns.NAME, UNDERSCORED):
        text = pattern.sub(lambda m: atom(m[0]), text)
    text = STRAY.sub(lambda m: masks.add(Kind.ATOM if m["atom"] else Kind.WALL, m[0]), text)
    return SYMBOLS.sub(lambda m: atom(m[0]), text)
