"""Emphasis as CommonMark reads it, which is stricter than Discord about what stands around it."""

from collections import Counter

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from worker.formats.syntax.shield import STAND_IN, Shield

PARSER = MarkdownIt("zero").enable(["escape", "emphasis", "strikethrough"]).disable("text_join")
# Takes the place of each stand-in, since code, tags and links start and end with punctuation.
PUNCTUATION = "\u2e2e"
ANY_MARK = regex.compile(r"[*_]|~~")
# One inside a name, an address or a sum stays with it.
LITERAL_MARK = regex.compile(
    r"(?<=[!-~])(?:\*|_++)(?=[0-9/.])(*SKIP)(*FAIL)|\*++|(?<![^\W_]|[/=])_++|_++(?!\w)|~~"
)


def tokens_of(text: str) -> list[Token]:
    return PARSER.parseInline(text)[0].children or []


def kinds_in(text: str) -> Counter[str]:
    return Counter(
        token.tag for token in tokens_of(STAND_IN.sub(PUNCTUATION, text)) if token.nesting > 0
    )


class Emphasis:
    """Turns a shield's emphasis into pairs of tags, and writes those as emphasis again."""

    def __init__(self, shield: Shield) -> None:
        self.shield = shield
        self.marks: dict[str, Token] = {}  # by their stand-ins
        self.literals: dict[str, str] = {}
        if not ANY_MARK.search(shield.text):
            return
        masks, pieces, closings = iter(STAND_IN.findall(shield.text)), [], []
        for token in tokens_of(STAND_IN.sub(PUNCTUATION, shield.text.replace(PUNCTUATION, "."))):
            if token.nesting > 0:
                opening, closing = shield.pair("", "")
                closings.append(closing)
                self.marks[opening] = token
                pieces.append(opening)
            elif token.nesting < 0:
                self.marks[closings[-1]] = token
                pieces.append(closings.pop())
            else:
                pieces.append(token.markup or LITERAL_MARK.sub(self.hide_literal, token.content))
        shield.text = regex.sub(PUNCTUATION, lambda _: next(masks), "".join(pieces))

    def hide_literal(self, mark: regex.Match[str]) -> str:
        self.literals[mask := self.shield.literal(mark[0])] = mark[0]
        return mask

    def restore(self, translation: str) -> str:
        """With its own marks, if they still read the same; else as HTML, which always does."""
        if not self.marks and not self.literals:
            return translation
        pieces = STAND_IN.split(translation)
        wanted = Counter(token.tag for token in self.marks.values() if token.nesting > 0)
        marked = "".join(map(self.as_mark, pieces, ["", *pieces], [*pieces[1:], ""]))
        if kinds_in(marked) == wanted and not regex.match(r"\s*[*_]+(?: |$)", marked):
            return marked
        return "".join(map(self.as_html, pieces))

    def as_mark(self, piece: str, before: str, after: str) -> str:
        """CommonMark sees no emphasis in 很_好_ or **好。**的 without a space outside it."""
        if not (token := self.marks.get(piece)):
            return self.literals.get(piece, piece)
        outer, inner = (before[-1:], after[:1]) if token.nesting > 0 else (after[:1], before[-1:])
        space = " " * (outer.isalnum() and (token.markup[0] == "_" or not inner.isalnum()))
        return space + token.markup if token.nesting > 0 else token.markup + space

    def as_html(self, piece: str) -> str:
        if token := self.marks.get(piece):
            name = "del" if token.tag == "s" else token.tag
            return f"<{name}>" if token.nesting > 0 else f"</{name}>"
        return regex.sub(".", r"\\\g<0>", self.literals[piece]) if piece in self.literals else piece
