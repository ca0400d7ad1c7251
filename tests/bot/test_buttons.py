"""Apps → Translate, and the buttons under a reply."""

import re

import discord
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ui.reading import sealed
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.translation import without_marks
from tests.support.discord_server import labels, replies, whole_text


def uncovered(text):
    return re.sub(r"(?<!\\)\|\|.+?\|\|", "", text, flags=re.S)


async def press(server, reply, label, member=None):
    return replies(await (member or server.member).click(reply.message, label=label))[-1]


async def post(server, **parts):
    """A message from another application."""
    return await server.env.guild.create_webhook(server.channel).send(**parts)


async def by_menu(server, message):
    return replies(await server.member.context_menu(server.channel, "Translate", message))[0]


async def test_the_menu_translates_another_bots_embed_privately(server, locale):
    locale("zh-CN")
    embed = discord.Embed(title="I love you.", description="我爱你。")
    embed.add_field(name="Thank you.", value="I have 7 books.")
    reply = await by_menu(server, await post(server, content="Good morning.", embed=embed))
    assert reply.ephemeral
    lines = without_marks(reply.content).split("\n")
    assert (lines[1:3], "7" in lines[4]) == (["我爱你。"] * 2, True)
    assert not re.search("[a-z]", "".join(lines[:5]))


@pytest.mark.parametrize(("code", "expected"), [("en-US", "I love you."), ("zh-CN", "我爱你。")])
async def test_a_post_in_both_languages_comes_in_the_readers(server, locale, code, expected):
    locale(code)
    message = await server.manager.send(server.channel, "I love you.\n我爱你。")
    assert (await by_menu(server, message)).content == f"{expected}\n{expected}"


async def test_a_stray_mark_in_one_part_uncovers_no_spoiler_in_the_next(server):
    embed = discord.Embed(title="Yes || no", description="||I have 7 books.||")
    reply = await by_menu(server, await post(server, embed=embed))
    assert "7" in reply.content
    assert "7" not in uncovered(reply.content)


@given(st.text("|`\\a \n", max_size=12))
def test_no_sealed_part_reaches_into_the_next(part):
    masks = Masks()
    text = mask_markup(f"{sealed(part)}\n||Z|| `", masks)
    before, after = (masks[text[text.index("Z") + side]] for side in (-1, 1))
    assert (before.text, masks[before.partner]) == ("||", after)


async def test_it_works_in_a_dm_and_can_be_installed_by_a_user(server):
    result = await server.user.slash("translate", text="I love you.", private=True)
    sent = replies(await server.user.click(replies(result)[0].message, label="Send"))[-1]
    assert (sent.content, sent.ephemeral) == (f"{server.user.mention}:\n我爱你。", False)
    (commands,) = [request.json for request in server.env.http_requests if request.method == "PUT"]
    menu = next(command for command in commands if command["name"] == "Translate")
    assert (menu["integration_types"], menu["contexts"]) == ([0, 1], [0, 1, 2])


async def test_the_buttons_work_for_anybody_after_a_restart(server):
    (reply,) = replies(await server.translate(text="I love you. `软件`"))
    assert labels(reply) == ["Translate back", "Pinyin", "Traditional", "Fix"]
    await server.restart()
    other = server.add_member("other")
    answers = [await press(server, reply, label, other) for label in labels(reply)[:3]]
    assert [a.content.replace(" ", "") for a in answers] == [
        "Iloveyou.`软件`",
        "wǒàinǐ.`软件`",
        "我愛你。`软件`",
    ]
    assert all(answer.ephemeral for answer in answers)


@pytest.mark.parametrize("repeats", [1, 150, 330], ids=["content", "embed", "file"])
async def test_spoilers_stay_covered_by_every_button(server, repeats):
    text = "我有||77本书||。\n\n" * repeats + "I love you."
    (reply,) = replies(await server.translate(text=text, to="zh", private=True))
    for label in [label for label in labels(reply) if label not in ("Fix", "Edit")]:
        answer = await press(server, reply, label)
        shown = await whole_text(answer)
        assert shown.count("77") == repeats
        assert "77" not in uncovered(shown)
        assert all(file.filename.startswith("SPOILER_") for file in answer.attachments)


async def test_send_names_its_author_keeps_the_notice_and_works_once(server):
    (reply,) = replies(
        await server.translate(text="@everyone frobnicate the gloaming snarks yeet", private=True)
    )
    sent = await press(server, reply, "Send")
    assert (sent.content, sent.ephemeral) == (f"{server.member.mention}:\n{reply.content}", False)
    assert all(body["allowed_mentions"] == {"parse": []} for body in server.sent()[-2:])
    assert "Send" not in labels(reply) + labels(sent)
    assert "Unsure" in sent.content
    assert (await press(server, sent, "Traditional")).content.startswith("@everyone")


async def test_send_is_refused_to_somebody_who_may_not_post(server):
    (reply,) = replies(await server.translate(text="I love you.", private=True))
    await server.deny(server.member, send_messages=False)
    refusal = await press(server, reply, "Send")
    assert (refusal.content, refusal.ephemeral) == (
        "You lack these permissions here: Send Messages.",
        True,
    )
    assert server.public_messages() == []
