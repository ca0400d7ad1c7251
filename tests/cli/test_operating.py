"""Status, backups, and the machines and damage that Fanyi must name."""

import json
import re
import shutil
import subprocess
from contextlib import closing

import pytest

from benchmarks.cluster import FANYI, REDIS, wait_for
from model.errors import FanyiError
from model.networks import runtime
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from tests.support.jobs import assert_complete, numbered, submit, work
from tests.support.paths import FIXTURES
from tests.support.services import SERVICES, Host
from worker.queues.glossaries import GlossaryStore
from worker.queues.memories import MemoryStore


def test_status_and_version(stack):
    facts = json.loads(stack.run("status", "--json", REDIS_URL=stack.url).stdout)
    assert (facts["workers"], facts["bots"], facts["model_into_zh"]) == (1, 0, "bundled")
    assert stack.run("--version").stdout.startswith("Fanyi 0.")


def test_a_backup_restores_on_another_host_with_a_job_under_way(
    idle_host, tmp_path_factory, translate_all
):
    old, file = idle_host, idle_host.folder / "backup.zip"
    shutil.copytree(FIXTURES / "home-v1", old.folder / "home")
    GlossaryStore(old.redis).add_terms(1, terms := (Term("mob", "怪", True),))
    MemoryStore(old.redis).add(1, [entry := MemoryEntry("Hi", "哈喽")])
    job_id = submit(old.jobs(), numbered(300))
    work(old.jobs(), translate_all, pieces=1)
    assert old.run("backup", file, REDIS_URL=old.url).returncode == 0
    assert file.stat().st_mode & 0o077 == 0
    assert "--force" in old.run("restore", file, REDIS_URL=old.url).stderr

    with closing(Host(tmp_path_factory.mktemp("new"))) as new:
        new.start_redis()
        cut = new.run("restore", "-", stdin=file.read_bytes()[:-99], REDIS_URL=new.url)
        assert ("not a whole backup" in cut.stderr, new.redis.keys()) == (True, [])
        assert new.run("restore", "-", stdin=file.read_bytes(), REDIS_URL=new.url).returncode == 0
        assert GlossaryStore(new.redis).read(1, "") == terms
        assert MemoryStore(new.redis).entries_for(1, ["hi!"]) == (entry,)
        assert new.run("models", "list").stdout == old.run("models", "list").stdout
        jobs = new.jobs()
        # As if 45 s had passed.
        new.redis.zadd(f"fanyi:job:{job_id}:todo", {"1": 1, "2": 1}, xx=True)
        jobs.ledger.sweep()
        work(jobs, translate_all)
        assert_complete(jobs.output(jobs.find(job_id)), 300)
        assert 0 < new.redis.ttl(f"fanyi:job:{job_id}") <= 7 * 86400


def test_up_stops_at_a_damaged_append_only_file_and_names_a_repair_that_works(host):
    data = host.folder / "home" / "redis"
    data.mkdir(parents=True)
    redis = host.start_redis([*REDIS, "--dir", str(data)])
    host.redis.set("a", "b")
    redis.terminate()
    redis.wait()
    with next(data.rglob("*.incr.aof")).open("ab") as log:
        log.write(b"*1\r\nrubbish\r\n")
    done = host.run("up")
    assert done.returncode == 78
    repair = re.search("`(redis-check-aof .*?)`", done.stderr)[1]
    subprocess.run(repair.split(), input=b"y\n", check=True, capture_output=True)
    host.start_redis([*REDIS, "--dir", str(data)])
    assert host.redis.get("a") == b"b"


def test_with_no_token_composes_bot_says_how_to_get_one_and_waits(idle_host):
    bot = idle_host.start(FANYI, *SERVICES["bot"]["command"][1:], REDIS_URL=idle_host.url)
    wait_for(lambda: "discord.com/developers" in idle_host.log)
    assert bot.poll() is None
    bot.terminate()
    assert bot.wait(30) == 0


@pytest.mark.parametrize(
    ("owner", "name", "value", "message"),
    [
        (runtime, "__cpu_features__", {"AVX2": False}, "AVX2"),
        (runtime.platform, "system", lambda: "Darwin", "Linux"),
    ],
)
def test_a_machine_that_paddle_can_not_use_gets_a_sentence(
    monkeypatch, owner, name, value, message
):
    monkeypatch.setattr(owner, name, value)
    with pytest.raises(FanyiError, match=message):
        runtime.start_paddle(1)
