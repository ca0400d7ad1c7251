"""Fits a translation into one Discord message, whole."""

import io
from typing import Any

import discord

from model.translation import Translation

MESSAGE_LIMIT = 2000
EMBED_LIMIT = 4096


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the ways that Discord may count."""
    return len(text.encode("utf-16-le")) // 2


def as_file(text: str, name: str) -> discord.File:
    # Discord previews a text file with no Markdown, which would uncover the spoilers in it.
    return discord.File(io.BytesIO(text.encode()), name, spoiler="||" in text)


def render(translation: Translation) -> dict[str, Any]:
    """The arguments for `send`. It is never split, so no cut can break a spoiler or code block."""
    text = translation.text
    notice = f"-# {translation.notice}" if translation.notice else ""
    content = f"{text}\n{notice}" if notice else text
    if length(content) <= MESSAGE_LIMIT:
        return {"content": content}
    if length(text) <= EMBED_LIMIT:
        return {"content": notice, "embed": discord.Embed(description=text)}
    return {"content": notice, "file": as_file(text, "translation.txt")}
