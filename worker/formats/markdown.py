""".md: markdown-it says which lines are prose, and only those are replaced."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

import regex
from markdown_it import MarkdownIt

from worker.formats.context import Context
from worker.formats.lines import LineCounter, ending_of, split_lines
from worker.formats.markdown_inline import translate_inline
from worker.formats.txt import front_matter_length
from worker.formats.wrapping import ends_sentence, unwrap, width

WRAPPED_WIDTH = 40  # a shorter line was ended on purpose
JOINED_CHARACTERS = 4000
TABLE_RULE = regex.compile(r"(?=.*\|)[ \t|:]*+-[ \t|:-]*+")
CELL = regex.compile(r"(?:\\.|[^|\\])+")
# Lines of other tools' syntax, which CommonMark takes for prose.
DIRECTIVE = regex.compile(r"""(?::::|!!!|\?\?\?|\{%|\{\{[<%]|import .* from ["'])""")
FOOTNOTE_LABEL = regex.compile(r"\[\^[^\]\s]++\]: *|")
NOT_HTML_TEXT = regex.compile(
    r"(?is)<!--.*?(?:-->|\Z)|<(script|style|pre|code|textarea)\b.*?(?:</\1>|\Z)|<[^<>]*+>"
    r"|(?P<text>[^<\r\n]++)"
)


@dataclass(frozen=True)
class Prose:
    """One line of a paragraph, between its markers and its line break."""

    index: int
    before: str
    text: str
    after: str


def rewrite(text: str, context: Context) -> str:
    lines = split_lines(text)
    skipped = front_matter_length(lines)
    # A list and its item are two levels to markdown-it, which drops whatever lies deeper than this.
    deepest = 2 * context.options.max_nesting + 4
    parser = MarkdownIt("commonmark", {"maxNesting": deepest}).disable(["inline", "text_join"])
    found: dict[str, Any] = {}
    tokens = parser.parse("\n" * skipped + "".join(lines[skipped:]), found)
    references, depth = found.get("references", {}), 0
    for token in tokens:
        start, end = token.map or (0, 0)
        if token.tag in ("li", "blockquote"):
            depth += token.nesting
            context.check_nesting(depth, start + 1)
        elif token.type == "html_block":
            block = rewrite_html("".join(lines[start:end]), start, context)
            lines[start:end] = [block] + [""] * (end - start - 1)
        elif token.type == "inline":
            paragraph = list(locate(token.content, lines, start, end))
            rewrite_paragraph(paragraph, lines, references, context)
    # CommonMark takes a footnote of one word, as any in Chinese is, for a link's address.
    for start, end in (note["map"] for label, note in references.items() if label[0] == "^"):
        footnote = "".join(lines[start].partition("[^")[1:])
        rewrite_paragraph(list(locate(footnote, lines, start, end)), lines, references, context)
    return "".join(lines)


def rewrite_html(block: str, lines_before: int, context: Context) -> str:
    counter = LineCounter(block)
    return NOT_HTML_TEXT.sub(
        lambda m: (
            m[0]
            if m["text"] is None
            else context.translate(m[0], lines_before + counter.at(m.start()))
        ),
        block,
    )


def locate(content: str, lines: list[str], start: int, end: int) -> Iterator[Prose]:
    index, in_formula = start, False
    for part in filter(None, map(str.strip, content.split("\n"))):
        index = next(i for i in range(index, end) if part in lines[i])
        before, text, after = lines[index].rpartition(part)
        if text.endswith("\\"):  # a hard line break
            text, after = text[:-1], "\\" + after
        label = FOOTNOTE_LABEL.match(text)
        assert label
        if text.count("$$") % 2:
            in_formula = not in_formula
        elif not in_formula and not DIRECTIVE.match(text):
            yield Prose(index, before + label[0], text[label.end() :], after)
        index += 1


def rewrite_paragraph(
    paragraph: list[Prose], lines: list[str], references: Container[str], context: Context
) -> None:
    def translate(text: str, line: Prose, count: int = 1) -> list[str]:
        return translate_inline(text, line.index + 1, count, references, context)

    rule = next((n for n, line in enumerate(paragraph) if TABLE_RULE.fullmatch(line.text)), 0)
    table = paragraph[rule - 1 :] if rule else []
    for group in wrapped_groups(paragraph[: len(paragraph) - len(table)]):
        source = unwrap([line.text for line in group])
        if (new := translate(source, group[0], len(group))) == [source]:
            continue
        for line in group:
            lines[line.index] = ""
        for number, (line, text) in enumerate(zip(group, new, strict=False), 1):
            after = group[-1].after if number == len(new) else ending_of(line.after)
            lines[line.index] = line.before + text + after
    for row in table:
        cells = CELL.sub(lambda m, row=row: escape_pipes(translate(m[0], row)[0]), row.text)  # type: ignore[misc]
        lines[row.index] = row.before + cells + row.after


def escape_pipes(cell: str) -> str:
    return regex.sub(r"(\\.)|\|", lambda m: m[1] or r"\|", cell)


def wrapped_groups(paragraph: list[Prose]) -> Iterator[list[Prose]]:
    """Lines that a sentence, a link or a code span runs across."""
    start = size = backticks = brackets = 0
    for end, (line, following) in enumerate(
        zip(paragraph, [*paragraph[1:], None], strict=False), 1
    ):
        size += len(line.text)
        backticks += line.text.count("`")
        brackets += line.text.count("[") - line.text.count("]")
        brackets += len(regex.findall("<[A-Za-z/!]", line.text)) - line.text.count(">")
        runs_on = width(line.text) >= WRAPPED_WIDTH and not ends_sentence(line.text)
        if (
            following is None
            or following.index != line.index + 1
            or "[^" in following.before
            or line.after.startswith(("\\", "  "))
            or size > JOINED_CHARACTERS
            or not (runs_on or backticks % 2 or brackets > 0)
        ):
            yield paragraph[start:end]
            start, size, backticks, brackets = end, 0, 0, 0
