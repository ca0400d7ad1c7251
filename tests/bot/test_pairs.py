"""Paired channels."""

import discord
import pytest

from bot.channels.copies import MARK


@pytest.fixture
async def paired(reading):
    reading.chinese = reading.guild.create_text_channel("general-zh")
    await reading.manage(
        "settings pair", english=reading.channel, chinese=reading.chinese, bots=True
    )
    return reading


def texts(server, channel):
    return [text.rpartition("\n-# 🌐")[0] for text in server.said(channel)]


async def overwrite(server, channel, target, **permissions):
    guild = server.env.bot.get_guild(server.guild.id)
    target = guild.get_role(target.id) or await guild.fetch_member(target.id)
    await guild.get_channel(channel.id).set_permissions(target, **permissions)
    await server.env.settle()


async def test_each_message_appears_once_in_the_other_under_its_authors_name(paired):
    await paired.member.send(paired.channel, "I love you.")
    await paired.manager.send(paired.chinese, "我爱你。")
    await paired.member.send(paired.channel, "@everyone 🎉")
    assert texts(paired, paired.chinese) == ["我爱你。", "@everyone 🎉"]
    assert texts(paired, paired.channel) == ["I love you."]
    copy = paired.chinese.history()[0]
    assert (copy.author.name, MARK in copy.content) == ("member", True)
    posts = [body for body in paired.sent() if isinstance(body, dict) and "username" in body]
    assert [(post["allowed_mentions"], "avatar_url" in post) for post in posts] == [
        ({"parse": []}, True)
    ] * 3


async def test_edits_replies_files_and_deletions_carry_over_a_restart(paired):
    member, files = paired.member, [("SPOILER_map.png", b"png")]
    message = await member.send(paired.channel, "I have ||77 books||.", attachments=files)
    await paired.restart()
    await member.edit(message, "||I love you.||")
    copy = paired.chinese.history()[0]
    (file,) = copy.attachments
    assert (texts(paired, paired.chinese), file.is_spoiler(), await file.read()) == (
        ["||我爱你。||"],
        True,
        b"png",
    )
    await member.send(paired.channel, "Thank you.", reply_to=message)
    await member.send(paired.chinese, "我爱你。", reply_to=copy)
    assert copy.jump_url in paired.said(paired.chinese)[-1]
    assert message.jump_url in paired.said()[-1]
    await member.delete(message)
    assert copy.id not in [post.id for post in paired.chinese.history()]


async def test_a_feed_is_copied_and_a_deleted_webhook_is_replaced(paired):
    feed = paired.guild.create_webhook(paired.channel, "News on Discord")
    await feed.send("Thank you.")
    (webhook,) = await paired.env.bot.get_channel(paired.chinese.id).webhooks()
    await webhook.delete()
    await feed.send(embed=discord.Embed(title="I love you."))
    await paired.tick_until(lambda: texts(paired, paired.chinese)[1:] == ["我爱你。"])
    assert "Discord" not in paired.chinese.history()[0].author.name  # Discord refuses that word


async def test_the_first_message_is_copied_even_if_the_bot_was_away(paired):
    await paired.env.bot.remove_cog("ListenerCog")
    await paired.member.send(paired.channel, "I love you.")
    for _ in range(2):
        await paired.restart()
    assert (texts(paired, paired.chinese), paired.said()) == (["我爱你。"], [])


async def test_nobody_posts_through_a_pair_where_they_may_not(paired):
    await overwrite(paired, paired.chinese, paired.member, send_messages=False)
    await paired.member.send(paired.channel, "I love you.")
    assert paired.said(paired.chinese) == []


async def test_copying_stops_when_the_readers_change_and_after_unpairing(paired):
    await overwrite(paired, paired.channel, paired.manager, view_channel=False)
    await paired.member.send(paired.channel, "I love you.")
    assert (paired.said(paired.chinese), "other readers" in paired.said()[0]) == ([], True)
    await overwrite(paired, paired.channel, paired.manager, view_channel=None)
    await paired.manage("settings unpair")
    await paired.member.send(paired.channel, "I love you.")
    assert paired.said(paired.chinese) == []


async def test_pairing_is_refused_with_the_reason(reading):
    async def refusal(channel):
        return await reading.manage("settings pair", english=reading.channel, chinese=channel)

    staff, muted, adult = (
        reading.guild.create_text_channel(n) for n in ("staff", "muted", "adult")
    )
    await overwrite(reading, staff, reading.env.bot.user, view_channel=True)
    await overwrite(reading, staff, reading.manager, view_channel=True)
    await overwrite(reading, staff, reading.guild.default_role, view_channel=False)
    await overwrite(reading, muted, role := reading.guild.create_role("new"), view_channel=False)
    reading.env.bot.get_channel(adult.id).nsfw = True  # simcord has no way to set it
    assert (await refusal(staff)).startswith(
        f"@everyone can read {reading.channel.mention} but not"
    )
    assert (await refusal(muted)).startswith(f"{role.mention} can read")
    assert "age-restricted" in await refusal(adult)
    assert "two channels" in await refusal(reading.channel)
    assert "Paired channels: none" in await reading.answer("settings me")
    assert len(reading.env.errors) == 4
