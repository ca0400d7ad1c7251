"""Keeps links to a heading working, though its translation gives it another address."""

from collections import Counter, defaultdict
from html import escape
from urllib.parse import unquote

import regex

LINK = regex.compile(r"""(?:\]\(<?|\]: *+|href=["'])[^\s#:()"']{0,300}+#([^\s()"'<>]++)""")
OWN_ANCHORS = regex.compile(r'(?:<a id="[^"]*+"></a>)*+')
NOT_SHOWN = regex.compile(r"\]\([^()]*+\)|(?<!`)<[^<>]*+>|&\w+;")


def linked_anchors(page: str) -> frozenset[str]:
    return frozenset(map(unquote, LINK.findall(page)))


def letters_of(text: str) -> str:
    """Sites differ in what they do with a heading's spaces and punctuation."""
    return regex.sub(r"[\W_]", "", text.lower())


class Anchors:
    def __init__(self, linked: frozenset[str]) -> None:
        self.linked: dict[str, list[str]] = defaultdict(list)
        for anchor in sorted(linked):
            self.linked[letters_of(anchor)].append(anchor)
        self.seen: Counter[str] = Counter()

    def for_heading(self, heading: str) -> str:
        """Ask for each heading in order, since a repeated one is numbered."""
        letters = letters_of(NOT_SHOWN.sub("", heading))
        anchors = self.linked.get(f"{letters}{self.seen[letters] or ''}", [])
        self.seen[letters] += 1
        return "".join(f'<a id="{escape(anchor)}"></a>' for anchor in anchors)
