"""/bulk and /jobs through simcord and a real Redis."""

import io
import random
import zipfile
from types import SimpleNamespace

import pytest

from bot.cogs.bulk import name_as_saved
from bot.cogs.delivery import TICK_SECONDS
from bot.ui.job_messages import CANCELLED, fit
from tests.support.discord_server import open_server, replies
from tests.support.jobs import assert_complete, numbered, work
from worker.queues.chat.client import ChatClient

FILE = ("a.txt", numbered(4))


@pytest.fixture
async def idle(idle_host, monkeypatch):
    """No worker runs, so a job advances only when the test says."""
    monkeypatch.setattr("worker.tasks.bulk.plan.CHUNK_BYTES", 1)
    with ChatClient(idle_host.url, 500) as queue:
        async with open_server(queue, idle_host.jobs(fanyi_file_mib=1)) as server:
            yield server


async def advance(server, translate, pieces=1000):
    work(server.env.bot.jobs, translate, pieces=pieces)
    await server.env.advance_time(TICK_SECONDS)


def only_job(server):
    (job,) = server.env.bot.jobs.owned_by(str(server.user.id))
    return job.record.id


async def test_a_real_worker_returns_the_file_privately(server):
    table = ("台词.CSV", "id,ask,say\n1,Why not?,我爱你。\n".encode("gbk"))
    result = await server.slash("bulk", file=table, column="say", encoding="GB18030")
    (file,) = await server.tick_until(lambda: result.response.attachments)
    assert file.filename == "台词.en.CSV"
    assert (await file.read()).decode().endswith("say (en)\n1,Why not?,我爱你。,I love you.\n")
    assert result.response.content.endswith("1 segment; none doubtful.")
    assert (result.response.ephemeral, result.response.components) == (True, [])


async def test_progress_is_shown_and_a_public_job_ends_in_public(idle, translate_all):
    result = await idle.slash("bulk", file=FILE, public=True)
    assert "waiting for a worker" in result.response.content
    await advance(idle, translate_all, pieces=2)
    assert "████████░░░░░░░░ 2/4, about" in result.response.content
    await advance(idle, translate_all)
    assert not result.response.ephemeral
    assert_complete(await result.response.attachments[0].read(), 4)
    assert idle.direct_messages() == []


@pytest.mark.parametrize("cause", ["restart", "expiry", "deleted"])
async def test_when_the_answer_is_out_of_reach_the_result_comes_once_by_dm(
    idle, translate_all, cause
):
    result = await idle.slash("bulk", file=FILE)
    await advance(idle, translate_all, pieces=2)
    if cause == "restart":
        await idle.restart()
    elif cause == "expiry":
        await idle.env.advance_time(16 * 60)
        assert "will come by DM" in result.response.content
    else:
        idle.env.inject_error("PATCH", "/webhooks/*", status=404, code=10008, times=None)
    await advance(idle, translate_all)
    await idle.restart()
    await advance(idle, translate_all)
    (message,) = idle.direct_messages()
    assert_complete(await message.attachments[0].read(), 4)
    assert not [m for m in idle.channel.history() if m.attachments]


async def test_with_dms_closed_the_file_waits_in_jobs(idle, translate_all):
    await idle.slash("bulk", file=FILE)
    await idle.restart()
    idle.env.inject_error("POST", "/channels/*/messages", status=403, code=50007, times=None)
    await advance(idle, translate_all)
    assert (idle.direct_messages(), idle.env.bot.jobs.unannounced()) == ([], [])

    (listing,) = replies(await idle.slash("jobs"))
    assert listing.content.endswith("done, kept for 7 days")
    (choice,) = await idle.member.autocomplete(idle.channel, "jobs", "fetch", "A.TXT")
    (fetched,) = replies(await idle.slash("jobs", fetch=choice["value"]))
    assert_complete(await fetched.attachments[0].read(), 4)
    assert (listing.ephemeral, fetched.ephemeral) == (True, True)
    await idle.slash("jobs", delete=choice["value"])
    assert "no jobs" in replies(await idle.slash("jobs"))[0].content


async def test_a_dm_that_fails_for_now_is_sent_later(idle, translate_all):
    await idle.slash("bulk", file=FILE)
    await idle.restart()
    idle.env.inject_error("POST", "/channels/*/messages", status=503)
    await advance(idle, translate_all)
    assert len(await idle.tick_until(idle.direct_messages)) == 1


async def test_only_the_owner_can_see_or_cancel_even_after_a_restart(idle):
    result = await idle.slash("bulk", file=FILE, public=True)
    job_id = only_job(idle)
    await idle.restart()
    other = idle.env.guild.add_member(idle.env.create_user("other"))
    assert await other.autocomplete(idle.channel, "jobs", "fetch", "") == []
    for refused in [
        await other.click(result.response.message, label="Cancel"),
        *[
            await other.slash(idle.channel, "jobs", **{a: job_id})
            for a in ("fetch", "cancel", "delete")
        ],
    ]:
        assert "no job with that id" in replies(refused)[-1].content
        assert replies(refused)[-1].ephemeral
    assert len(idle.env.errors) == 3
    assert only_job(idle) == job_id

    await idle.member.click(result.response.message, label="Cancel")
    assert (result.response.content, result.response.components) == (CANCELLED, [])
    assert idle.env.bot.jobs.find(job_id) is None


async def test_cancelling_by_command_ends_the_progress_message(idle):
    result = await idle.slash("bulk", file=FILE)
    await idle.slash("jobs", cancel=only_job(idle))
    await idle.env.advance_time(TICK_SECONDS)
    assert result.response.content == CANCELLED


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (("a.json", b'{\n"a": }'), "a.json, line 2: this is not valid JSON"),
        (("a.txt", b"a" * (2**20 + 1)), "limit of 1 MiB"),
        (("a.csv", b"id,**a**,<@1>\n1,Hi you,Go on"), r"2 “\*\*a\*\*”, 3 “\<\@1\>”"),
    ],
    ids=["broken", "large", "markup"],
)
async def test_a_bad_file_is_refused_and_not_kept(idle, idle_host, file, message):
    result = await idle.slash("bulk", file=file)
    await advance(idle, None)
    (reply,) = replies(result)
    assert message in reply.content
    assert reply.ephemeral
    assert len(idle.env.errors) == (len(file[1]) > 2**20)  # the others are a worker's to refuse
    assert idle_host.redis.keys("fanyi:job*") == []


@pytest.mark.parametrize(
    ("header", "script", "translation"),
    [("zh_TW", "zh", "我愛你。"), ("zh_CN", "zh-Hant", "我爱你。"), ("", "zh-Hant", "我愛你。")],
)
async def test_a_catalogues_own_language_beats_the_script_that_is_set(
    idle, translate_all, header, script, translation
):
    await idle.slash("settings me", script=script)
    text = f'msgid ""\nmsgstr "Language: {header}\\n"\n\nmsgid "I love you."\nmsgstr ""\n'
    result = await idle.slash("bulk", file=("a.po", text.encode()))
    await advance(idle, translate_all)
    output = (await result.response.attachments[0].read()).decode()
    assert (f"Language: {header or 'zh_TW'}" in output, translation in output) == (True, True)


async def test_a_long_list_of_doubtful_lines_comes_as_a_file(idle, translate_all):
    result = await idle.slash("bulk", file=("a.txt", b"frobnicate the gloaming snarks yeet\n" * 20))
    await advance(idle, translate_all)
    assert "20 doubtful (lines 1, 2, " in result.response.content
    listing = result.followups[-1]
    assert (await listing.attachments[0].read()).split() == [b"%d" % n for n in range(1, 21)]
    assert listing.ephemeral


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (b"a" * 5000, ["字.txt.zip"]),
        (random.Random(0).randbytes(1500), ["字.txt.zip.001", "字.txt.zip.002"]),
    ],
    ids=["zipped", "split"],
)
def test_output_too_big_for_discord_is_zipped_or_split(content, names):
    files = dict(fit("字.txt", content, 1000))
    assert list(files) == names
    assert max(map(len, files.values())) <= 1000
    assert zipfile.ZipFile(io.BytesIO(b"".join(files.values()))).read("字.txt") == content


def test_a_chinese_name_that_discord_stripped_is_restored():
    assert name_as_saved(SimpleNamespace(filename="1.srt", title="第 1 集")) == "第 1 集.srt"
