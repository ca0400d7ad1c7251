"""Long lists of users' text, a page at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import discord

from bot.locale.catalogue import say
from bot.ui.rendering import length, plain

Item = TypeVar("Item")


def shorten(text: str, most: int) -> str:
    """On one line, and no longer than that once it is escaped."""
    text = " ".join(text.split())
    shown, text = plain(text), text[:most]
    while length(shown) > most:
        text = text[:-1]
        shown = plain(text) + "…"
    return shown


def page_of(
    items: Sequence[Item],
    line_for: Callable[[Item], str],
    page: int,
    size: int,
    locale: discord.Locale,
) -> str:
    pages = -(-len(items) // size)
    page = min(page, pages)
    heading = say(
        locale,
        "Page {page} of {pages}. In all: {count:,}",
        page=page,
        pages=pages,
        count=len(items),
    )
    return "\n".join([heading, *map(line_for, items[(page - 1) * size : page * size])])
