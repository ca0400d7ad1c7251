"""Automatic channels and flag reactions."""

import re

import pytest

from tests.support.discord_server import open_server


@pytest.fixture
async def reading(queue, stack):
    async with open_server(queue, stack.jobs(fanyi_read_messages=True)) as server:
        yield server


@pytest.fixture
async def automatic(reading):
    await reading.manage("settings automatic", enabled=True)
    return reading


def said(server):
    return [message.content for message in server.public_messages()]


async def test_without_the_intent_nothing_is_read(server):
    assert "FANYI" in await server.manage("settings automatic", enabled=True)
    await server.member.react(await server.member.send(server.channel, "I love you."), "🇨🇳")
    assert (said(server), len(server.env.errors)) == ([], 1)


async def test_each_message_gets_one_quiet_reply_and_only_in_that_channel(automatic):
    elsewhere = automatic.guild.create_text_channel("other")
    await automatic.member.send(elsewhere, "I love you.")
    message = await automatic.member.send(automatic.channel, "I love you.")
    await automatic.member.send(automatic.channel, "我爱你。")
    assert (said(automatic), len(elsewhere.history())) == (["我爱你。", "I love you."], 1)
    first = automatic.public_messages()[0]
    assert (first.reference.message_id, first.flags.silent) == (message.id, True)


async def test_replies_keep_the_order_of_a_burst(automatic):
    long = " ".join(f"We have {n} cats." for n in range(500, 540))
    backend = automatic.env.backend  # an actor would wait for each reply
    for text in [f"I have 1 book. {long}", *(f"I have {n} books." for n in range(102, 108))]:
        backend.create_message(automatic.channel.id, automatic.member.id, text)
    await automatic.env.settle()
    assert [re.search(r"\d{3}", text)[0] for text in said(automatic)] == [
        "500",
        *map(str, range(102, 108)),
    ]


async def test_commands_bots_and_wordless_posts_are_skipped(automatic):
    for text in ["!play some music", "m!help me", "🎉 <:pog:123>", "https://example.com", "Привет"]:
        await automatic.member.send(automatic.channel, text)
    await automatic.guild.create_webhook(automatic.channel).send("I love you.")
    assert said(automatic) == []


async def test_a_reply_follows_edits_and_deletion_across_a_restart(automatic, stack):
    member = automatic.member
    message = await member.send(automatic.channel, "I have 77 books.")
    await automatic.restart()
    await member.edit(message, "I love you.")
    assert said(automatic) == ["我爱你。"]
    await member.edit(message, "🎉")
    assert said(automatic) == []
    await member.edit(message, "我爱你。")
    await member.react(message, "🇹🇼")
    assert said(automatic) == ["I love you.", "我愛你。"]
    await member.delete(message)
    assert (said(automatic), stack.redis.keys(f"*{message.id}")) == ([], [])


async def test_many_flags_make_one_translation(reading):
    message = await reading.member.send(reading.channel, "我爱你。")
    for member in (reading.member, reading.manager):
        for emoji in ("🇬🇧", "🇺🇸", "🇨🇳", "🇫🇷"):
            await member.react(message, emoji)
    await reading.member.react(reading.public_messages()[0], "🇨🇳")
    assert said(reading) == ["I love you."]


async def test_a_flag_is_no_way_to_post_in_a_read_only_channel(reading):
    message = await reading.manager.send(reading.channel, "I love you.")
    await reading.deny(reading.member, send_messages=False)
    await reading.member.react(message, "🇨🇳")
    assert said(reading) == []


async def test_an_edit_passes_the_same_admission_as_a_command(reading):
    message = await reading.member.send(reading.channel, "I have 77 books.")
    await reading.member.react(message, "🇨🇳")
    assert len(said(reading)) == 1
    other = reading.guild.create_text_channel("translations")
    await reading.manage("settings channels", rule="allow", channel=other)
    await reading.member.edit(message, "I love you.")
    assert said(reading) == []


async def test_missing_permissions_are_named_and_only_once(automatic):
    await automatic.deny(automatic.env.bot.user, read_message_history=False, attach_files=False)
    names = "Read Message History, Attach Files."
    assert (await automatic.manage("settings automatic", enabled=True)).endswith(names)
    for _ in range(3):
        await automatic.member.send(automatic.channel, "I love you.")
    assert [text.endswith(names) for text in said(automatic)] == [True]
    assert len(automatic.env.errors) == 1
