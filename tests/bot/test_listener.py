"""Automatic channels and flag reactions."""

import re
from datetime import timedelta

import discord
import pytest

from tests.support.discord_server import open_server
from worker.queues.chat.client import ChatClient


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


async def test_forwards_polls_and_if_asked_bots_are_translated_with_buttons(automatic):
    elsewhere = automatic.guild.create_text_channel("other")
    await automatic.member.forward(
        await automatic.member.send(elsewhere, "I love you."), automatic.channel
    )
    await automatic.manage("settings automatic", enabled=True, bots=True)
    feed = automatic.guild.create_webhook(automatic.channel)
    await feed.send(embed=discord.Embed(description="我爱你。"))
    poll = discord.Poll("I love you.", timedelta(hours=1)).add_answer(text="7")
    await (await automatic.env.bot.fetch_webhook(feed.id)).send(poll=poll)
    await automatic.env.settle()
    await feed.send("I love you.")  # as a bridge would repeat our reply
    assert said(automatic) == ["我爱你。", "I love you.", "我爱你。\n- 7"]
    answer = await automatic.press(automatic.public_messages()[0], "Pinyin")
    assert answer.response.content == "wǒ ài nǐ."


async def test_a_reply_that_a_moderator_removed_stays_removed(automatic):
    message = await automatic.member.send(automatic.channel, "I love you.")
    automatic.env.backend.delete_message(automatic.channel.id, automatic.public_messages()[0].id)
    for text in ("🎉", "I have 7 books.", "I have 8 books."):
        await automatic.member.edit(message, text)
    assert said(automatic) == []


async def test_a_muted_member_gets_no_post_by_editing(automatic):
    message = await automatic.member.send(automatic.channel, "🎉")
    await automatic.deny(automatic.member, send_messages=False)
    await automatic.member.edit(message, "I love you.")
    assert said(automatic) == []


@pytest.mark.parametrize(("method", "expected"), [("DELETE", []), ("PATCH", ["我爱你。"])])
async def test_what_discord_refuses_once_is_tried_again(automatic, method, expected):
    message = await automatic.member.send(automatic.channel, "I have 77 books.")
    automatic.env.inject_error(method, "/channels/*/messages/*", status=503)
    member = automatic.member
    await (member.delete(message) if method == "DELETE" else member.edit(message, "I love you."))
    assert "77" in said(automatic)[0]
    await automatic.tick_until(lambda: said(automatic) == expected)


async def test_changes_while_redis_restarts_are_made_afterwards(host):
    redis = host.start_redis()
    host.start_worker()
    with ChatClient(host.url, 500) as queue:
        async with open_server(queue, host.jobs(fanyi_read_messages=True)) as server:
            await server.manage("settings automatic", enabled=True)
            first, second = [
                await server.member.send(server.channel, f"I have {n} books.") for n in (77, 88)
            ]
            redis.terminate()
            redis.wait()
            await server.member.delete(first)
            await server.member.edit(second, "I love you.")
            await server.member.send(server.channel, "我爱你。")
            host.start_redis()
            await server.tick_until(lambda: "I love you." in said(server))
            assert [text for text in said(server) if text[0] != "-"] == ["我爱你。", "I love you."]


async def test_a_restart_catches_up_on_what_happened_meanwhile(automatic):
    member, channel = automatic.member, automatic.channel
    first, second, _ = [await member.send(channel, f"I have {n} books.") for n in (77, 88, 99)]
    await automatic.env.bot.remove_cog("ListenerCog")
    await member.delete(first)
    await member.edit(second, "I love you.")
    await member.send(channel, "我爱你。")
    await automatic.restart()
    edited, untouched, missed = said(automatic)
    assert (edited, "99" in untouched, missed) == ("我爱你。", True, "I love you.")
