"""Hides from the translator the markup that files have and Discord messages don't."""

from collections import defaultdict

import regex

from model.text.masks import MASK, Kind, Masks, splice

MAX_SHIELDED = 500_000  # characters; fewer than there are masks
TAG = regex.compile(
    r"<(?P<closing>/?)(?P<name>[A-Za-z0-9][\w:-]*+)(?:[\s.=][^<>]*+|/)?>"
    r"|\[(?P<closing>/?)(?P<name>(?i:[bius]|color|size|font|url|code))(?:=[^\[\]]*+)?\]"  # BBCode
)
VERBATIM_TAGS = ("code", "kbd", "samp", "var", "tt")
STAND_IN_TAG = regex.compile(r"</?t[0-9]+>")


class Shield:
    """The translator returns a mask as it is, once, and a pair of plain tags around its words."""

    def __init__(self, text: str) -> None:
        self.masks = Masks()
        self.tags: dict[str, str] = {}
        self.text = MASK.sub(lambda m: self.masks.add(Kind.ATOM, m[0]), text)

    def mask(self, hidden: str) -> str:
        return self.masks.add(Kind.ATOM, self.restore(hidden))

    def hide(self, pattern: regex.Pattern[str]) -> None:
        self.text = pattern.sub(lambda m: self.mask(m[0]), self.text)

    def hide_tags(self) -> None:
        """Pairs become plain ones. A lone tag with no attribute may be prose: <press a key>."""
        waiting: dict[str, list[regex.Match[str]]] = defaultdict(list)
        pairs, lone = [], []
        for tag in TAG.finditer(self.text):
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
        tags = {}
        for number, (first, last) in enumerate(pairs):
            if first["name"].lower() in VERBATIM_TAGS and not TAG.search(
                self.text, first.end(), last.end() - 1
            ):
                whole = self.text[first.start() : last.end()]
                edits.append((first.start(), last.end(), self.mask(whole)))
                continue
            for tag, stand_in in ((first, f"<t{number}>"), (last, f"</t{number}>")):
                tags[stand_in] = tag[0]
                edits.append((*tag.span(), stand_in))
        self.text, self.tags = splice(self.text, edits), tags

    def restore(self, translation: str) -> str:
        if self.tags:
            translation = STAND_IN_TAG.sub(lambda m: self.tags.get(m[0], m[0]), translation)
        return self.masks.unmask(translation)
