"""Lines as an editor counts them. `str.splitlines` also cuts at form feeds and U+2028."""

import io
import re

LINE_BREAK = re.compile(r"\r\n?|\n")


def split_lines(text: str) -> list[str]:
    """Each keeps its line break."""
    return io.StringIO(text, newline="").readlines()


def line_break_of(text: str) -> str:
    return found[0] if (found := LINE_BREAK.search(text)) else "\n"


def ending_of(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


class LineCounter:
    """The line of each offset in a text, for offsets that never go back."""

    def __init__(self, text: str) -> None:
        self.text, self.offset, self.line = text, 0, 1

    def at(self, offset: int) -> int:
        self.line += len(LINE_BREAK.findall(self.text, self.offset, offset))
        self.offset = offset
        return self.line
