"""The text that a reader sees in a message."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import discord

from model.language import Language
from model.text import splitting
from model.text.direction import language_of
from model.text.markup.parser import mask_markup
from model.text.masks import Kind, Masks
from model.text.script import HAN


def text_of(message: discord.Message, with_previews: bool = True) -> str:
    """With its embeds, its poll, its layout blocks and what it forwards."""
    parts = list(parts_of(message, message.author.bot, with_previews))
    for forwarded in message.message_snapshots:
        parts += parts_of(forwarded, False, with_previews)
    if poll := message.poll:
        parts += [poll.question, *(f"- {answer.text}" for answer in poll.answers)]
    written = [part for part in parts if part and part.strip()]
    return written[0] if len(written) == 1 else "\n".join(map(sealed, written))


def parts_of(
    message: discord.Message | discord.MessageSnapshot, by_bot: bool, with_previews: bool
) -> Iterator[str | None]:
    yield message.content
    for embed in message.embeds:
        # Discord blurs the preview of a link that is in a spoiler.
        if "||" in message.content and not (by_bot and embed.type == "rich"):
            continue
        if embed.type != "rich" and not with_previews:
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


def is_in_both_languages(text: str) -> bool:
    masks = Masks()
    lines = splitting.at_masks(mask_markup(text, masks), masks, Kind.WALL)
    sentences = (own for line in lines for own in splitting.into_sentences(line, masks))
    # One word, such as a name or "lol", is no sentence.
    found = {language_of(own) for own in sentences if HAN.search(own) or len(own.split()) > 1}
    return found >= set(Language)


def sealed(part: str) -> str:
    """Escapes stray marks, which could pair with one in the next part and uncover a spoiler."""
    masks = Masks()
    return masks.unmask(re.sub(r"[|`]", r"\\\g<0>", mask_markup(part, masks)))
