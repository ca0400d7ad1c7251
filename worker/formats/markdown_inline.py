"""Where CommonMark's inline syntax goes beyond Discord's."""

from collections.abc import Container

import regex
from markdown_it.common.utils import normalizeReference

from model.text.markup.parser import mask_markup
from model.text.masks import MASK, Kind, Masks
from worker.formats.context import Context
from worker.formats.wrapping import wrap

VERBATIM = regex.compile(
    r"(?<![`\\])(`++)(?:[^`]++|(?!\1(?!`))`++){1,50}+\1"
    r"|<!--(?:(?!<!--).)*?-->"
    r"|\[(?:\^[^\[\]\s]++|![A-Z]++|TOC)\]"  # a footnote, an alert, a table of contents
    r"|\$\$[^$]++\$\$|(?<![\w$])\$(?![\s0-9])[^$]++(?<!\s)\$(?![0-9])"  # a formula
)
DESTINATION = regex.compile(r"(?<=\]\()(?:[^()]++|\([^()]*+\))++(?=\))")
IN_PARENTHESES = regex.compile(rf"\(({MASK.pattern})\)")
AFTER_SPACE = regex.compile(f" ({MASK.pattern})")
LABEL = r"[^\[\]]*+"
BRACKETS = regex.compile(
    rf"(?<!\\)\[(?P<text>(?:[^\[\]]++|\[{LABEL}\])++)\](?:\[(?P<label>{LABEL})\]|(?!\())"
)


def translate_inline(
    text: str, line: int, line_count: int, references: Container[str], context: Context
) -> list[str]:
    """The translation, wrapped over that many lines; or just [text], if nothing changes."""
    shield = context.shield(text, line)
    shield.hide(VERBATIM)
    shield.hide(DESTINATION)
    # A reference link goes through as an inline one, and keeps its label: [译文][label].
    stand_ins = set()

    def as_inline_link(link: regex.Match[str]) -> str:
        label = shield.restore(link["label"] or link["text"])
        words = BRACKETS.sub(as_inline_link, link["text"])
        if normalizeReference(label) not in references:
            return f"[{words}{link.string[link.end('text') : link.end()]}"
        stand_ins.add(mask := shield.mask(f"[{label}]"))
        return f"[{words}]({mask})"

    if references:
        shield.text = BRACKETS.sub(as_inline_link, shield.text)
    shield.hide_tags()
    translation = context.translate(shield.text, line)
    if translation == shield.text:
        return [text]
    lines = []
    for part in wrap(space_emphasis(translation), line_count):
        part = IN_PARENTHESES.sub(lambda m: m[1] if m[1] in stand_ins else m[0], part)
        # A footnote's mark clings to its word.
        part = AFTER_SPACE.sub(lambda m: m[1] if shield.restore(m[1])[:2] == "[^" else m[0], part)
        lines.append(shield.restore(part))
    return lines


def space_emphasis(text: str) -> str:
    """CommonMark sees no emphasis in 很_好_ or **好。**的 unless there is a space outside it."""
    masks = Masks()
    masked = mask_markup(text, masks)

    def spaced(mark: regex.Match[str]) -> str:
        span = masks[mark[0]]
        if not span.partner or span.text[0] not in "*_~":
            return mark[0]
        left, right = masked[mark.start() - 1 : mark.start()], masked[mark.end() : mark.end() + 1]
        outer, inner = (left, right) if span.kind is Kind.OPEN else (right, left)
        if outer.isalnum() and (span.text[0] == "_" or not inner.isalnum()):
            return f" {mark[0]}" if span.kind is Kind.OPEN else f"{mark[0]} "
        return mark[0]

    return masks.unmask(MASK.sub(spaced, masked))
