"""The bot's words in Chinese."""

import ast
import re
from string import Formatter

import pytest
from discord import Locale
from hypothesis import given
from hypothesis import strategies as st

from bot.locale.catalogue import catalogue, say
from bot.locale.update import KEYWORDS, extract, source_files
from model.errors import FanyiError
from model.training.corpus import corpus_from_bytes
from model.wording import phrase
from tests.support.discord_server import replies
from tests.support.paths import ROOT
from worker.queues.bulk.job import progress
from worker.queues.bulk.summary import Summary


def english_in(text):
    """Two small words in a row, which no name or setting has."""
    return re.findall(r"\b[a-z]{2,} [a-z]{2,}\b", re.sub("`.*?`", "", text))


def fields(template):
    return {(name, form) for _, name, form, _ in Formatter().parse(template) if name}


def test_every_sentence_has_its_chinese_with_the_same_arguments():
    """If this fails, run `python -m bot.locale.update` and fill in the new entries."""
    chinese, messages = catalogue("messages", Locale.chinese), [m for m in extract() if m.id]
    assert len(messages) > 150
    for message in messages:
        english = message.id[1] if message.pluralizable else message.id
        found = (
            chinese.ngettext(*message.id, 2) if message.pluralizable else chinese.gettext(english)
        )
        assert fields(found) == fields(english)
        assert re.search("[、-鿿（，：]", found), english


def test_no_sentence_is_filled_in_before_it_is_looked_up():
    for name in source_files():
        for node in ast.walk(ast.parse((ROOT / name).read_text())):
            if isinstance(node, ast.Call):
                called = getattr(node.func, "id", getattr(node.func, "attr", ""))
                for place in KEYWORDS.get(called, ()):
                    for argument in node.args[place - 1 : place]:
                        assert not isinstance(argument, ast.JoinedStr | ast.BinOp), (
                            f"{name}, line {node.lineno}"
                        )


@pytest.mark.parametrize(
    "sentence",
    [
        progress(5, 10, 0.5, 200),
        Summary(segments=1200, doubtful=2, doubtful_lines=[1, 5], unchanged=1100).sentence,
        Summary(segments=1, doubtful=0, doubtful_lines=[], unchanged=0).sentence,
    ],
)
def test_a_sentence_made_of_parts_keeps_its_numbers(sentence):
    chinese = say(Locale.chinese, sentence)
    assert not re.search("[a-z]", chinese)
    assert re.findall(r"\d+", chinese) == re.findall(r"\d+", str(sentence))


@given(st.text() | st.sampled_from(["none", "7 days", "{term}", "软件“许可权”"]))
def test_a_users_words_inside_a_sentence_are_kept(term):
    sentence = phrase("The glossary has no term “{term}”.", term=term)
    assert say(Locale.taiwan_chinese, sentence) == f"術語表裡沒有「{term}」。"


def test_a_bad_corpus_is_refused_in_chinese():
    with pytest.raises(FanyiError) as refusal:
        corpus_from_bytes(b"PK\x03\x04", "a.zip")
    assert say(Locale.chinese, refusal.value.phrase) == "a.zip 是已损坏或加密的 zip 文件。"


async def test_a_term_is_confirmed_as_it_was_typed(server, locale):
    locale("zh-CN")
    answer = await server.manage("glossary add", term="七天", translation="seven days")
    assert answer == "已保存。术语表现有 1 条\n- 七天 ⇄ seven days"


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
    assert [button["label"] for button in reply.components[0]["components"]] == [
        "回譯",
        "拼音",
        "改正",
    ]
    locale("zh-CN")
    for command in ("help", "status", "settings me", "jobs", "forget"):
        content = replies(await server.slash(command))[0].content
        assert not re.search("[a-z]{3}", re.sub("`.*?`|Fanyi", "", content))
    result = await server.slash("bulk", file=("a.csv", b"a,b\nHi you,Go on"))
    await server.tick_until(lambda: "看不出 a.csv 的哪一栏是正文" in result.response.content)
    assert not english_in(result.response.content)
