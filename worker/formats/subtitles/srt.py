""".srt and .vtt: only the text lines of each cue are replaced."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import regex

from worker.formats.context import Context
from worker.formats.subtitles.cues import Cue, seconds, translate_cues
from worker.formats.subtitles.utterances import TIMED_WORD
from worker.formats.syntax.lines import ending_of, line_break_of, split_lines

TIME = r"-?((?:[0-9]++:){1,3}[0-9]++(?:[,.][0-9]++)?)"
TIMES = regex.compile(rf"\W*?(?:[0-9]++\s++)?{TIME}\s*+(?:[-–—=]*+ ?>|[-–—]++|,)?\s*+{TIME}(?!\S)")
FULL_TIME = regex.compile(r":[0-9]++[,.][0-9]|-->")  # "10:30 - 11:00" is text
ROLLING_SHARE = 0.3


def rewrite(text: str, context: Context) -> str:
    lines, line_break, cues = split_lines(text), line_break_of(text), []
    numbered = enumerate(text_lines(lines, context))
    for _, run in groupby(list(numbered), key=lambda pair: pair[1][0] - pair[0]):
        (first, times), *others = (found for _, found in run)
        source = [line.strip() for line in lines[first : first + len(others) + 1]]
        cues.append(Cue(source, first + 1, seconds(times[1]), seconds(times[2])))
    repeats = sum(len(b.lines) > 1 and a.lines[-1] == b.lines[0] for a, b in pairwise(cues))
    is_rolling = bool(TIMED_WORD.search(text)) or repeats > ROLLING_SHARE * len(cues)
    for cue, new in zip(cues, translate_cues(cues, context, is_rolling), strict=True):
        if new != cue.lines:
            first, end = cue.line - 1, cue.line - 1 + len(cue.lines)
            written = line_break.join(new) + ending_of(lines[end - 1])
            lines[first:end] = [written] + [""] * (end - first - 1)
    return "".join(lines)


def times_in(line: str) -> regex.Match[str] | None:
    return TIMES.match(line) if FULL_TIME.search(line) else None


def text_lines(lines: list[str], context: Context) -> Iterator[tuple[int, regex.Match[str]]]:
    """Each with its cue's times. In SRT, as players read it, a cue may go on after a blank line."""
    is_vtt = context.name.lower().endswith(".vtt")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    times, has_cue = None, False
    for index, following in zip(filled, [*filled[1:], len(lines)], strict=False):
        line = lines[index]
        previous = lines[index - 1].rstrip("\r\n") if index else ""
        starts_block = not (previous if is_vtt else previous.strip())
        after = lines[following] if following < len(lines) else ""
        is_number = line.strip().lstrip("\ufeff").isdigit()
        times = None if is_vtt and starts_block else times
        if own := times_in(line):
            times, has_cue = own, True
        elif is_number and (times_in(after) or "-->" in after):
            continue
        elif times and not regex.match(r"\s*+[0-9:,.]*+\s*+-->", line):  # nor damaged times
            yield index, times
    if not has_cue:
        raise context.refusal(1, "this file has no cue with times")
