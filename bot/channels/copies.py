"""What a message looks like in its paired channel."""

import asyncio
from typing import Any

import discord

from bot.storage.replies import NO_REPLY, ReplyStore
from bot.ui.listing import shorten
from bot.ui.rendering import Rendered, without_previews

PAIRED = "pair:"  # a copy's cause is this and its channel
MARK = "🌐 Translated 译自"
UNTRANSLATED_MARK = "🌐 From 来自"
MOST_FILES = 9  # a message holds ten, and a long text takes one
NAME_LENGTH = 60


async def copy_of(
    message: discord.Message,
    shown: Rendered,
    is_translated: bool,
    destination: discord.TextChannel,
    permissions: discord.Permissions,
    replies: ReplyStore,
) -> dict[str, Any]:
    """`permissions` are the author's in the destination."""
    attachments = [
        *message.attachments,
        *(a for own in message.message_snapshots for a in own.attachments),
    ]
    copied, room = [], destination.guild.filesize_limit - 2**16
    for attachment in attachments[:MOST_FILES] if permissions.attach_files else []:
        if attachment.size < room:
            copied.append(await attachment.to_file(spoiler=attachment.is_spoiler()))
            room -= attachment.size
    notes = [f"{MARK if is_translated else UNTRANSLATED_MARK} {message.jump_url}", shown.notice]
    if left := len(attachments) - len(copied):
        notes.append(f"📎 +{left}")
    notes += [f"🏷️ {shorten(sticker.name, NAME_LENGTH)}" for sticker in message.stickers]
    notes += ["📊"] * bool(message.poll) + ["↪"] * bool(message.message_snapshots)
    text = shown.text if permissions.embed_links else without_previews(shown.text)
    heading = await reply_heading(message, destination, replies)
    post = Rendered(text, " · ".join(filter(None, notes)), heading).arguments()
    post["files"] = [post.pop("file"), *copied] if "file" in post else copied
    return post


async def reply_heading(
    message: discord.Message, destination: discord.TextChannel, replies: ReplyStore
) -> str | None:
    """A webhook can't reply, so it links to the answered message as its own readers have it."""
    reference = message.reference
    if message.type is not discord.MessageType.reply or not reference or not reference.message_id:
        return None
    origin = await asyncio.to_thread(replies.origin, reference.message_id)
    copies = (await replies.read(message.channel.id, reference.message_id)).by_cause
    answered = (
        origin[1]
        if origin and origin[0] == destination.id
        else copies.get(f"{PAIRED}{destination.id}", NO_REPLY)
    )
    link = (
        destination.get_partial_message(answered).jump_url
        if answered > NO_REPLY
        else reference.jump_url
    )
    author = getattr(reference.resolved, "author", None)
    return " ".join(
        filter(None, ["-# ↩", author and shorten(author.display_name, NAME_LENGTH), link])
    )
