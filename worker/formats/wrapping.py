"""Joins the lines of a wrapped sentence, and wraps its translation again."""

from bisect import bisect

import regex

from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.text.splitting import cut

WIDE = regex.compile(r"[\p{Han}\u3000-\u303f\uff00-\uff65]")
SENTENCE_END = regex.compile(
    r"""(?r)(?:(?<!\b(?:Mrs?|Ms|Dr|St|vs|e\.g|i\.e))\.|[!?:。！？：…])["'”’)）*_]*$"""
)
# Only before a letter, so that no new line can be taken for a list item or a cue number.
BREAK = regex.compile(
    r"(?:(?<=(?P<pause>[,.;:!?] |[，。；：！？、]))|(?<=[^\s\\] )|(?<=\p{Han})(?=\p{Han}))(?=\p{L})"
)
PAUSE_WORTH = 6  # how many characters off the even split a break may go to reach punctuation


def width(text: str) -> int:
    return len(text) + len(WIDE.findall(text))


def ends_sentence(line: str) -> bool:
    return bool(SENTENCE_END.match(line))


def unwrap(lines: list[str]) -> str:
    pieces = [lines[0]]
    for line in lines[1:]:
        chinese = WIDE.match(pieces[-1][-1:]) and WIDE.match(line)
        pieces += [line] if chinese else [" ", line]
    return "".join(pieces)


def wrap(text: str, count: int) -> list[str]:
    """About even lines, never cut inside code or an address. Fewer, if the text is too short."""
    if count < 2:
        return [text]
    masks = Masks()
    masked = mask_markup(text, masks)
    pauses = {m.start(): bool(m["pause"]) for m in BREAK.finditer(masked)}
    places, cuts, first = list(pauses), [0], 0
    for remaining in range(count - 1, 0, -1):
        last = max(len(places) - remaining, first) + 1  # leaves a place for each later cut
        even = cuts[-1] + (len(masked) - cuts[-1]) / (remaining + 1)
        near = min(max(bisect(places, even), first), last - 1)
        choices = range(max(first, near - PAUSE_WORTH), min(last, near + PAUSE_WORTH, len(places)))
        if not choices:
            break
        best = min(choices, key=lambda i: abs(places[i] - even) - PAUSE_WORTH * pauses[places[i]])
        cuts.append(places[best])
        first = best + 1
    return [masks.unmask(line.rstrip(" ")) for line in cut(masked, cuts)]
