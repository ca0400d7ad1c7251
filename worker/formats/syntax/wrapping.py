"""Joins the lines of a wrapped sentence, and wraps its translation again."""

from bisect import bisect
from collections.abc import Callable

import regex

from model.text.chinese.conversion import simplified_characters
from model.text.chinese.words import word_boundaries
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.text.script import HAN
from model.text.splitting import cut

WIDE = regex.compile(r"[\p{Han}\u3000-\u303f\uff00-\uff65]")
SENTENCE_END = regex.compile(
    r"""(?r)(?:(?<!\b(?:Mrs?|Ms|Dr|St|vs|e\.g|i\.e))\.|[!?:。！？：…])["'”’)）*_]*$"""
)
# Only before a letter, so that no new line can be taken for a list item or a cue number.
BREAK = regex.compile(
    r"(?:(?<=(?P<pause>[,.;:!?] |[，。；：！？、]))|(?<=[^\s\\] )|(?<=\p{Han})(?=\p{Han}))(?=\p{L})"
)
RUNNING_WIDTH = 25  # a shorter line of a string was ended on purpose
CONTINUATION = regex.compile(r" ?(?:\p{Ll}++[ ,.]|I |\p{Han})")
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
    """About even lines. Fewer, if the text is too short."""
    return spread(text, [1] * count)


def spread(text: str, shares: list[int]) -> list[str]:
    """Cuts it in these proportions, never inside a word, code or an address."""
    if len(shares) < 2:
        return [text]
    masks = Masks()
    masked = mask_markup(text, masks)
    pauses = {m.start(): bool(m["pause"]) for m in BREAK.finditer(masked)}
    places, cuts, first = list(pauses), [0], 0
    if HAN.search(masked):
        boundaries = set(word_boundaries(simplified_characters(masked)))
        whole = [at for at in places if at in boundaries or not HAN.match(masked, at)]
        places = whole if len(whole) >= len(shares) - 1 else places
    left = sum(shares)
    for remaining, share in zip(range(len(shares) - 1, 0, -1), shares, strict=False):
        last = max(len(places) - remaining, first) + 1  # leaves a place for each later cut
        even = cuts[-1] + (len(masked) - cuts[-1]) * share / left
        near = min(max(bisect(places, even), first), last - 1)
        choices = range(max(first, near - PAUSE_WORTH), min(last, near + PAUSE_WORTH, len(places)))
        if not choices:
            break
        best = min(choices, key=lambda i: abs(places[i] - even) - PAUSE_WORTH * pauses[places[i]])
        cuts.append(places[best])
        first, left = best + 1, left - share
    return [masks.unmask(line.rstrip(" ")) for line in cut(masked, cuts)]


def translate_wrapped(text: str, translate: Callable[[str], str]) -> str:
    """A sentence that runs over line breaks is translated whole, and broken as often again."""
    lines = text.split("\n")
    groups: list[list[str]] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        runs_on = width(previous) >= RUNNING_WIDTH and not ends_sentence(previous.rstrip())
        if runs_on and CONTINUATION.match(line):
            groups[-1].append(line)
        else:
            groups.append([line])
    if len(groups) == len(lines):
        return translate(text)
    written = []
    for group in groups:
        source = unwrap([group[0].rstrip(), *map(str.strip, group[1:])]) if group[1:] else group[0]
        translation = translate(source)
        written += group if translation == source else wrap(translation, len(group))
    return "\n".join(written)
