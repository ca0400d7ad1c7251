"""Fits a translation into one Discord message, whole."""

import io
import re
from typing import Any

import discord

from model.translation import Translation

MESSAGE_LIMIT = 2000
EMBED_LIMIT = 4096


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the ways that Discord may count."""
    return len(text.encode("utf-16-le")) // 2


def plain(sentence: str) -> str:
    """Keeps a file's or a column's name in one of our sentences from being read as Markdown."""
    return re.sub(r"[\\*_~|`<>\[\]@]|^[#-]|:(?=//)", r"\\\g<0>", sentence)


def as_file(content: bytes, name: str) -> discord.File:
    # Discord previews a text file with no Markdown, which would uncover the spoilers in it.
    covered = b"||" in content and not re.search(r"\.zip(\.[0-9]+)?$", name)
    return discord.File(io.BytesIO(content), name, spoiler=covered)


def render(translation: Translation) -> dict[str, Any]:
    """The arguments for `send`. It is never split, so no cut can break a spoiler or code block."""
    text = translation.text
    notice = f"-# {translation.notice}" if translation.notice else ""
    content = f"{text}\n{notice}" if notice else text
    if length(content) <= MESSAGE_LIMIT:
        return {"content": content}
    if length(text) <= EMBED_LIMIT:
        return {"content": notice, "embed": discord.Embed(description=text)}
    return {"content": notice, "file": as_file(text.encode(), "translation.txt")}
