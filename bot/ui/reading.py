"""The text that a reader sees in a message."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import discord

from model.text.markup.parser import mask_markup
from model.text.masks import Masks


def text_of(message: discord.Message) -> str:
    """With its embeds, its poll, its layout blocks and what it forwards."""
    parts = list(parts_of(message, message.author.bot))
    for forwarded in message.message_snapshots:
        parts += parts_of(forwarded, by_bot=False)
    if poll := message.poll:
        parts += [poll.question, *(f"- {answer.text}" for answer in poll.answers)]
    written = [part for part in parts if part and part.strip()]
    return written[0] if len(written) == 1 else "\n".join(map(sealed, written))


def parts_of(
    message: discord.Message | discord.MessageSnapshot, by_bot: bool
) -> Iterator[str | None]:
    yield message.content
    for embed in message.embeds:
        # Discord blurs the preview of a link that is in a spoiler.
        if "||" in message.content and not (by_bot and embed.type == "rich"):
            continue
        yield from (embed.title, embed.description)
        yield from (part for field in embed.fields for part in (field.name, field.value))
        yield embed.footer.text
    yield from block_texts(message.components)


def block_texts(components: Iterable[Any]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        for text in block_texts(getattr(component, "children", ())):
            covered = getattr(component, "spoiler", False)
            yield f"||{sealed(text.replace('||', ''))} ||" if covered else text


def sealed(part: str) -> str:
    """Escapes stray marks, which could pair with one in the next part and uncover a spoiler."""
    masks = Masks()
    return masks.unmask(re.sub(r"[|`]", r"\\\g<0>", mask_markup(part, masks)))
