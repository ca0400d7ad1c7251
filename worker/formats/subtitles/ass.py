""".ass and .ssa: only the text of each Dialogue line is replaced."""

import regex

from worker.formats.context import Context
from worker.formats.subtitles.cues import Cue, seconds, translate_cues
from worker.formats.syntax.lines import ending_of, split_lines

USUAL_FIELDS = "layer start end style name marginl marginr marginv effect text".split()
TIME = regex.compile(r"\s*+-?((?:[0-9]++:){1,2}[0-9]++(?:\.[0-9]++)?)\s*+")
DRAWING = regex.compile(r"\{[^{}]*\\p[1-9]")


def rewrite(text: str, context: Context) -> str:
    lines, names, cues = split_lines(text), USUAL_FIELDS, []
    for index, line in enumerate(lines):
        kind, _, rest = line.rstrip("\r\n").partition(":")
        if kind.strip().lower() == "format" and rest.strip().lower().endswith("text"):
            names = [name.strip().lower() for name in rest.split(",")]
        elif kind.strip().lower() == "dialogue":
            fields = dict(zip(names, rest.split(",", len(names) - 1), strict=False))
            start, end = (TIME.fullmatch(fields.get(name, "")) for name in ("start", "end"))
            if not (start and end and "text" in fields):
                raise context.refusal(index + 1, "this dialogue lacks its times or its text")
            if fields["text"].strip() and not DRAWING.search(fields["text"]):
                voice = f"{fields.get('style')},{fields.get('name')}"
                cues.append(
                    Cue([fields["text"]], index + 1, seconds(start[1]), seconds(end[1]), voice)
                )
    for cue, new in zip(cues, translate_cues(cues, context, may_wrap=False), strict=True):
        line = lines[cue.line - 1]
        head = line.rstrip("\r\n").removesuffix(cue.lines[0])
        lines[cue.line - 1] = head + "\\N".join(new) + ending_of(line)
    return "".join(lines)
