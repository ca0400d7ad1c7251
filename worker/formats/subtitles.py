""".srt and .vtt: only the text lines of each cue are replaced."""

import math
from collections.abc import Iterator
from itertools import groupby

import regex

from model.text.masks import MASK, MASK_RANGE
from model.wording import translatable
from worker.formats.context import Context
from worker.formats.lines import ending_of, line_break_of, split_lines
from worker.formats.wrapping import ends_sentence, unwrap, width, wrap

LINE_WIDTH = 42
TIME = r"(?:[0-9]++:)?[0-9]{1,2}:[0-9]{1,2}(?:[,.:][0-9]{1,3})?"
TIMES = regex.compile(rf"\s*+{TIME}\s*+-->\s*+{TIME}(?!\S)")
DAMAGED_TIMES = regex.compile(r"\s*+[0-9]++:[0-9]++(?::[0-9]++)?[,.][0-9]{3}|\s*+[0-9]++:\S*+ -->")
VTT_BLOCK = regex.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
NO_TIMES = translatable("a cue's times should be here, like 00:00:01,000 --> 00:00:02,500")

TAG = r"(?:<[^<>]*+>|\{\\[^{}]*+\})"
LONE_TAG = regex.compile(r"\{\\[^{}]*+\}|<(?:v |lang |[0-9]++:)[^<>]*+>")
NEW_SPEAKER = regex.compile(rf"<v[ .]|{TAG}*+(?:[-–—\[(♪]|>>|&gt;|[A-Z][A-Z ]++:)")
STYLED_LINE = regex.compile(rf"({TAG}++)([^<>{{}}]++)({TAG}++)")
EDGES = regex.compile(
    rf"(?s)((?:[{MASK_RANGE}\s♪–—-]|>>|&gt;)*+)(.*?)((?<![{MASK_RANGE}\s♪])[{MASK_RANGE}\s♪]*+|)"
)


def rewrite(text: str, context: Context) -> str:
    lines, line_break = split_lines(text), line_break_of(text)
    indexes = enumerate(text_lines(lines, context))
    for _, run in groupby(list(indexes), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (index for _, index in run)
        end = first + len(rest) + 1
        source = [line.strip() for line in lines[first:end]]
        new = [line for said in utterances(source) for line in translate(said, first + 1, context)]
        if new == source:
            continue
        if context.options.bilingual:
            lines[first] = line_break.join([*new, lines[first]])
        else:
            lines[first:end] = [line_break.join(new) + ending_of(lines[end - 1])] + [""] * len(rest)
    return "".join(lines)


def text_lines(lines: list[str], context: Context) -> Iterator[int]:
    """In SRT, as players read it, a cue's text may go on after a blank line."""
    is_vtt = context.name.lower().endswith(".vtt")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    in_cue = seen_cue = False
    for index, following in zip(filled, [*filled[1:], len(lines)], strict=False):
        line = lines[index]
        starts_block = index == 0 or not lines[index - 1].rstrip("\r\n").strip(
            "" if is_vtt else None
        )
        before_times = following < len(lines) and TIMES.match(lines[following])
        is_number = line.strip().lstrip("\ufeff").isdigit()
        in_cue = in_cue and not (is_vtt and starts_block)
        if TIMES.match(line):
            in_cue = seen_cue = True
        elif DAMAGED_TIMES.match(line):
            raise context.refusal(index + 1, NO_TIMES)
        elif before_times and (
            not in_cue or (is_number and (starts_block or following == index + 1))
        ):
            continue  # the cue's number or name
        elif starts_block and (not VTT_BLOCK.match(line) if is_vtt else is_number):
            raise context.refusal(index + 1 + is_number, NO_TIMES)
        elif in_cue:
            yield index
    if not seen_cue:
        raise context.refusal(1, "this file has no cue with times")


def utterances(lines: list[str]) -> Iterator[list[str]]:
    start = 0
    for index in range(1, len(lines)):
        previous = regex.sub(TAG, "", lines[index - 1])
        if NEW_SPEAKER.match(lines[index]) or ends_sentence(previous) or previous.endswith("]"):
            yield lines[start:index]
            start = index
    yield lines[start:]


def translate(lines: list[str], number: int, context: Context) -> list[str]:
    styled = [found.groups() for line in lines if (found := STYLED_LINE.fullmatch(line))]
    # <i>…</i> around each line of a sentence is one style, not two phrases.
    one_style = len(styled) == len(lines) and len({(a, b) for a, _, b in styled}) == 1
    opening, _, closing = styled[0] if one_style else ("", "", "")
    sentence = unwrap([words.strip() for _, words, _ in styled] if one_style else lines)
    shield = context.shield(sentence, number)
    shield.hide_tags()
    shield.hide(LONE_TAG)
    edges = EDGES.fullmatch(shield.text)
    assert edges
    before, words, after = edges.groups()
    translation = context.translate(words, number)
    if translation == words:
        return lines
    in_order = iter(MASK.findall(words))  # karaoke times must not go backwards
    translation = MASK.sub(lambda _: next(in_order), translation)
    needed = min(math.ceil(width(translation) / LINE_WIDTH), max(2, len(lines)))
    wrapped = wrap(translation, max(needed, len(lines)) if one_style else needed)
    wrapped[0] = before + wrapped[0]
    wrapped[-1] += after
    return [opening + shield.restore(line) + closing for line in wrapped]
