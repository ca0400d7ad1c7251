"""The bot never posts for somebody what they could not post themselves."""

import re

import pytest

from tests.support.discord_server import labels, replies, whole_text


async def block(server, **trigger):
    rule = {"name": "words", "event_type": 1, "trigger_type": 1, "trigger_metadata": trigger}
    actions = [{"type": 1, "metadata": {}}]
    server.env.backend.create_auto_mod_rule(
        server.guild.id, server.manager.id, rule | {"actions": actions}
    )
    await server.env.settle()


@pytest.mark.parametrize("trigger", [{"keyword_filter": ["lov*"]}, {"regex_patterns": ["l.ve"]}])
async def test_a_blocked_word_is_posted_in_no_way(automatic, trigger):
    await automatic.translate(text="谢谢")  # so that the rules have been read before
    before = automatic.said()
    await block(automatic, **trigger)
    shown, reason = replies(await automatic.translate(text="我爱你。"))
    assert (shown.content, shown.ephemeral, "AutoMod" in reason.content) == (
        "I love you.",
        True,
        True,
    )
    assert "AutoMod" in replies(await automatic.press(shown, "Send"))[-1].content
    await automatic.member.react(await automatic.member.send(automatic.channel, "我爱你。"), "🇬🇧")
    assert automatic.said() == before
    await automatic.manager.slash(automatic.channel, "translate", text="我爱你。")
    assert automatic.said() == [*before, "I love you."]


async def test_an_allowed_word_and_a_longer_word_pass(server):
    await block(server, keyword_filter=["*ove", "yo"], allow_list=["love"])
    await server.translate(text="我爱你。")
    assert server.said() == ["I love you."]


async def test_text_that_needed_no_translation_is_never_public(server):
    (reply,) = replies(await server.translate(text="你好", to="zh"))
    converted = replies(await server.press(reply, "Traditional"))[0]
    assert (server.said(), {"Send", "Edit"} & {*labels(reply), *labels(converted)}) == ([], set())


@pytest.mark.parametrize(
    ("permission", "text", "name"),
    [
        ("send_messages", "I love you.", "Send Messages"),
        ("embed_links", "我爱你。" * 200, "Embed Links"),
        ("attach_files", "我爱你。" * 400, "Attach Files"),
    ],
    ids=range(3),
)
async def test_a_translation_that_the_asker_may_not_post_is_private(server, permission, text, name):
    await server.deny(server.member, **{permission: False})
    shown, reason = replies(await server.translate(text=text))
    assert (server.said(), name in reason.content, bool(await whole_text(shown))) == (
        [],
        True,
        True,
    )


async def test_links_get_no_preview_and_a_public_job_needs_attach_files(server):
    await server.deny(server.member, embed_links=False, attach_files=False)
    assert "Attach Files" in await server.answer("bulk", file=("a.txt", b"Hello"), public=True)
    await server.translate(text="[I love you.](https://a.org) https://b.org")
    (posted,) = server.said()
    assert re.findall(r".https://\w.org.", posted) == ["<https://a.org>", "<https://b.org>"]
    assert len(server.env.errors) == 1


async def test_slow_mode_counts_the_members_own_posts_and_the_bots(server):
    await server.env.bot.get_channel(server.channel.id).edit(slowmode_delay=60)
    await server.member.send(server.channel, "Hello")
    (reply,) = replies(await server.translate(text="I love you.", private=True))
    assert "Slow mode" in replies(await server.press(reply, "Send"))[-1].content
    await server.env.advance_time(61)
    await server.press(reply, "Send")
    assert "Slow mode" in replies(await server.translate(text="I love you."))[-1].content
    assert len(server.said()) == 1


async def test_a_deferred_answer_is_edited_in_and_not_followed_up(server):
    for command, options in [("translate", {"text": "Hello"}), ("status", {}), ("jobs", {})]:
        await server.slash(command, **options)
        assert server.env.http_requests[-1].path.endswith("@original")


async def test_edit_is_for_staff_where_the_rules_can_not_be_read(server):
    server.env.bot.get_guild(server.guild.id).features = ["AUTO_MODERATION"]
    for role in server.env.bot.get_guild(server.guild.id).me.roles:
        role._permissions &= ~0b101000  # Administrator and Manage Server
    (reply,) = replies(await server.translate(text="I love you.", private=True))
    assert "only its staff" in (await server.press(reply, "Edit")).response.content
