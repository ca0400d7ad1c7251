""".md and .mdx: markdown-it says which lines are prose, and only those are replaced."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import regex

from model.text.script import LETTER
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.prose import html
from worker.formats.prose.anchors import OWN_ANCHORS, Anchors, linked_anchors
from worker.formats.prose.markdown_blocks import TITLE_TOKEN, block_parser
from worker.formats.prose.markdown_inline import Inline, unbreakable_spans
from worker.formats.prose.txt import front_matter_length
from worker.formats.syntax.lines import ending_of, line_break_of, split_lines
from worker.formats.syntax.wrapping import ends_sentence, unwrap, width

WRAPPED_WIDTH = 40  # a shorter line was ended on purpose
JOINED_CHARACTERS = 4000
TABLE_RULE = regex.compile(r"(?=.*\|)[ \t|:]*+-[ \t|:-]*+")
CELL = regex.compile(r"(?:\[\[[^\[\]]*+\]\]|\\.|[^|\\])+")
LONE_TAG = regex.compile(
    rf"(?i)[^<]*+</?(?!{'|'.join(html.UNTRANSLATED)})(?:{'|'.join(html.INLINE)})\b[^<>]*+>\s*+"
)
FORMULA_EDGE = regex.compile(r"\\[\[\]]$|\\(?:begin|end)\{(?:align|equation|gather)")
EMPHASIS_MARK = regex.compile(r"(?<![\w*])[*_]++(?=\S)|(?<=\S)[*_]++(?![\w*])")
# A hard line break, or the attributes of a heading.
LINE_SUFFIX = regex.compile(
    r"(?<!\\)(?:\\\\)*+\K\\$|(?<=\S) ++\{ ?[:#.][^{}]*+\}$|(?<=\w)\{#[^{}]*+\}$"
)


@dataclass(frozen=True)
class Prose:
    """One line of a paragraph, between its markers and its line break."""

    index: int
    before: str
    text: str
    after: str
    line_count: int = 1  # more, if code or a tag in it runs over a line break


def rewrite(text: str, context: Context) -> str:
    lines, is_mdx = split_lines(text), context.name.lower().endswith(".mdx")
    skipped = front_matter_length(lines)
    found: dict[str, Any] = {}
    parser = block_parser(context.options.max_nesting, is_mdx)
    tokens = parser.parse("\n" * skipped + "".join(lines[skipped:]), found)
    page = Page(lines, Inline(found.get("references", {}), is_mdx, context), line_break_of(text))
    anchors, depth = Anchors(linked_anchors(text) | context.anchors), 0
    for opening, token in zip([None, *tokens], tokens, strict=False):
        start, end = token.map or (0, 0)
        if token.tag in ("li", "blockquote"):
            depth += token.nesting
            context.check_nesting(depth, start + 1)
        elif token.type == "html_block":
            # A tag may start a block only because it has its line to itself.
            start += bool(LONE_TAG.fullmatch(lines[start])) and end > start + 1
            block = html.Fragment("".join(lines[start:end]), context, start, in_markdown=True)
            lines[start:end] = [block.rewritten()] + [""] * (end - start - 1)
        elif token.type in ("inline", TITLE_TOKEN):
            paragraph = list(locate(token.content, lines, start, end))
            is_heading = opening and opening.type == "heading_open" and paragraph
            anchor = anchors.for_heading(token.content) if is_heading else ""
            page.rewrite_paragraph(paragraph, anchor)
    return "".join(lines)


def locate(content: str, lines: list[str], start: int, end: int) -> Iterator[Prose]:
    index, in_formula = start, False
    for part in filter(None, map(str.strip, content.split("\n"))):
        index = next(i for i in range(index, end) if part in lines[i])
        before, text, after = lines[index].rpartition(part)
        if suffix := LINE_SUFFIX.search(text):
            text, after = text[: suffix.start()], suffix[0] + after
        anchors = OWN_ANCHORS.match(text)
        assert anchors
        if text.count("$$") % 2 or FORMULA_EDGE.match(text):
            in_formula = not in_formula
        elif not in_formula:
            yield Prose(index, before + anchors[0], text[anchors.end() :], after)
        index += 1


@dataclass(frozen=True)
class Page:
    lines: list[str]
    inline: Inline
    line_break: str

    def rewrite_paragraph(self, paragraph: list[Prose], anchor: str) -> None:
        rule = next((n for n, line in enumerate(paragraph) if TABLE_RULE.fullmatch(line.text)), 0)
        table = paragraph[rule - 1 :] if rule else []
        prose = paragraph[: len(paragraph) - len(table)]
        if anchor and anchor not in prose[0].before:
            prose[0] = replace(prose[0], before=prose[0].before + anchor)
        for group in wrapped_groups(merged(prose)) if prose and not self.keep(prose) else []:
            source = unwrap([line.text for line in group])
            if (new := self.inline.translate(source, group[0].index + 1, len(group))) != [source]:
                self.write(group, new)
        for row in table:
            if not self.keep([row]):
                self.write([row], [CELL.sub(partial(self.translate_cell, row=row), row.text)])

    def translate_cell(self, cell: regex.Match[str], row: Prose) -> str:
        (translation,) = self.inline.translate(cell[0], row.index + 1, 1)
        return regex.sub(r"(\[\[.*?\]\]|\\.)|\|", lambda m: m[1] or r"\|", translation)

    def keep(self, paragraph: list[Prose]) -> bool:
        """Writes what an earlier translation has for it, if that has it."""
        *others, last = paragraph
        text = "\n".join([*(line.text + line.after.rstrip("\r\n") for line in others), last.text])
        if not LETTER.search(text):
            return False
        markers = regex.sub(r"<a id.*|[\s0-9]", "", paragraph[0].before)
        entry = Entry(None, text, paragraph[0].index + 1, kind=markers)
        if (kept := self.inline.context.entries.keep(entry)) and kept.text != text:
            self.write(paragraph, kept.text.split("\n"))
        return bool(kept)

    def write(self, group: list[Prose], texts: list[str]) -> None:
        """There may be fewer texts than lines, or more."""
        for line in group:
            self.lines[line.index : line.index + line.line_count] = [""] * line.line_count
        for number, text in enumerate(texts):
            line = group[min(number, len(group) - 1)]
            before = line.before if number < len(group) else regex.sub(r"[^\s>]", " ", line.before)
            is_last = number == len(texts) - 1
            after = group[-1].after if is_last else ending_of(line.after) or self.line_break
            self.lines[line.index] += before + text + after


def merged(paragraph: list[Prose]) -> list[Prose]:
    """Makes one of the lines that a piece of markup runs across. It is hidden with its breaks."""
    if len(paragraph) < 2:
        return paragraph
    ends = list(accumulate(len(line.text) + 1 for line in paragraph))
    spans = unbreakable_spans("\n".join(line.text for line in paragraph))
    crossed = {n for a, b in spans for n in range(bisect_right(ends, a), bisect_right(ends, b - 1))}
    groups = [[paragraph[0]]]
    for number, (previous, line) in enumerate(pairwise(paragraph)):
        if number in crossed and line.index == previous.index + 1:
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        Prose(
            group[0].index,
            group[0].before,
            group[0].text + "".join(a.after + b.before + b.text for a, b in pairwise(group)),
            group[-1].after,
            len(group),
        )
        for group in groups
    ]


def wrapped_groups(paragraph: list[Prose]) -> Iterator[list[Prose]]:
    """Lines that a sentence, a link or emphasis runs across."""
    start = size = marks = brackets = 0
    for end, (line, following) in enumerate(
        zip(paragraph, [*paragraph[1:], None], strict=False), 1
    ):
        size += len(line.text)
        marks += len(EMPHASIS_MARK.findall(line.text))
        brackets += sum(map(line.text.count, "[{")) - sum(map(line.text.count, "]}"))
        is_cut = bool(following and regex.match(r"\p{Ll}++(?![\w:])", following.text))
        runs_on = (width(line.text) >= WRAPPED_WIDTH or is_cut) and not ends_sentence(line.text)
        if (
            following is None
            or following.index != line.index + line.line_count
            or line.after.startswith(("\\", "  "))
            or size > JOINED_CHARACTERS
            or not (runs_on or marks % 2 or brackets > 0)
        ):
            yield paragraph[start:end]
            start, size, marks, brackets = end, 0, 0, 0
