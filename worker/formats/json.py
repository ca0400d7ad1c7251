""".json: each string value is replaced where it stands, so keys, order and layout stay."""

import json
import re

from model.text.masks import splice
from worker.formats.context import Context
from worker.formats.lines import LineCounter
from worker.formats.ui_strings import translate_string

# An unclosed string runs to the end of its line, so that a broken file is scanned only once.
TOKEN = re.compile(r'(?P<string>"(?:[^"\\\n]++|\\.)*+"?)(?P<is_key>\s*+:)?|[\[\]{}]')
METADATA = ('"@', '"$schema"')  # Flutter's "@key" and "@@locale"


def rewrite(text: str, context: Context) -> str:
    check(text, context)
    counter, edits = LineCounter(text), []
    keys = [""]  # the latest key at each depth
    for token in TOKEN.finditer(text):
        if token["is_key"]:
            keys[-1] = token["string"]
        elif not token["string"]:
            keys = [*keys, ""] if token[0] in "[{" else keys[:-1]
        elif not any(key.startswith(METADATA) for key in keys):
            value = json.loads(token[0])
            translation = translate_string(value, counter.at(token.start()), context)
            if translation != value:
                edits.append((*token.span(), json.dumps(translation, ensure_ascii=False)))
    return splice(text, edits)


def check(text: str, context: Context) -> None:
    depth = 0  # measured first, since `json` recurses
    for token in TOKEN.finditer(text):
        if not token["string"]:
            depth += 1 if token[0] in "[{" else -1
            if not 0 <= depth <= context.options.max_nesting:
                context.check_nesting(depth, LineCounter(text).at(token.start()))
                break
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        line = LineCounter(text).at(error.pos)
        raise context.refusal(line, "this is not valid JSON ({reason})", reason=reason) from None
