""".html, and the HTML in Markdown: the text between two block tags is one passage."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import regex

from model.text.masks import MASK
from model.text.script import LETTER
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.locales.names import code_for
from worker.formats.syntax.lines import LineCounter
from worker.formats.syntax.shield import ATTRIBUTES, BRACES, STAND_IN, VERBATIM_TAGS, Shield
from worker.formats.syntax.wrapping import unwrap

TOKEN = regex.compile(
    r"(?is)(?P<boundary><(?P<raw>script|style|textarea)\b.*?(?:</(?P=raw)\s*+>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)|<![^>]*+>?|\{%[^{}]*+\}|<%(?!=).*?(?:%>|\Z))"
    rf"|(?P<atom><%=[^%]*+%>|\{{\{{[^{{}}]*+\}}\}}|{MASK.pattern})"
    rf"|<(?P<closing>/?)(?P<name>[A-Za-z][\w:.-]*+)(?:[\s/]{ATTRIBUTES})?>"
)
INLINE = frozenset(
    "a abbr b bdi bdo big cite data del dfn em font i img ins mark q s small span strike strong "
    f"sub sup time u wbr input {' '.join(VERBATIM_TAGS)} svg math".split()
)
VOID = ("img", "wbr", "input", "meta", "link", "br", "hr")
UNTRANSLATED = (*VERBATIM_TAGS, "pre", "svg", "math")
OPTS_OUT = regex.compile(
    r"""(?i)\stranslate=["']?no\b|\sclass=["'][^"']*\b(?:notranslate|material-icons)"""
)
ATTRIBUTE = regex.compile(r"""(?<=\s)([\w:-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)""")
SHOWN_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
SHOWN_META = regex.compile(r"""(?i)=["']?(?:\w+:)?(?:description|title)\b""")
# Where the Markdown inside a tag starts a new block.
MARKDOWN_BREAK = regex.compile(
    rf"(?<!\s)\s*[\r\n](?:[ \t]*+>)++|(?<!\s)\s*[\r\n][ \t]*+(?=[-*+#|] |[0-9]+\. |\||#)|{BRACES}"
)


class Role(Enum):
    TEXT = auto()
    OPENING = auto()
    CLOSING = auto()
    ATOM = auto()
    BOUNDARY = auto()


@dataclass(eq=False)
class Token:
    role: Role
    source: str
    line: int
    name: str = ""
    written: str = ""  # with its attributes translated, if any is

    @property
    def text(self) -> str:
        return self.written or self.source


def rewrite(text: str, context: Context) -> str:
    return Fragment(text, context).rewritten()


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("\xa0", "&nbsp;")


@dataclass(frozen=True)
class Fragment:
    text: str
    context: Context
    lines_before: int = 0
    in_markdown: bool = False

    def rewritten(self) -> str:
        pieces: list[str] = []
        run: list[Token] = []
        block = ""
        for token in [*self.tokens(), Token(Role.BOUNDARY, "", 0)]:
            if token.role is not Role.BOUNDARY:
                run.append(token)
                continue
            pieces += [self.rewrite_run(run, block), token.text]
            run, block = [], token.name
        return "".join(pieces)

    def tokens(self) -> Iterator[Token]:
        counter, done = LineCounter(self.text), 0
        found = TOKEN.finditer(self.text)
        for tag in found:
            yield from self.text_tokens(done, tag.start(), counter)
            name, line = (tag["name"] or "").lower(), self.lines_before + counter.at(tag.start())
            has_content = name and name not in VOID and not tag[0].endswith("/>")
            opts_out = name in UNTRANSLATED or (name != "html" and OPTS_OUT.search(tag[0]))
            role, done = Role.ATOM if tag["atom"] or name in INLINE else Role.BOUNDARY, tag.end()
            if has_content and opts_out and not tag["closing"]:
                done = end_of_element(name, found, len(self.text))
            elif has_content and name in INLINE:
                role = Role.CLOSING if tag["closing"] else Role.OPENING
            token = Token(role, self.text[tag.start() : done], line, name)
            if name and done == tag.end() and not self.in_markdown and not OPTS_OUT.search(tag[0]):
                token.written = self.with_attributes(token)
            yield token
        yield from self.text_tokens(done, len(self.text), counter)

    def text_tokens(self, start: int, end: int, counter: LineCounter) -> Iterator[Token]:
        breaks = MARKDOWN_BREAK.finditer(self.text, start, end if self.in_markdown else start)
        for first, last in [*(found.span() for found in breaks), (end, end)]:
            text = self.text[start:first]
            line = self.lines_before + counter.at(first - len(text.lstrip()))
            if text:
                yield Token(Role.TEXT, text, line)
            if last > first:
                role = Role.ATOM if self.text[first] == "{" else Role.BOUNDARY
                yield Token(role, self.text[first:last], line)
            start = last

    def with_attributes(self, tag: Token) -> str:
        def rewritten(found: regex.Match[str]) -> str:
            name, value = found[1].lower(), found[2][1:-1] if found[2][0] in "\"'" else found[2]
            is_button = tag.name == "input" and regex.search(
                "(?i)type=.?(?:submit|button|reset)", tag.source
            )
            is_shown = name in SHOWN_ATTRIBUTES or (name == "value" and is_button)
            if is_shown or (name == "content" and SHOWN_META.search(tag.source)):
                entry = Entry(None, html.unescape(value), tag.line, kind=name)
                new = self.context.translated(
                    entry, lambda text: self.context.translate(text, tag.line)
                )
                return found[0] if new == entry.text else f'{found[1]}="{html.escape(new)}"'
            if (tag.name, name) == ("html", "lang"):
                return f'{found[1]}="{code_for(self.context.target)}"'
            return found[0]

        written = ATTRIBUTE.sub(rewritten, tag.source)
        if tag.name == "meta":  # the output is UTF-8, whatever the input was
            return regex.sub(r"""(?i)(?<=charset=["']?)(?!utf-8)[\w-]+""", "utf-8", written)
        return written

    def rewrite_run(self, run: list[Token], block: str) -> str:
        if not any(map(has_words, run)):
            return "".join(token.text for token in run)
        before, source, after = partition("".join(token.source for token in run))
        self.context.check_length(source, run[0].line)
        if kept := self.context.entries.keep(Entry(None, source, run[0].line, kind=block)):
            return before + kept.text + after
        return self.translate(run, partners_in(run))

    def translate(self, run: list[Token], partners: dict[Token, Token], depth: int = 0) -> str:
        """Links that merely follow each other, as in a menu, are no sentence."""
        self.context.check_nesting(depth, run[0].line if run else 0)
        children = list(top_level(run, partners))
        if any(has_words(child[0]) for child in children):
            return self.translate_sentence(run, partners)
        return "".join(
            child[0].text + self.translate(child[1:-1], partners, depth + 1) + child[-1].text
            if len(child) > 1
            else child[0].text
            for child in children
        )

    def translate_sentence(self, run: list[Token], partners: dict[Token, Token]) -> str:
        shield, pieces, closings = Shield(""), [], {}
        for token in run:
            if token.role is Role.TEXT:
                text = html.unescape(token.source)
                pieces.append(STAND_IN.sub(lambda m: shield.literal(escape(m[0])), text))
            elif token in partners:
                opening, closings[partners[token]] = shield.pair(token.text, partners[token].text)
                pieces.append(opening)
            else:
                pieces.append(closings.get(token) or shield.literal(token.text))
        before, text, after = partition("".join(pieces))
        text = unwrap([line.strip() for line in text.splitlines() if line.strip()])
        line = next(filter(has_words, run)).line
        if (translation := self.context.translate(text, line)) == text:
            return "".join(token.text for token in run)
        return shield.restore(before + translation + after, escape)


def has_words(token: Token) -> bool:
    is_text = token.role is Role.TEXT and not regex.search("<[A-Za-z]", token.source)  # no cut tag
    return is_text and bool(LETTER.search(html.unescape(token.source)))


def partition(text: str) -> tuple[str, str, str]:
    return text.partition(text.strip())


def end_of_element(name: str, tags: Iterator[regex.Match[str]], end: int) -> int:
    depth = 1
    for tag in tags:
        if (tag["name"] or "").lower() == name and not tag[0].endswith("/>"):
            depth += -1 if tag["closing"] else 1
            if not depth:
                return tag.end()
    return end


def partners_in(run: list[Token]) -> dict[Token, Token]:
    """For each opening tag that is closed in its turn, its closing one."""
    partners, opened = {}, []
    for token in run:
        if token.role is Role.OPENING:
            opened.append(token)
        elif token.role is Role.CLOSING and opened and opened[-1].name == token.name:
            partners[opened.pop()] = token
    return partners


def top_level(run: list[Token], partners: dict[Token, Token]) -> Iterator[list[Token]]:
    """Each pair of tags with what is in it, and each other token alone."""
    start = 0
    while start < len(run):
        end = run.index(partners[run[start]], start) if run[start] in partners else start
        yield run[start : end + 1]
        start = end + 1
