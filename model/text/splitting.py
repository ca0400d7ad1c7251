"""Ways to cut masked text. Each returns pieces that join up to the text again."""

from collections.abc import Iterable
from itertools import pairwise

import regex
from sentencex import get_sentence_boundaries

from model.text.markup.patterns import SHORTCODE
from model.text.masks import MASK, Kind, Masks

EMOJI = regex.compile(rf"\p{{Emoji_Presentation}}|\ufe0f|<a?:\w+:\d+>|{SHORTCODE}|^[:;]-?[()DP]")
CLAUSE_END = regex.compile(r"(?:[,;:.!?]+[\"')]* |[，；：。！？]+[”’）]*| [-–—]+ |——?) *")
CONNECTIVE = regex.compile(
    r"(?<= )(?=(?:and|but|so|then|because|when|while|if|although|though|or|which|i|we|they)\b)"
    r"|(?=但是|可是|然后|然後|所以|因为|因為|如果|而且|不过|不過|结果|結果)|(?<=\p{Han} )",
    regex.IGNORECASE,
)
# The stop of "Lv. 30" or "approx. 5": after a word with no vowel, or one of these, before a figure.
ABBREVIATED = regex.compile(
    r"(?i)(?<=\b(?:[b-df-hj-np-tv-xz]{1,4}|approx|appr|apr|art|aug|avg|ca|cap|chap|dec|ed|ep|eq|est"
    r"|ex|exp|ext|feb|fig|jan|jul|jun|lev|mar|max|min|no|nos|nov|num|oct|op|para|qty|ref|rev|sec"
    r"|sept?|tel|ver|vol))\.(?= [-~\p{Sc}]?[0-9])"
)
# sentencex slows down on very long paragraphs, so it reads this much at a time.
WINDOW = 2000


def cut(text: str, positions: Iterable[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise(sorted({0, *positions, len(text)}))]


def around(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    return cut(text, (position for span in spans for position in span))


def at_masks(text: str, masks: Masks, *kinds: Kind) -> list[str]:
    return around(text, (m.span() for m in MASK.finditer(text) if masks.kind(m[0]) in kinds))


def at_unpaired_marks(text: str, masks: Masks) -> list[str]:
    present = {*MASK.findall(text), ""}
    return around(
        text, (m.span() for m in MASK.finditer(text) if masks[m[0]].partner not in present)
    )


def into_sentences(text: str, masks: Masks) -> list[str]:
    plain = MASK.sub(lambda m: " " if masks[m[0]].partner else "X", ABBREVIATED.sub(" ", text))
    starts, offset = [], 0
    while offset < len(plain):
        sentences = get_sentence_boundaries("en", plain[offset : offset + WINDOW])
        found = [offset + sentence["start_index"] for sentence in sentences[1:]]
        starts += found
        offset = found[-1] if found and offset + WINDOW < len(plain) else offset + WINDOW
    # In chat an emoji ends a sentence as a full stop does.
    starts += [
        m.end()
        for m in regex.finditer(rf"(?<=\w ?)({MASK.pattern} ?)++(?<= )(?=[A-Z][a-z' ])", text)
        if EMOJI.search(masks[m[1][0]].text)
    ]
    return cut(text, (before_opening_marks(text, start, masks) for start in starts))


def before_opening_marks(text: str, position: int, masks: Masks) -> int:
    while position and masks.kind(text[position - 1]) is Kind.OPEN:
        position -= 1
    return position


def into_clauses(text: str) -> list[str]:
    return cut(text, (m.end() for m in CLAUSE_END.finditer(ABBREVIATED.sub(" ", text))))


def into_runs(text: str, size: int) -> list[str]:
    """Cuts a text with no punctuation about every `size` characters, where a clause may start."""
    positions, start = [], 0
    while len(text) - start > size * 3 // 2:
        window = text[start + size // 2 : start + size * 3 // 2]
        choices = [m.start() for m in CONNECTIVE.finditer(window)] or [
            m.end() for m in regex.finditer("[ 了、]", window)
        ]
        start += size // 2 + min(choices, key=lambda at: abs(at - size // 2), default=size // 2)
        positions.append(start)
    return cut(text, positions)
