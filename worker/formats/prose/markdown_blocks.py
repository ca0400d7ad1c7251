"""Teaches markdown-it the blocks of MkDocs, MDX and wikis, which CommonMark doesn't know."""

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

TITLE_TOKEN = "title"
BODY_INDENT = 4
# An admonition, a tab, a definition or a footnote. Its body is indented.
CONTAINER = regex.compile(
    r"""(?:!!!|\?\?\?\+?)(?: ?[\w-]++)*+(?: ++["'](?P<title>.*)["'])?\s*+$"""
    r"""|===[!+]{0,2} ++["'](?P<title>.*)["']\s*+$"""
    r"|(?P<marker>:[ \t]++|\[\^[^\]\s]++\]:[ \t]*+)(?=\S)"
)
# A line that stands alone, and may have a title.
DIRECTIVE = regex.compile(
    r":{3,}+\w++(?:\[(?P<title>.*)\]| "
    r"(?P<title>[^{].*))?|///++ ?(?!html|\S*caption)[\w-]++ \| (?P<title>.*)"
    r"|\[![\w-]++\][-+]? (?P<title>.*)|\*\[[^\]]++\]: (?P<title>.*)"
    r"|:::|///|-+8<-+|\{%.*%\}\s*+$|\{\{[<%].*[>%]\}\}\s*+$|\{:.*\}\s*+$|\[![\w-]++\][-+]?\s*+$"
)
MODULE_CODE = regex.compile(
    r"""import (?:[\w*{].* from ["']|["']|\{\s*$)"""
    r"""|export (?:const|let|default|function|async|\{|\*)"""
)


def first_line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def note_title(state: StateBlock, line: int, found: regex.Match[str]) -> None:
    if title := (found["title"] or "").strip():
        token = state.push(TITLE_TOKEN, "", 0)
        token.content, token.map = title, [line, line + 1]


def container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = None if state.is_code_block(start) else CONTAINER.match(first_line(state, start))
    if not found or silent:
        return bool(found)
    note_title(state, start, found)
    saved = state.blkIndent, state.bMarks[start], state.tShift[start], state.sCount[start]
    state.blkIndent, state.line = state.sCount[start] + BODY_INDENT, start + 1
    if found["marker"]:  # the body starts on this line
        state.bMarks[start] += state.tShift[start] + found.end()
        state.tShift[start], state.sCount[start], state.line = 0, state.blkIndent, start
    state.push("container_open", "blockquote", 1).map = [start, start + 1]
    state.md.block.tokenize(state, state.line, end)
    state.push("container_close", "blockquote", -1)
    state.blkIndent, state.bMarks[start], state.tShift[start], state.sCount[start] = saved
    return True


def directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = None if state.is_code_block(start) else DIRECTIVE.match(first_line(state, start))
    if found and not silent:
        note_title(state, start, found)
        state.line = start + 1
    return bool(found)


def module_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MDX's imports and exports, which run to a blank line outside any bracket."""
    if state.sCount[start] or not MODULE_CODE.match(first_line(state, start)):
        return False
    depth, state.line = 0, start
    while state.line < end and (depth > 0 or not state.isEmpty(state.line)):
        text = first_line(state, state.line)
        depth += sum(map(text.count, "({[")) - sum(map(text.count, ")}]"))
        state.line += 1
    return True


def block_parser(max_nesting: int, is_mdx: bool) -> MarkdownIt:
    # A list and its item are two levels to markdown-it, which drops whatever lies deeper than this.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * max_nesting + 4})
    parser.disable(["inline", "text_join", *["code"] * is_mdx])
    for rule in (container, directive):
        parser.block.ruler.before(
            "reference", rule.__name__, rule, {"alt": ["paragraph", "reference"]}
        )
    parser.block.ruler.before("reference", "module_code", module_code)
    return parser
