""".yml: PyYAML says where each string stands, and it is replaced there in its own style."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.entries import Key
from worker.formats.locales import paradox
from worker.formats.locales.names import code_like, target_of
from worker.formats.locales.ui_strings import translate_entry
from worker.formats.locales.values import Value, entries_of
from worker.formats.syntax.lines import LineCounter, line_break_of

STRING_TAG = "tag:yaml.org,2002:str"
RESOLVER = yaml.resolver.Resolver()
PROPERTIES = re.compile(r"(?:[&!]\S*+(?:\s++|#[^\r\n]*+)++)*+")
# Not the whole of what YAML allows with no quotes, but nothing that it doesn't.
PLAIN = re.compile(r"(?![-?:])(?:(?!: |:$| #)[^\0-\x1f\x7f-\xa0,\[\]{}\u2028\u2029\ufeff])+(?<! )")
BLOCK = re.compile(r"(?s)([^\r\n]*+(?:[ ]*+[\r\n])++)( *+).*?((?<!\s)\s*+)")


def rewrite(text: str, context: Context) -> str:
    if paradox.HEADER.match(text):
        return paradox.rewrite(text, context)
    try:
        scalars = list(find_scalars(text, context))
    except yaml.YAMLError as error:
        mark, reason = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        line = mark.line + 1 if mark else LineCounter(text).at(getattr(error, "position", 0))
        raise context.refusal(
            line, "this is not valid YAML ({reason})", reason=reason or getattr(error, "reason", "")
        ) from None
    edits = []
    keys = [event for path, event in scalars if path is None]
    values = [(path, event) for path, event in scalars if path is not None]
    # Rails has the locale as its one top key, which must follow the translation.
    stated = target_of(keys[0].value) if len(keys) == 1 and len(keys[0].value) <= 7 else None
    if stated and stated is not context.target:
        edits.append(edit(text, keys[0], code_like(keys[0].value, context.target)))
    found = [
        Value(path[bool(stated) :], event.value, event.start_mark.line + 1, is_string(event))
        for path, event in values
    ]
    for entry, (_, event) in zip(entries_of(found, context.options), values, strict=True):
        if entry and (new := translate_entry(entry, context)) != entry.text:
            edits.append(edit(text, event, new))
    return splice(text, edits)


def find_scalars(text: str, context: Context) -> Iterator[tuple[Key | None, Any]]:
    """Each value with its path, and each top key with None. An alias is never expanded."""
    path: list[str | int] = []
    awaits_key: list[bool] = []  # for each open collection
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            awaits_key.append(is_mapping := isinstance(event, yaml.MappingStartEvent))
            path.append("" if is_mapping else 0)
            context.check_nesting(len(path), getattr(event.start_mark, "line", 0) + 1)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            del path[-1], awaits_key[-1]
        elif isinstance(event, yaml.ScalarEvent):
            if awaits_key[-1:] == [True]:
                path[-1] = event.value
                if len(path) == 1:
                    yield None, event
            elif not any(awaits_key):
                yield tuple(path), event
        elif not isinstance(event, yaml.AliasEvent):
            continue
        if path and isinstance(path[-1], int):
            path[-1] += 1
        elif path:
            awaits_key[-1] = not awaits_key[-1]


def is_plain_string(text: str) -> bool:
    return bool(RESOLVER.resolve(yaml.ScalarNode, text, (True, False)) == STRING_TAG)


def is_string(event: Any) -> bool:
    return (
        event.tag == STRING_TAG if event.tag else bool(event.style) or is_plain_string(event.value)
    )


def edit(text: str, event: Any, new: str) -> tuple[int, int, str]:
    properties = PROPERTIES.match(text, event.start_mark.index)
    assert properties
    start, end = properties.end(), event.end_mark.index
    if event.style in ("|", ">"):
        return start, end, as_block(text[start:end], new, event.style)
    if not event.style and new[0].isalnum() and PLAIN.fullmatch(new) and is_plain_string(new):
        return start, end, new
    if event.style != '"' and new.isprintable():
        return start, end, "'{}'".format(new.replace("'", "''"))
    return start, end, yaml.dump(new, default_style='"', allow_unicode=True, width=2**30).strip()


def as_block(old: str, new: str, style: str) -> str:
    """Under the old header, at the old indentation, and with the old blank lines after it."""
    block = BLOCK.fullmatch(old)
    assert block
    header, indentation, ending = block.groups()
    body = new.strip()
    if style == ">":  # a folded block reads one line break as a space
        body = re.sub(r"(?m)^(\S.*\n)(?=\n*\S)", "\\1\n", body)
    lines = (indentation + line if line else "" for line in body.split("\n"))
    return header + line_break_of(old).join(lines) + ending
