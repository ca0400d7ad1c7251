"""What one speaker says in one cue, apart from its styling."""

import math
from collections.abc import Iterator
from itertools import pairwise

import regex

from model.text.direction import language_of
from model.text.masks import MASK, MASK_RANGE
from worker.formats.context import Context
from worker.formats.syntax.wrapping import ends_sentence, unwrap, width, wrap

LINE_WIDTH = 42
TAG = r"(?:<[^<>]*+>|\{[^{}]*+\})"
LONE_TAG = regex.compile(r"\{[^{}]*+\}|<(?:v |lang |[0-9]++:)[^<>]*+>|\\h")
NEW_SPEAKER = regex.compile(rf"<v[ .]|{TAG}*+(?:[-–—\[(♪]|>>|&gt;|[A-Z][A-Z ]++:)")
STYLED_LINE = regex.compile(rf"({TAG}++)([^<>{{}}]++)({TAG}++)")
EDGES = regex.compile(
    rf"(?s)((?:[{MASK_RANGE}\s♪–—-]|>>|&gt;)*+)(.*?)((?<![{MASK_RANGE}\s♪])[{MASK_RANGE}\s♪]*+|)"
)
# These fall between words, or inside one: karaoke's times, and ASS's line breaks.
WORD_TIME = r"<[0-9]++:[^<>]*+>|\{\\[kK][fo]?[0-9]++\}"
INLINE_BREAK = regex.compile(rf"{WORD_TIME}|\\[Nn]")
TIMED_WORD = regex.compile(rf"({WORD_TIME})<c>([^<>]*+)</c>")


def words_of(line: str) -> str:
    return regex.sub(TAG, "", line).strip()


def runs_on(line: str, following: str) -> bool:
    words = words_of(line)
    is_over = ends_sentence(words) or words.endswith(("]", "♪")) or NEW_SPEAKER.match(following)
    language = language_of(words)
    return not is_over and bool(language) and language is language_of(words_of(following))


def group_lines(lines: list[str]) -> Iterator[list[str]]:
    start = 0
    for index in range(1, len(lines)):
        if not runs_on(lines[index - 1], lines[index]):
            yield lines[start:index]
            start = index
    yield lines[start:]


class Utterance:
    def __init__(self, lines: list[str], line: int, context: Context) -> None:
        self.lines, self.line = lines, line
        styled = [found.groups() for text in lines if (found := STYLED_LINE.fullmatch(text))]
        # <i>…</i> around each line of a sentence is one style, not two phrases.
        self.has_style = len(styled) == len(lines) and len({(a, b) for a, _, b in styled}) == 1
        self.opening, _, self.closing = styled[0] if self.has_style else ("", "", "")
        sentence = unwrap([words.strip() for _, words, _ in styled] if self.has_style else lines)
        context.check_length(sentence, line)
        self.breaks: list[str] = []
        self.shield = context.shield(self.without_breaks(TIMED_WORD.sub(r"\1\2", sentence)), line)
        self.shield.hide_tags()
        self.shield.hide(LONE_TAG)
        edges = EDGES.fullmatch(self.shield.text)
        assert edges
        self.before, self.words, self.after = edges.groups()

    def without_breaks(self, sentence: str) -> str:
        """Leaves a break at an edge, or between two sentences."""

        def taken(found: regex.Match[str]) -> str:
            before = sentence[max(0, found.start() - 60) : found.start()].rpartition("\\N")[2]
            after = sentence[found.end() : found.end() + 60].partition("\\N")[0]
            is_time = found[0][0] != "\\"
            if not (words_of(before) and words_of(after)) or not (
                is_time or runs_on(before, after)
            ):
                return found[0]
            self.breaks.append(found[0])
            return "" if is_time else unwrap([before[-1], after[0]])[1:-1]

        return INLINE_BREAK.sub(taken, sentence)

    @property
    def is_plain(self) -> bool:
        """Whether its words can be moved to another cue, with no tag among them."""
        return not regex.search(rf"{MASK.pattern}|[<\\]", self.words)

    def written(self, translation: str, may_wrap: bool) -> list[str]:
        if translation == self.words:
            return self.lines
        in_order = iter(MASK.findall(self.words))  # a style must start before it ends
        translation = MASK.sub(lambda m: next(in_order, m[0]), translation)
        if self.breaks:
            first, *others = wrap(translation, len(self.breaks) + 1)
            gaps = [unwrap([a[-1], b[0]])[1:-1] for a, b in pairwise([first, *others])]
            marks = [
                gap * (mark[0] != "\\") + mark for gap, mark in zip(gaps, self.breaks, strict=False)
            ]
            wrapped = [first + "".join(map(str.__add__, marks, others))]
        else:
            count = min(math.ceil(width(translation) / LINE_WIDTH), max(2, len(self.lines)))
            count = max(count, len(self.lines)) if self.has_style else count
            wrapped = wrap(translation, count if may_wrap else 1)
        wrapped[0] = self.before + wrapped[0]
        wrapped[-1] += self.after
        return [self.opening + self.shield.restore(text) + self.closing for text in wrapped]
