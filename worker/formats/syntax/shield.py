"""Hides from the translator the markup that files have and Discord messages don't."""

from collections import defaultdict
from collections.abc import Callable

import regex

from model.text.masks import MASK, Kind, Masks, splice

MAX_SHIELDED = 500_000  # characters; fewer than there are masks
BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
ATTRIBUTES = rf"""(?:(?<==)(?:"[^"]{{0,5000}}+"|'[^']{{0,5000}}+'|{BRACES})|[^<>])*+"""
TAG = regex.compile(
    rf"<(?P<closing>/?)(?P<name>[A-Za-z0-9][A-Za-z0-9_:-]*+)(?:[\s.=]{ATTRIBUTES}|/)?>"
    r"|\[(?P<closing>/?)(?P<name>(?i:[bius]|color|size|font|url|code))(?:=[^\[\]]*+)?\]"  # BBCode
)
VERBATIM_TAGS = ("code", "kbd", "samp", "var", "tt")
STAND_IN_TAG = regex.compile(r"</?t([0-9]{1,9})>")
STAND_IN = regex.compile(rf"({MASK.pattern}|</?t[0-9]{{1,9}}>)")


class Shield:
    """The translator returns a mask as it is, once, and a pair of plain tags around its words."""

    def __init__(self, text: str) -> None:
        self.masks = Masks()
        self.tags: dict[str, str] = {}
        self.text = MASK.sub(lambda m: self.masks.add(Kind.ATOM, m[0]), text)
        self.next_tag = 1 + max(map(int, STAND_IN_TAG.findall(text)), default=-1)

    def pair(self, opening: str, closing: str) -> tuple[str, str]:
        stand_ins = f"<t{self.next_tag}>", f"</t{self.next_tag}>"
        self.tags.update(zip(stand_ins, map(self.restore, (opening, closing)), strict=True))
        self.next_tag += 1
        return stand_ins

    def mask(self, hidden: str) -> str:
        return self.literal(self.restore(hidden))

    def literal(self, hidden: str) -> str:
        """As `mask`, for what is not a part of `text`, and so holds no stand-in."""
        return self.masks.add(Kind.ATOM, hidden)

    def hide(self, pattern: regex.Pattern[str]) -> None:
        self.text = pattern.sub(lambda m: self.mask(m[0]), self.text)

    def hide_tags(self) -> None:
        """Pairs become plain ones. A lone tag with no attribute may be prose: <press a key>."""
        waiting: dict[str, list[regex.Match[str]]] = defaultdict(list)
        pairs, lone = [], []
        for tag in TAG.finditer(self.text):
            if tag[0] in self.tags:
                continue
            if not tag["closing"]:
                waiting[tag["name"].lower()].append(tag)
            elif opened := waiting[tag["name"].lower()]:
                pairs.append((opened.pop(), tag))
            else:
                lone.append(tag)
        lone += [tag for opened in waiting.values() for tag in opened]

        edits = [
            (*tag.span(), self.mask(tag[0]))
            for tag in lone
            if "=" in tag[0] or " " not in tag[0] or tag[0].endswith("/>")
        ]
        for first, last in pairs:
            if first["name"].lower() in VERBATIM_TAGS and not TAG.search(
                self.text, first.end(), last.end() - 1
            ):
                whole = self.text[first.start() : last.end()]
                edits.append((first.start(), last.end(), self.mask(whole)))
                continue
            opening, closing = self.pair(first[0], last[0])
            edits += [(*first.span(), opening), (*last.span(), closing)]
        self.text = splice(self.text, edits)

    def restore(self, translation: str, escape: Callable[[str], str] = str) -> str:
        """`escape` is for the words, which unlike the hidden markup may need it."""
        return "".join(
            self.tags[part]
            if part in self.tags
            else self.masks[part].text
            if self.masks.kind(part)
            else escape(part)
            for part in STAND_IN.split(translation)
        )
