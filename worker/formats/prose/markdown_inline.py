"""Where the inline syntax of CommonMark and its extensions goes beyond Discord's."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import regex
from markdown_it.common.utils import normalizeReference

from model.text.masks import MASK
from worker.formats.context import Context
from worker.formats.prose.markdown_emphasis import Emphasis
from worker.formats.syntax.shield import BRACES, TAG, Shield
from worker.formats.syntax.wrapping import wrap

ATTRIBUTES = r"(?:\{ ?(?:[:#.]|[\w-]++=)[^{}]*+\})?"
VERBATIM = regex.compile(
    r"(?s)\\\((?=[^()]*[\\^_=])(?:(?!\\[()]).)*+\\\)|\\[!-~](*SKIP)(*FAIL)"
    rf"|(?<!`)(`++)(?:[^`]++|(?!\1(?!`))`++){{1,50}}+\1{ATTRIBUTES}"
    r"|<!--(?:(?!<!--).)*?-->|<\?[^<>]*\?>|<![A-Z\[][^<>]*+>"
    r"|<[A-Za-z][\w+.-]++:[^\s<>]*+>|<[^\s<>@]++@[^\s<>]++>"  # an autolink
    r"|!?\[\[[^\[\]]++\]\]|\[(?:\^[^\[\]\s]++|![A-Z]++|TOC)\]"  # a wiki link, a footnote, an alert
    r"|\$\$[^$]++\$\$|(?<![\w$])\$(?![\s0-9])[^$]++(?<!\s)\$(?![0-9])"  # a formula
    rf"|(?<![\w+])\+\+[\w-]++(?:\+[\w-]++)*+\+\+|:[a-z]++-[\w-]++:{ATTRIBUTES}"  # keys, an icon
    r"|(?<![~\\])~(?:\\ |[^\s~]){1,40}+~(?!~)|(?<![\^\[])\^(?:\\ |[^\s^]){1,40}+\^(?!\^)"  # H~2~O
    r"|\{\{[^{}]*+\}\}|\{%[^{}]*+\}|\{/\*[^{}]*+\}"
)
EXPRESSION = regex.compile(BRACES)
LONE_ATTRIBUTES = regex.compile(ATTRIBUTES.removesuffix("?"))
HIGHLIGHT = regex.compile(r"(?<![\w=^])(==|\^\^)(?=\w)([^=^]++)(?<!\s)\1")
LINK_END = regex.compile(
    r"""<\w++ [^<>]*+>(*SKIP)(*FAIL)|(?<=\])\((?:\s++(?!["')]))?"""
    r"""(?:\s*+<[^<>]*+>|\\.|[^()\s]|\([^()\s]*+(?:\([^()\s]*+\)[^()\s]*+)?\)|\s(?=[^\s"'(]))*+"""
    rf"""(?:\s++(?:"(?:\\.|[^"]){{0,500}}+"|'[^']{{0,500}}+'|\([^()]*+\)))?\s*+\){ATTRIBUTES}"""
)
IN_PARENTHESES = regex.compile(rf"\(({MASK.pattern})\)")
AFTER_SPACE = regex.compile(f" ({MASK.pattern})")
BARE_LINK = regex.compile(r"(?<=[^\0-\x7f])(?=https?://|www\.)")
LABEL = r"(?:\\.|[^\[\]])*+"
BRACKETS = regex.compile(
    rf"(?<!\\)\[(?P<text>(?:\\.|[^\[\]]|\[{LABEL}\])++)\]"
    rf"(?:\[(?P<label>{LABEL})\]|(?!\({MASK.pattern}\)))"
)


def unbreakable_spans(text: str) -> Iterator[tuple[int, int]]:
    """Code, formulas, tags and the ends of links, any of which may run over a line break."""
    for pattern in (VERBATIM, LINK_END, TAG):
        yield from (found.span() for found in pattern.finditer(text))


@dataclass(frozen=True)
class Inline:
    references: Container[str]
    is_mdx: bool
    context: Context

    def translate(self, text: str, line: int, line_count: int) -> list[str]:
        """The translation, wrapped over that many lines; or just [text], if nothing changes."""
        shield = self.context.shield(text, line)
        link_ends = self.hide_syntax(shield)
        emphasis = Emphasis(shield)
        translation = self.context.translate(shield.text, line)
        if translation == shield.text:
            return [text]
        # GitHub links a bare address only after a space.
        translation = BARE_LINK.sub(" ", emphasis.restore(translation))
        lines = []
        for part in wrap(translation, line_count):
            part = IN_PARENTHESES.sub(lambda m: m[1] if m[1] in link_ends else m[0], part)
            # A footnote's mark clings to its word.
            part = AFTER_SPACE.sub(
                lambda m: m[1] if shield.restore(m[1])[:2] == "[^" else m[0], part
            )
            lines.append(shield.restore(part))
        return lines

    def hide_syntax(self, shield: Shield) -> set[str]:
        """Every link goes through as [words](mask). Returns those masks, each a link's end."""
        link_ends = set()

        def as_link_end(end: str) -> str:
            link_ends.add(mask := shield.mask(end))
            return f"({mask})"

        def as_inline_link(link: regex.Match[str]) -> str:
            """A reference link keeps its label: [译文][label]."""
            label = shield.restore(link["label"] or link["text"])
            words = BRACKETS.sub(as_inline_link, link["text"])
            if normalizeReference(label) not in self.references:
                return f"[{words}{link.string[link.end('text') : link.end()]}"
            return f"[{words}]{as_link_end(f'[{label}]')}"

        shield.hide(VERBATIM)
        shield.text = LINK_END.sub(lambda end: as_link_end(end[0]), shield.text)
        if self.references:
            shield.text = BRACKETS.sub(as_inline_link, shield.text)
        shield.hide_tags()
        shield.hide(EXPRESSION if self.is_mdx else LONE_ATTRIBUTES)
        shield.text = HIGHLIGHT.sub(lambda m: m[2].join(shield.pair(m[1], m[1])), shield.text)
        return link_ends
