"""The whole upgrade, against a loopback server that has small models of Mozilla's kind."""

import shutil

import pytest

from benchmarks.cluster import kill, wait_for
from model.store.manifest import Architecture, read_manifest
from model.store.store import ModelStore
from model.training import upgrade_record
from model.training.request import new_request
from model.training.shipped import CHAT_DEV, PROSE_DEV
from tests.support.discord_server import open_server, replies
from tests.support.mirror import serving, small_firefox_models
from tests.support.paths import FIXTURES
from worker.queues.chat.client import ChatClient
from worker.queues.heartbeats import serving_models
from worker.queues.retrain import LOCK_KEY, RetrainClient, RetrainState

ENZH_MODEL = "/enzh/model.enzh.intgemm.alphas.bin.gz"


@pytest.fixture
def mirror(host):
    files, pins = small_firefox_models()
    with serving(files) as server:
        host.environment["FANYI_MODELS_URL"] = server.url
        host.constants = {"model.store.firefox.downloading.FILES": pins}
        for name, path in (("CHAT_DEV", CHAT_DEV), ("PROSE_DEV", PROSE_DEV)):  # quicker to score
            (host.folder / name).write_text("".join(path.read_text().splitlines(True)[:30]))
            host.constants[f"model.training.shipped.{name}"] = str(host.folder / name)
        host.change_constants(host.constants)
        yield server


@pytest.fixture
def store(host):
    return ModelStore(host.folder / "home")


def serving_names(store):
    return {into: folder.name for into, folder in store.locate(None).items()}


def test_a_better_model_is_promoted_adapted_and_resumed_after_kills(idle_host, mirror, store):
    host, retrains = idle_host, RetrainClient(idle_host.url)
    shutil.copytree(FIXTURES / "home-v1", store.home)  # a random model serves into Chinese
    host.change_constants(host.constants | {"model.training.adaptation.TARGET_TOKENS": 60_000})
    host.start_worker()
    trainer, mirror.cut_at = host.start_service("trainer"), 300_000

    def kill_and_restart():
        kill(trainer)
        host.redis.delete(LOCK_KEY)  # it would run out by itself
        return host.start_service("trainer")

    command = host.fanyi("models", "upgrade")
    wait_for(lambda: (latest := retrains.latest()) and " 292/" in str(latest.status))
    mirror.cut_at = 0
    trainer = kill_and_restart()
    wait_for(lambda: (store.home / "upgrade" / "zh" / "checkpoint").exists(), 400)
    assert (ENZH_MODEL, 300_000) in mirror.asked
    assert serving_names(store) == {"zh": "firefox-en-zh", "en": "bundled"}
    requests = len(mirror.asked)
    trainer = kill_and_restart()
    assert command.wait(400) == 0, host.log
    assert len(mirror.asked) == requests

    plain, adapted, english = (
        read_manifest(store.folder(f"firefox-{name}"))
        for name in ("en-zh", "en-zh-adapted", "zh-en")
    )
    assert (plain.promoted, plain.compared_with) == (True, {"zh": "small"})
    assert (english.promoted, english.compared_with) == (False, {"en": "bundled"})
    assert adapted.compared_with == {"zh": "firefox-en-zh"}
    assert 0 < adapted.doubt_below["zh"] < 1
    expected = {
        "zh": "firefox-en-zh-adapted" if adapted.promoted else "firefox-en-zh",
        "en": "bundled",
    }
    assert serving_names(store) == expected
    wait_for(lambda: serving_models(host.redis) == [expected])
    with ChatClient(host.url, 500) as queue:
        assert queue.submit(["I love you."], None).result(60)[0].text == "我爱你。"
    assert not (store.home / "upgrade").exists()


def test_the_trainer_upgrades_by_itself_once_and_refuses_worse_models(idle_host, mirror, store):
    host, retrains = idle_host, RetrainClient(idle_host.url)
    del host.environment["FANYI_DOWNLOAD_MODELS"]  # as by default
    host.change_constants(host.constants | {"model.training.adaptation.TARGET_TOKENS": 2000})
    host.start_service("trainer")
    wait_for(lambda: retrains.latest() and not retrains.running(), 400)
    latest = retrains.latest()
    assert latest.state is RetrainState.DONE, latest.status
    assert "firefox-en-zh: Kept, but not used" in str(latest.status)
    assert serving_names(store) == {"zh": "bundled", "en": "bundled"}
    assert "(bundled: " in host.run("models").stdout
    assert upgrade_record.read_record(store.home).is_settled


def test_a_wrong_hash_and_a_cut_download_store_nothing(host, mirror, store):
    files = mirror.files
    files["/enzh/trgvocab.enzh.spm.gz"] = files["/enzh/srcvocab.enzh.spm.gz"]
    files["/zhen/model.zhen.intgemm.alphas.bin.gz"] = b"<html>Sign in to this network</html>"
    mirror.cut_at = 300_000
    mirror.hang_up.set()
    done = host.run("models", "upgrade")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"{ENZH_MODEL} can't be downloaded (the connection was cut)" in done.stderr

    mirror.cut_at = 0
    done = host.run("models", "upgrade")
    assert (done.returncode, done.stderr.count("is not the file that Fanyi expects")) == (1, 2)
    assert "trgvocab" in done.stderr
    assert store.names() == ["bundled"]


def test_with_no_network_it_logs_one_line_and_tries_again_a_day_later(idle_host, store):
    host, retrains = idle_host, RetrainClient(idle_host.url)
    del host.environment["FANYI_DOWNLOAD_MODELS"]  # nothing listens at FANYI_MODELS_URL
    host.start_service("trainer")
    wait_for(lambda: retrains.latest() and not retrains.running())
    first = retrains.latest()
    (line,) = [
        line for line in host.log.splitlines() if " trainer " in line and "Ready" not in line
    ]
    assert ("tried again in a day" in line, first.state) == (True, RetrainState.FAILED)
    assert not upgrade_record.is_due(store)

    day_earlier = upgrade_record.read_record(store.home).not_before - 86_400
    upgrade_record.write_record(store.home, upgrade_record.UpgradeRecord(not_before=day_earlier))
    wait_for(lambda: retrains.latest().request != first.request)


def test_nothing_is_downloaded_when_it_is_turned_off_or_a_model_was_chosen(
    idle_host, mirror, store
):
    host = idle_host
    host.start_service("trainer")
    assert upgrade_record.is_due(store)
    del host.environment["FANYI_DOWNLOAD_MODELS"]
    assert host.run("translate", "I love you.").stdout == "我爱你。\n"
    store.use("bundled")
    host.start_service("trainer")
    sweeps = host.redis.info("commandstats")["cmdstat_hmget"]["calls"]
    wait_for(lambda: host.redis.info("commandstats")["cmdstat_hmget"]["calls"] > sweeps + 6)
    assert (RetrainClient(host.url).latest(), mirror.asked) == (None, [])


def test_an_operators_retrain_goes_before_an_automatic_upgrade(idle_host, mirror, store):
    host, retrains = idle_host, RetrainClient(idle_host.url)
    del host.environment["FANYI_DOWNLOAD_MODELS"]
    mirror.cut_at = 300_000
    host.start_service("trainer")
    wait_for(lambda: mirror.asked)
    request = new_request(Architecture.CHAR_LSTM, 1)
    retrains.submit(request, "Hi.\t嗨。\nRun.\t跑。\n".encode())
    wait_for(lambda: not retrains.running(), 300)
    assert (retrains.latest().request, retrains.latest().state) == (request, RetrainState.DONE)
    assert list(store.home.glob("upgrade/zh/download/partial-*"))
    assert not upgrade_record.read_record(store.home).is_settled


async def test_the_owner_starts_and_cancels_it_from_discord(idle_host, mirror, store):
    host, mirror.cut_at = idle_host, 300_000
    del host.environment["FANYI_DOWNLOAD_MODELS"]
    upgrade_record.postpone(store.home)
    host.start_service("trainer")
    with ChatClient(host.url, 500) as queue:
        async with open_server(queue, host.jobs()) as server:

            async def ask(command):
                return replies(await server.user.slash(f"model {command}"))[0].content

            assert "Only the bot's owner" in await ask("upgrade")
            server.env.bot.owner_id = server.user.id
            assert "has started" in await ask("upgrade")
            wait_for(lambda: "downloading" in str(RetrainClient(host.url).latest().status))
            assert "░" in await ask("status")
            await ask("cancel")
            assert len(server.env.errors) == 1
    wait_for(lambda: not (store.home / "upgrade").exists())
    wait_for(lambda: upgrade_record.read_record(store.home).is_settled)
