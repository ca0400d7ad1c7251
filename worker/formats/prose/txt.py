""".txt: line by line, but for front matter and fenced code."""

import re

from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.syntax.lines import split_lines

FRONT_MATTER_FIELD = re.compile(r"""["']?[\w.-]+["']? *(?::(?!\S)|=)""")
FENCE = re.compile(r"\s*(`{3,}+)[^`]*$")


def front_matter_length(lines: list[str]) -> int:
    """In lines. Two rules with prose between them are not front matter."""
    marker = lines[0].rstrip() if lines else ""
    if marker in ("---", "+++"):
        for index in range(1, len(lines)):
            if lines[index].rstrip() in (marker, "..."):
                fields = (line for line in lines[1:index] if line.strip() and line[0] not in "#[")
                return index + 1 if FRONT_MATTER_FIELD.match(next(fields, "")) else 0
    return 0


def translate_line(line: str, number: int, context: Context) -> str:
    if not (text := line.strip()):
        return line
    new = context.translated(Entry(None, text, number), lambda _: context.translate(text, number))
    return line.replace(text, new, 1)


def rewrite(text: str, context: Context) -> str:
    lines, fence, fence_line = split_lines(text), "", 0
    for index in range(front_matter_length(lines), len(lines)):
        found = FENCE.match(lines[index])
        if fence:
            if found and found[1].startswith(fence) and not lines[index].strip().strip("`"):
                fence = ""
        elif found:
            fence, fence_line = found[1], index + 1
        else:
            lines[index] = translate_line(lines[index], index + 1, context)
    if fence:
        raise context.refusal(fence_line, "this code block is never closed")
    return "".join(lines)
