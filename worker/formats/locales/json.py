""".json: each string value is replaced where it stands, so keys, comments and layout stay."""

import json
import re
from contextlib import suppress

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.entries import Key
from worker.formats.locales.ui_strings import translate_entry
from worker.formats.locales.values import Value, entries_of
from worker.formats.syntax.lines import LineCounter

# An unclosed string or comment runs to the end, so that a broken file is scanned only once.
STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
COMMENT = re.compile(rf"({STRING})|//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)")
TRAILING_COMMA = re.compile(rf"({STRING}|[\[{{,]\s*+,)|,(?=\s*+[\]}}])")
TOKEN = re.compile(rf"(?P<string>{STRING})(?P<is_key>\s*+:)?|[\[\]{{}},]|(?P<other>[\w.+-]++)")


def rewrite(text: str, context: Context) -> str:
    strict = without_extras(text)
    check_depth(strict, context)
    try:
        json.loads(strict, parse_int=str, strict=False)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        line = LineCounter(text).at(error.pos)
        raise context.refusal(line, "this is not valid JSON ({reason})", reason=reason) from None
    return splice(text, edits(strict, context))


def without_extras(text: str) -> str:
    """Spaces take the place of comments and trailing commas."""
    for pattern in (COMMENT, TRAILING_COMMA):
        text = pattern.sub(lambda m: m[1] or re.sub(r"[^\r\n]", " ", m[0]), text)
    return text


def check_depth(text: str, context: Context, line: int | None = None) -> None:
    depth = 0  # measured first, since `json` recurses
    for token in TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > context.options.max_nesting:
            context.check_nesting(depth, line or LineCounter(text).at(token.start()))


def edits(
    text: str, context: Context, outer: Key = (), line: int | None = None
) -> list[tuple[int, int, str]]:
    """`outer` and `line` are of the string that this JSON is in, if it is in one."""
    counter, values, spans, found = LineCounter(text), [], [], []
    path: list[str | int] = list(outer)
    for token in TOKEN.finditer(text):
        if token["is_key"]:
            path[-1] = json.loads(token["string"], strict=False)
        elif token["string"] or token["other"]:
            value = json.loads(token[0], strict=False) if token["string"] else token[0]
            at = line or counter.at(token.start())
            if is_json(value, context, at):
                inner = splice(value, edits(value, context, tuple(path), at))
                found += [(*token.span(), quoted(inner))] if inner != value else []
            else:
                values.append(Value(tuple(path), value, at, bool(token["string"])))
                spans.append(token.span())
        elif token[0] in "[{":
            path.append(0 if token[0] == "[" else "")
        elif token[0] != ",":
            path.pop()
        elif isinstance(path[-1], int):
            path[-1] += 1
    for entry, span in zip(entries_of(values, context.options), spans, strict=True):
        if entry and (new := translate_entry(entry, context)) != entry.text:
            found.append((*span, quoted(new)))
    return found


def is_json(value: str, context: Context, line: int) -> bool:
    """As Minecraft's text components are, inside a string."""
    if not re.match(r'\s*+(?:\{\s*+"|\[\s*+["{\[])', value):
        return False
    check_depth(value, context, line)
    with suppress(ValueError):
        return json.loads(value, parse_int=str) is not None
    return False


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
