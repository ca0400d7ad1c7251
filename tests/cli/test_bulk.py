"""`fanyi bulk` and `fanyi jobs` as processes, and real workers that die in mid-job."""

import json
import signal

import pytest

from benchmarks.cluster import FANYI, kill, wait_for
from tests.support.jobs import assert_complete, numbered, submit
from worker.queues.chat.client import ChatClient


def test_bulk_needs_no_server_and_overwrites_nothing(host):
    source, output = host.folder / "字幕 1.TXT", host.folder / "字幕 1.zh.TXT"
    source.write_text("I love you.\nfrobnicate the gloaming snarks yeet\n")
    done = host.run("bulk", source.name)
    assert (done.stdout, done.stderr) == (f"{output.name}\n", "2 segments; 1 doubtful (line 2).\n")
    assert output.read_text().startswith("我爱你。\n")

    output.write_text("mine")
    done = host.run("bulk", source.name)
    assert (done.returncode, output.read_text()) == (1, "mine")
    assert "--force" in done.stderr
    assert set(host.folder.iterdir()) == {source, output}


def test_bulk_through_the_queue_then_fetch_and_delete(stack, tmp_path):
    def fanyi(*arguments):
        return stack.run(*arguments, REDIS_URL=stack.url, FANYI_MODEL="nowhere")

    source, output = tmp_path / "a.json", tmp_path / "out.json"
    source.write_text('{"a": "I love you."}')
    output.touch(0o600)
    done = fanyi("bulk", source, "--to", "zh-Hant", "-o", output, "--force", "--json")
    assert json.loads(done.stdout)["segments"] == 1
    assert (output.read_text(), output.stat().st_mode & 0o777) == ('{"a": "我愛你。"}', 0o600)

    job = json.loads(fanyi("jobs", "--json").stdout)
    assert (job["name"], job["state"]) == ("a.json", "done")
    assert fanyi("jobs", "fetch", job["id"], "-o", "-").stdout == output.read_text()
    assert fanyi("jobs", "delete", job["id"]).returncode == 0
    assert stack.jobs().owned_by("terminal") == []


def test_through_the_queue_a_broken_file_or_a_taken_name_is_refused_and_not_kept(stack, tmp_path):
    (tmp_path / "a.json").write_text('{\n"a": }')
    (tmp_path / "b.txt").write_text("Hello")
    (tmp_path / "b.zh.txt").write_text("mine")
    for name, options, message in [
        ("a.json", [], "a.json, line 2: this is not valid JSON"),
        ("a.json", ["--detach"], "a.json, line 2: this is not valid JSON"),
        ("b.txt", [], "b.zh.txt exists"),
    ]:
        done = stack.run("bulk", tmp_path / name, *options, REDIS_URL=stack.url)
        assert (done.returncode, done.stdout, message in done.stderr) == (1, "", True)
        assert stack.jobs().owned_by("terminal") == []


def test_a_job_outlives_its_command_and_can_be_cancelled(idle_host, tmp_path):
    host, source = idle_host, tmp_path / "a.txt"
    source.write_text("Hello")
    waiting = host.start(FANYI, "bulk", source, REDIS_URL=host.url)
    (job,) = wait_for(lambda: host.jobs().owned_by("terminal"))
    wait_for(lambda: "cmdstat_hmget" in host.redis.info("commandstats"))
    waiting.send_signal(signal.SIGINT)
    assert waiting.wait(30) == 1
    assert f"fanyi jobs fetch {job.record.id}" in host.log

    second = host.run("bulk", source, "--detach", REDIS_URL=host.url).stdout.strip()
    assert host.run("jobs", "cancel", job.record.id, REDIS_URL=host.url).returncode == 0
    listed = host.run("jobs", "list", REDIS_URL=host.url).stdout
    assert listed == f"{second}  a.txt  waiting for a worker\n"


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (b"a" * (10 * 2**20 + 1), [], "limit of 10 MiB"),
        (b"Hello", ["-o", "no/such/folder.txt"], "can't be written"),
        (b"Hello", ["--detach"], "no queue"),
    ],
    ids=["size", "folder", "detach"],
)
def test_a_refusal_is_one_sentence(host, content, arguments, message):
    (host.folder / "a.txt").write_bytes(content)
    done = host.run("bulk", "a.txt", *arguments)
    assert (bool(done.returncode), done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert message in done.stderr


def test_killing_a_worker_and_then_redis_loses_and_doubles_no_line(host):
    def chunks_done():
        return jobs.get("1", job_id).chunks_done

    def leases():
        return sum(name.startswith(b"holder:") for name in host.redis.hkeys(f"fanyi:job:{job_id}"))

    host.change_constants({"worker.tasks.bulk.plan.CHUNK_BYTES": 1500})
    redis, jobs = host.start_redis(), host.jobs()
    first, second = host.start_worker(), host.start_worker()
    job_id = submit(jobs, numbered(1000))
    wait_for(lambda: leases() == 2 and chunks_done())
    kill(first)
    with ChatClient(host.url, 500) as queue:
        assert queue.submit(["I love you."], None).result(60)[0].text == "我爱你。"

    before = chunks_done()
    kill(redis)
    host.start_redis()
    assert before <= chunks_done() < jobs.get("1", job_id).plan.chunks
    wait_for(lambda: jobs.get("1", job_id).has_ended, 240)  # bulk yields to other tests
    job = jobs.get("1", job_id)
    assert_complete(jobs.output(job), 1000)
    assert job.segments_done == 1000
    second.terminate()
    assert second.wait(30) == 0
    assert "guild" not in host.log
