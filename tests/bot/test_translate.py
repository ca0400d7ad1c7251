"""/translate through simcord, a real Redis, a real worker and the real weights."""

import re

import pytest
from discord import Locale

from bot.ui.rendering import Rendered, rendered
from model.language import Target
from model.translation import Translation
from tests.support.discord_server import open_server, replies, whole_text
from worker.queues.chat.client import NO_WORKER, REDIS_DOWN, ChatClient

DEFERRED = 5  # Discord's code for "thinking…"


async def test_english_comes_back_as_chinese(server):
    result = await server.translate(text="I love you.")
    assert server.sent()[-2]["type"] == DEFERRED
    (reply,) = replies(result)
    assert (reply.content, reply.ephemeral) == ("我爱你。", False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"text": "我爱你。"}, "I love you."),
        ({"text": "I love you.", "to": "zh-Hant"}, "我愛你。"),
        ({"text": "我爱你。", "to": "zh"}, "我爱你。\n-# Left as it is: already in Chinese."),
    ],
)
async def test_directions(server, options, expected):
    assert replies(await server.translate(**options))[0].content == expected


async def test_a_private_reply_is_private_from_the_start(server):
    result = await server.translate(text="I love you.", private=True)
    assert result.ephemeral
    assert [reply.ephemeral for reply in replies(result)] == [True]


async def test_without_text_a_modal_takes_several_lines(server):
    shown = await server.translate(private=True, to="zh-Hant")
    result = await server.member.submit_modal(shown, {"text": "I love you.\n\n- I love you."})
    (reply,) = replies(result)
    assert (reply.content, reply.ephemeral) == ("我愛你。\n\n- 我愛你。", True)


async def test_mentions_are_shown_and_nobody_is_pinged(server):
    result = await server.translate(text=f"@everyone {server.member.mention} the game starts now")
    (reply,) = replies(result)
    assert "@everyone" in reply.content
    assert server.member.mention in reply.content
    assert server.sent()[-1]["allowed_mentions"] == {"parse": []}


@pytest.mark.parametrize(
    ("sentence", "form"), [("I have {} books. ", "embeds"), ("我有{}本书。", "attachments")]
)
async def test_6000_characters_come_out_whole_and_in_order(server, sentence, form):
    numbers = [str(n) for n in range(100, 100 + 6000 // len(sentence.format(100)))]
    text = "".join(map(sentence.format, numbers)).ljust(6000, "!")
    (reply,) = replies(await server.translate(text=text))
    assert getattr(reply, form)
    assert re.findall(r"\d+", await whole_text(reply)) == numbers


async def test_blank_text_is_refused_privately(server):
    (reply,) = replies(await server.translate(text="\u3000"))
    assert (reply.content, reply.ephemeral) == ("There is no text to translate.", True)
    assert len(server.env.errors) == 1


async def test_an_outage_is_one_sentence_and_a_modals_text_is_given_back(host):
    with ChatClient(host.url, 500) as queue:
        async with open_server(queue, host.jobs()) as server:
            assert [r.content for r in replies(await server.translate(text="Hi"))] == [REDIS_DOWN]
            host.start_redis()
            result = await server.member.submit_modal(await server.translate(), {"text": "a\nb"})
            error, copy = replies(result)
            assert error.content == NO_WORKER
            assert (await whole_text(copy), copy.ephemeral) == ("a\nb", True)
            assert len(server.env.errors) == 2


def test_doubt_is_marked_under_the_text():
    translation = Translation("你好", Target.SIMPLIFIED, 0.1, ("你好",))
    assert (
        rendered(translation, Locale.chinese).arguments()["content"].startswith("你好\n-# Unsure")
    )


def test_a_file_with_a_spoiler_in_it_is_covered():
    assert Rendered("||a|| " * 900).arguments()["file"].spoiler
    assert not Rendered("plain " * 900).arguments()["file"].spoiler
