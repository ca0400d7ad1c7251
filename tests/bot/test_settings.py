"""/glossary, /settings, the limits, and the commands about the bot itself."""

import asyncio
import json
import time
from types import SimpleNamespace

import discord
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.access.requester import Requester
from bot.backend import IN_FLIGHT_PER_SERVER, Backend
from bot.client import FanyiBot
from bot.service import plain_login_errors
from bot.storage.expiry import DAYS_AFTER_LEAVING, keep_only
from bot.storage.preferences import Preferences, PreferenceStore
from bot.storage.replies import ReplyStore
from model.language import Target
from model.text.glossary import Term, fold
from model.wording import ENGLISH
from tests.support.discord_server import Server, open_server, replies
from tests.support.paths import FIXTURES
from worker.formats.tables.glossary_file import parse_glossary, write_glossary
from worker.queues.glossaries import GlossaryStore
from worker.settings import SetupError


async def test_a_glossary_rules_its_own_server_only(server):
    elsewhere = Server(server.env)
    await server.manage("glossary add", term="Creeper", translation="苦力怕软件")
    (reply,) = replies(await server.translate(text="I saw two creepers."))
    assert "苦力怕软件" in reply.content
    assert "Creeper" in await server.answer("translate", text="我看到了苦力怕软件。")
    traditional = replies(await server.member.click(reply.message, label="Traditional"))[-1]
    assert "苦力怕軟件" in traditional.content
    assert "苦力怕软件" not in await elsewhere.answer("translate", text="I saw two creepers.")

    result = await server.slash("bulk", file=("a.txt", b"I saw a creeper.\n"))
    (file,) = await server.tick_until(lambda: result.response.attachments)
    assert "苦力怕软件" in (await file.read()).decode()

    (choice,) = await server.manager.autocomplete(server.channel, "glossary remove", "term", "苦力")
    await server.manage("glossary remove", term=choice["value"])
    assert "苦力怕软件" not in await server.answer("translate", text="I saw a creeper.")


async def test_import_list_and_export(server):
    rows = "".join(f"**term{n:02}**{'_' * 80};词{n}{'😀' * 90}\n" for n in range(25))
    saved = f"My terms\n\nSource;Target\n=SUM(A1);求和\n{rows}".encode("utf-8-sig")
    assert "imported: 26" in await server.manage("glossary import", file=("a.csv", saved))
    first, second = [await server.manage("glossary list", page=page) for page in (1, 9)]
    assert (first.count("\n- "), second.count("\n- ")) == (20, 6)
    assert r"\*\*term00\*\*" in first
    (reply,) = replies(await server.manager.slash(server.channel, "glossary export"))
    exported = (await reply.attachments[0].read()).decode("utf-8-sig")
    assert "'=SUM" in exported
    assert set(parse_glossary(exported, "a")) == set(parse_glossary(saved.decode("utf-8-sig"), "a"))


words = st.text("ab中=+-@'\",;| ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@given(st.lists(st.builds(Term, words, words), min_size=1, unique_by=lambda t: fold(t.source)))
def test_an_exported_glossary_reads_back_the_same(terms):
    assert parse_glossary(write_glossary(tuple(terms)).decode("utf-8-sig"), "a") == tuple(terms)


async def test_a_bad_or_oversized_import_changes_nothing(server):
    await server.manage("glossary add", term="mob", translation="怪物")
    many = "".join(f"term{n},词\n" for n in range(5000)).encode()
    assert "none was added" in await server.manage("glossary import", file=("a.csv", many))
    assert "line 2" in await server.manage("glossary import", file=("a.csv", "a,甲\n,乙".encode()))
    assert (await server.manage("glossary list")).endswith("all: 1\n- mob ⇄ 怪物")
    assert len(server.env.errors) == 2


async def test_only_a_manager_changes_the_server(server):
    assert "glossary add" not in server.member.available_commands(server.channel)
    assert "glossary add" in server.manager.available_commands(server.channel)
    assert "Manage Server" in await server.answer("settings server", script="zh-Hant")
    assert "Manage Server" in await server.answer("settings channels", rule="allow")
    assert await server.answer("translate", text="I love you.") == "我爱你。"
    assert len(server.env.errors) == 2


async def test_an_option_beats_the_user_who_beats_the_server(server):
    async def shown(**options):
        (reply,) = replies(await server.translate(**{"text": "I love you."} | options))
        return reply.content, reply.ephemeral

    await server.manage("settings server", script="zh-Hant", private="yes")
    assert await shown() == ("我愛你。", True)
    assert await shown(text="我爱你。") == ("I love you.", True)
    result = await server.slash("bulk", file=("a.txt", b"I love you.\n"))
    (file,) = await server.tick_until(lambda: result.response.attachments)
    assert (await file.read()).decode() == "我愛你。\n"
    await server.slash("settings me", script="zh", private="no")
    await server.restart()
    assert await shown() == ("我爱你。", False)
    assert await shown(to="zh-Hant", private=True) == ("我愛你。", True)
    await server.slash("settings me", script="unset")
    assert await shown() == ("我愛你。", False)


async def test_allowed_channels(server):
    other = server.guild.create_text_channel("translations")
    await server.manage("settings channels", rule="allow", channel=other)
    assert other.mention in await server.answer("translate", text="Hello")
    assert other.mention in await server.answer("bulk", file=("a.txt", b"Hello"))
    allowed = await server.member.slash(other, "translate", text="I love you.")
    assert replies(allowed)[0].content == "我爱你。"
    assert "another first" in await server.manage("settings channels", rule="remove", channel=other)
    await server.manage("settings channels", rule="everywhere")
    assert await server.answer("translate", text="I love you.") == "我爱你。"
    assert len(server.env.errors) == 3


async def test_rate_limits_hold_for_a_user_and_for_a_server_and_then_pass(
    queue, stack, monkeypatch
):
    async with open_server(
        queue, stack.jobs(fanyi_user_per_minute=2, fanyi_server_per_minute=3)
    ) as server:
        elsewhere, ask = Server(server.env), {"name": "translate", "text": "I love you."}
        answers = [await server.answer(**ask) for _ in range(4)]
        assert answers[:2] == ["我爱你。"] * 2
        assert all("a little fast" in answer for answer in answers[2:])
        assert await server.manage(**ask) == "我爱你。"
        assert "very busy" in await server.manage(**ask)
        assert await elsewhere.answer(**ask) == "我爱你。"
        later = SimpleNamespace(time=lambda: time.time() + 60)
        monkeypatch.setattr("limits.storage.memory.time", later)
        assert await server.answer(**ask) == "我爱你。"
        assert len(server.env.errors) == 3


async def test_a_quiet_server_does_not_wait_for_a_busy_ones_backlog(queue, stack):
    backend, finished = Backend(queue, stack.jobs()), []

    async def ask(server, number):
        requester = Requester(
            1, server, frozenset(), discord.Locale.chinese, Preferences(), Preferences()
        )
        await backend.translate(requester, f"I have {number} cats.", None)
        finished.append(server)

    await asyncio.gather(*(ask(1, number) for number in range(60)), ask(2, 60))
    assert finished.index(2) <= 2 * IN_FLIGHT_PER_SERVER


async def test_status(server):
    await server.translate(text="Hello")
    lines = (await server.answer("status")).split("\n")
    assert lines[:2] == ["- Workers: 1", "- Messages waiting: 0"]
    assert lines[2:4] == ["- Model into Chinese: `bundled`", "- Model into English: `bundled`"]
    assert lines[4].startswith("- Last 1 translations")


async def test_forget_leaves_no_trace_of_the_user(server, stack):
    def traces():
        names = [*stack.redis.keys(), *stack.redis.zrange("fanyi:jobs:turns", 0, -1)]
        return [name for name in names if str(server.user.id).encode() in name]

    await server.slash("settings me", private="yes")
    await server.slash("bulk", file=("a.txt", b"I love you.\n"))
    (job,) = stack.jobs().owned_by(str(server.user.id))
    assert len(traces()) >= 2
    await server.slash("forget")
    assert (traces(), stack.jobs().find(job.record.id)) == ([], None)


async def test_a_servers_data_expires_after_the_bot_leaves_unless_it_returns(server, stack):
    await server.manage("glossary add", term="mob", translation="怪物")
    keys = [f"fanyi:{kind}:{server.guild.id}" for kind in ("server", "glossary")]
    await server.restart()
    assert list(map(stack.redis.ttl, keys)) == [-1, -1]
    await server.env.bot.get_guild(server.guild.id).leave()
    await server.env.settle()
    assert list(map(stack.redis.ttl, keys)) == pytest.approx(
        [DAYS_AFTER_LEAVING * 86400] * 2, abs=60
    )
    keep_only({server.guild.id}, GlossaryStore(stack.redis))
    assert list(map(stack.redis.ttl, keys)) == [-1, -1]


async def test_commands_are_synced_only_when_they_have_changed(server, monkeypatch):
    def syncs():
        return sum(request.method == "PUT" for request in server.env.http_requests)

    await server.restart()
    assert syncs() == 1
    monkeypatch.setattr("bot.locale.catalogue.catalogue", lambda domain, locale: ENGLISH)
    await server.env.restart_bot(FanyiBot(server.env.bot.queue, server.env.bot.jobs))
    assert syncs() == 2


async def test_an_intent_that_discord_withholds_is_one_sentence(queue, stack):
    with pytest.raises(SetupError, match="turn on Message Content Intent"), plain_login_errors():
        async with open_server(queue, stack.jobs(fanyi_read_messages=True), consent=False):
            pass


def test_settings_and_a_glossary_of_version_1_open(idle_host):
    stored = json.loads((FIXTURES / "settings-v1.json").read_text())
    for key, fields in stored.items():
        idle_host.redis.hset(key, mapping=fields)
    server, user = PreferenceStore(idle_host.redis).read(1, 2)
    assert server == Preferences(
        Target.TRADITIONAL, True, frozenset({10, 11}), frozenset({12}), revision="a1"
    )
    assert user == Preferences(Target.SIMPLIFIED, False)
    assert GlossaryStore(idle_host.redis).terms(1, "a1") == (
        Term("Creeper", "苦力怕"),
        Term("Steve", ""),
    )
    assert ReplyStore(idle_host.redis).load(12, 3).by_cause == {"auto:zh": 4, "en": 0}
