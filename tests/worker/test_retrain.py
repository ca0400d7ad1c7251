"""Retraining through a real Redis, trainer and worker."""

import json
import resource
import subprocess
from pathlib import Path

from benchmarks.cluster import FANYI, kill, wait_for
from model.networks.checkpoint import BUNDLED
from model.store.manifest import Architecture, read_manifest
from model.training.request import BUSY, new_request
from tests.support.corpora import NEW_WORD, SAMPLE, jargon
from tests.support.discord_server import open_server, replies
from tests.support.jobs import submit
from tests.support.paths import FIXTURES
from worker.queues.chat.client import ChatClient
from worker.queues.heartbeats import serving_models
from worker.queues.retrain import LOCK_KEY, NO_TRAINER, RetrainClient, RetrainState


def test_retrain_survives_a_kill_is_promoted_and_rolls_back(idle_host):
    host, retrains, jobs = idle_host, RetrainClient(idle_host.url), idle_host.jobs()
    (host.folder / "pairs.tsv").write_text(jargon() + "no tab\n")
    host.start_worker()
    trainer = host.start_service("trainer")

    def in_a_file():
        job_id = submit(jobs, SAMPLE.encode())
        wait_for(lambda: jobs.find(job_id).has_ended)
        return jobs.output(jobs.find(job_id)).decode()

    with ChatClient(host.url, 500) as queue:

        def answer():
            return queue.submit([SAMPLE], None).result(60)[0].text

        before = answer()
        assert NEW_WORD not in before + in_a_file()
        command = host.start(FANYI, "train", "pairs.tsv", "--epochs", "1", REDIS_URL=host.url)
        wait_for(lambda: list(host.folder.glob("home/training/*/checkpoint")))
        assert host.run("train", "pairs.tsv", REDIS_URL=host.url).stderr.endswith(f"{BUSY}\n")
        kill(trainer)
        host.redis.delete(LOCK_KEY)  # it would run out by itself
        host.start_service("trainer")
        # No request is dropped meanwhile.
        wait_for(lambda: answer() and command.poll() is not None, 400, pause=0.5)

        report = str(retrains.latest().status)
        assert (command.returncode, "Promoted" in report) == (0, True), host.log
        assert (report.count("Reference:"), "1 (876)" in report) == (10, True)
        assert retrains.latest().curve.startswith(b"\x89PNG")
        assert not host.redis.hexists("fanyi:training", "corpus")
        assert NEW_WORD in answer()
        assert NEW_WORD in in_a_file()
        _, new = map(json.loads, host.run("models", "list", "--json").stdout.splitlines())
        assert new["chosen"]
        stored = read_manifest(host.folder / "home" / "models" / new["name"])
        assert stored.doubt_below == read_manifest(BUNDLED).doubt_below != {}
        assert serving_models(host.redis) == [dict.fromkeys(["zh", "en"], new["name"])]
        assert new["name"] in host.run("models", "list").stdout

        assert host.run("models", "rollback").stdout == "bundled serves now.\n"
        assert answer() == before


async def test_only_the_owner_trains_from_discord_and_sees_the_report(idle_host):
    host, retrains = idle_host, RetrainClient(idle_host.url)
    (host.folder / "home").mkdir()
    (host.folder / "home" / "cmn.txt").write_text("Hi.\t嗨。\nRun.\t跑。\n")
    with ChatClient(host.url, 500) as queue:
        async with open_server(queue, host.jobs()) as server:

            async def ask(command, **options):
                return replies(await server.user.slash(f"model {command}", **options))[0]

            for command in ("retrain", "status", "cancel"):
                assert "Only the bot's owner" in (await ask(command)).content
            server.env.bot.owner_id = server.user.id
            assert (await ask("retrain")).content.replace("\\", "") == NO_TRAINER
            host.start_service("trainer")

            await ask("retrain", arch="char-lstm", epochs=1000)
            wait_for(lambda: "epoch" in str(retrains.latest().status))
            assert "/1000" in (await ask("status")).content
            await ask("cancel")
            wait_for(lambda: not (host.folder / "home" / "training").exists())

            await ask("retrain", arch="attention-lstm", epochs=2)
            wait_for(lambda: retrains.latest().state is not RetrainState.RUNNING, 300)
            status = await ask("status")
            assert "Kept, but not used" in status.content
            assert [file.filename for file in status.attachments] == ["loss.png", "report.txt"]
            assert len(server.env.errors) == 4
    assert [line[0] for line in host.run("models").stdout.splitlines()] == ["*", " "]


def test_a_disk_that_fills_during_a_checkpoint_is_one_sentence_and_harms_nothing(host):
    (host.folder / "pairs.tsv").write_text(jargon())
    done = subprocess.run(
        [FANYI, "train", "pairs.tsv", "--arch", "char-lstm", "--epochs", "500"],
        cwd=host.folder,
        env=host.environment,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)),
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith("training can't be written: File too large.")
    assert not list(host.folder.rglob("*checkpoint*"))
    assert host.run("models").stdout == "* bundled\n"


def test_a_run_that_keeps_killing_the_trainer_is_given_up(idle_host):
    retrains = RetrainClient(idle_host.url)
    trainer = idle_host.start_service("trainer")
    kill(trainer)
    retrains.submit(new_request(Architecture.CHAR_LSTM), jargon().encode())
    retrains.count_starts(8)
    idle_host.start_service("trainer")
    wait_for(lambda: retrains.latest().state is RetrainState.FAILED)
    assert "killed 8 times" in idle_host.run("train", "--status", REDIS_URL=idle_host.url).stderr


def submit_stalling(host):
    retrains = RetrainClient(host.url)
    request = new_request(Architecture.CHAR_LSTM, corpus_name="stall.tsv")
    retrains.submit(request, jargon().encode())
    return retrains, request


def test_of_two_trainers_one_trains_and_the_other_takes_over_when_it_stops(idle_host):
    host = idle_host
    host.allow_faults()
    trainers = [host.start_service("trainer") for _ in range(2)]
    retrains, request = submit_stalling(host)
    (child,) = wait_for(host.stalled_pids)
    for _ in range(4):
        retrains.send(request)
    wait_for(lambda: host.redis.llen("fanyi:retrain") == 0)
    assert (host.stalled_pids(), host.redis.hget("fanyi:training", "starts")) == ([child], b"1")

    parent = int(Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[1])
    (busy,) = [trainer for trainer in trainers if trainer.pid == parent]
    busy.terminate()
    assert busy.wait(30) == 0
    wait_for(lambda: len(host.stalled_pids()) == 2)
    assert host.redis.hget("fanyi:training", "starts") == b"1"  # to be stopped is no crash

    retrains.cancel()
    wait_for(lambda: not (host.folder / "home" / "training").exists())
    wait_for(lambda: not host.redis.exists(LOCK_KEY))


def test_a_retrain_that_hangs_is_killed_and_started_again(idle_host):
    host = idle_host
    host.allow_faults()
    host.change_constants(
        {"worker.tasks.retrain.task.HUNG_AFTER_SECONDS": 2, "worker.queues.retrain.LOCK_SECONDS": 2}
    )
    trainer = host.start_service("trainer")
    submit_stalling(host)
    wait_for(lambda: len(set(host.stalled_pids())) >= 2)
    assert trainer.poll() is None


def test_a_retrain_that_version_1_left_running_is_resumed(idle_host):
    stored = json.loads((FIXTURES / "retrain-v1.json").read_text())
    idle_host.redis.hset("fanyi:training", mapping=stored)
    retrains = RetrainClient(idle_host.url)
    assert str(retrains.latest().status) == "epoch 1/1, 50%"
    idle_host.start_service("trainer")
    wait_for(lambda: not retrains.running(), 300)
    assert retrains.latest().state is RetrainState.DONE
    assert str(retrains.latest().status).startswith(f"Model {stored['name']}\nKept, but not used")
