"""The bot's words in Chinese."""

import re

import pytest
from discord import Locale
from hypothesis import given
from hypothesis import strategies as st

from bot.cogs.help import FLAG_HELP, HELP
from bot.locale.catalogue import say
from tests.support.discord_server import replies
from tests.support.sentences import refusals
from worker.queues.bulk.job import Summary, progress

# The operator's, on a terminal; and a frame whose contents are checked one by one.
NOT_FOR_DISCORD = {"Discord can't be reached ({}); check the network.", "{}: {}."}


def english_in(text):
    """Two small words in a row, which no name or setting has."""
    return re.findall(r"\b[a-z]{2,} [a-z]{2,}\b", re.sub("`.*?`", "", text))


def test_every_refusal_has_its_chinese():
    sentences = [text.replace("{}", "7") for text in set(refusals()) - NOT_FOR_DISCORD]
    assert len(sentences) > 60
    lines = [*sentences, *HELP.split("\n"), FLAG_HELP]
    assert [line for line in lines if english_in(say(Locale.chinese, line))] == []


@pytest.mark.parametrize(
    "text",
    [
        progress(5, 10, 0.5, 200),
        str(Summary(segments=1200, doubtful=2, doubtful_lines=[1, 5], unchanged=1100)),
        str(Summary(segments=1, doubtful=0, doubtful_lines=[], unchanged=0)),
        "You lack these permissions here: Send Messages, Attach Files.",
    ],
)
def test_a_sentence_made_of_parts_keeps_its_numbers(text):
    chinese = say(Locale.chinese, text)
    assert not re.search("[a-z]", chinese)
    assert re.findall(r"\d+", chinese) == re.findall(r"\d+", text)


@given(st.text(st.characters(exclude_characters="\n")))
def test_a_users_words_inside_a_sentence_are_kept(term):
    assert (
        say(Locale.taiwan_chinese, f"The glossary has no term “{term}”.")
        == f"術語表裡沒有「{term}」。"
    )


async def test_every_command_is_named_and_described_in_both_scripts(server):
    def nodes(items):
        for item in items:
            yield item
            yield from nodes(item.get("options", []))

    (commands,) = [request.json for request in server.env.http_requests if request.method == "PUT"]
    for node in nodes(commands):
        for part in ("name", "description"):
            if node.get(part):
                assert set(node[f"{part}_localizations"]) == {"zh-CN", "zh-TW"}, node["name"]
        for name in node["name_localizations"].values():
            assert re.fullmatch(r"[-\w]{1,32}", name)


async def test_replies_follow_the_users_locale(server, locale):
    locale("zh-TW")
    (reply,) = replies(await server.translate(text="I love you."))
    assert reply.content == "我愛你。"
    assert [button["label"] for button in reply.components[0]["components"]] == ["回譯", "拼音"]
    locale("zh-CN")
    for command in ("help", "status", "settings me", "jobs", "forget"):
        content = replies(await server.slash(command))[0].content
        assert not re.search("[a-z]{3}", re.sub("`.*?`|Fanyi", "", content))
    (refusal,) = replies(await server.slash("bulk", file=("a.csv", b"a,b\nHi you,Go on")))
    assert not english_in(refusal.content)
    assert len(server.env.errors) == 1
