"""Fits a text into one Discord message, whole, and reads it back from there."""

import io
import re
from dataclasses import dataclass
from typing import Any

import discord

from bot.locale.catalogue import say
from model.errors import FanyiError
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.translation import Translation
from model.wording import abridged

MESSAGE_LIMIT = 2000
EMBED_LIMIT = 4096
LISTED_CHANNELS = 10


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the ways that Discord may count."""
    return len(text.encode("utf-16-le")) // 2


def plain(sentence: str) -> str:
    """Keeps a file's or a column's name in one of our sentences from being read as Markdown."""
    return re.sub(r"[\\*_~|`<>\[\]@]|^[#-]|:(?=//)", r"\\\g<0>", sentence)


def channel_list(channels: frozenset[int]) -> str:
    return abridged([f"<#{channel}>" for channel in sorted(channels)], LISTED_CHANNELS, " ")


def as_file(content: bytes, name: str) -> discord.File:
    # Discord previews a text file with no Markdown, which would uncover the spoilers in it.
    covered = b"||" in content and not re.search(r"\.(zip(\.[0-9]+)?|docx|xlsx)$", name)
    return discord.File(io.BytesIO(content), name, spoiler=covered)


@dataclass(frozen=True)
class Rendered:
    """It is never split, so no cut can break a spoiler or a code block."""

    text: str
    notice: str | None = None
    heading: str | None = None

    def around(self, text: str | None) -> str:
        lines = [self.heading, text, self.notice and f"-# {self.notice}"]
        return "\n".join(filter(None, lines))

    @property
    def form(self) -> str:
        """Where the text is: an embed, a file, or the content but for so many lines at each end."""
        if length(self.around(self.text)) <= MESSAGE_LIMIT:
            return f"{bool(self.heading):d}{bool(self.notice):d}"
        return "embed" if length(self.text) <= EMBED_LIMIT else "file"

    @property
    def needs(self) -> list[str]:
        """The permissions that its form takes."""
        return {"embed": ["embed_links"], "file": ["attach_files"]}.get(self.form, [])

    def arguments(self) -> dict[str, Any]:
        """For `send`."""
        if self.form == "embed":
            return {"content": self.around(None), "embed": discord.Embed(description=self.text)}
        if self.form == "file":
            file = as_file(self.text.encode(), "translation.txt")
            return {"content": self.around(None), "file": file}
        return {"content": self.around(self.text)}


def rendered(translation: Translation, locale: discord.Locale) -> Rendered:
    notice = translation.notice
    return Rendered(translation.marked or translation.text, say(locale, notice) if notice else None)


def without_previews(text: str) -> str:
    """Discord shows no preview of a link in angle brackets."""
    masks = Masks()
    masked = mask_markup(text, masks)
    for span in masks.spans.values():
        span.text = re.sub(r"^(https?://.*)|(?<=^\]\()(https?://\S*)(?=\)$)", r"<\g<0>>", span.text)
    return masks.unmask(masked)


async def read_back(message: discord.Message, form: str) -> str:
    if form.isdigit():
        lines = message.content.split("\n")
        return "\n".join(lines[int(form[0]) : len(lines) - int(form[1])])
    if form == "file" and message.attachments:
        return (await message.attachments[0].read()).decode()
    if form == "embed" and message.embeds:
        return message.embeds[0].description or ""
    raise FanyiError("The text of that message has been removed.")
