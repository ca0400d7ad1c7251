"""`fanyi up`, and the commands that docker-compose.yml names."""

import os
import signal
from pathlib import Path

from benchmarks.cluster import FANYI, wait_for
from tests.support.services import BOT_ID, SERVICES, TOKEN
from worker.queues.connection import connect
from worker.queues.heartbeats import alive


def start_up(host, **environment):
    up, link = host.start(FANYI, "up", **environment), host.folder / "home" / "redis.sock"
    wait_for(link.exists)
    redis = connect(f"unix://{link.readlink()}")
    wait_for(lambda: alive(redis, "worker"))
    return up, redis, link.readlink()


def worker_pids(redis):
    return {int(name.rpartition(":")[2]) for name in alive(redis, "worker")}


def test_up_without_a_token_runs_a_private_queue_and_restarts_what_dies(host):
    (host.folder / "model.py").write_text("raise SystemExit('wrong module')")
    up, redis, socket_path = start_up(host)
    wait_for(lambda: alive(redis, "trainer"))
    assert "discord.com/developers/applications" in host.log
    assert redis.config_get("port", "appendonly") == {"port": "0", "appendonly": "yes"}
    assert redis.config_get("slowlog-log*") == {"slowlog-log-slower-than": "-1"}
    for private in (socket_path, socket_path.parent, host.folder / "home" / "redis"):
        assert private.stat().st_mode & 0o077 == 0
    assert "already running" in host.run("up").stderr

    first = worker_pids(redis)
    os.kill(*first, signal.SIGKILL)
    os.kill(redis.info()["process_id"], signal.SIGKILL)
    wait_for(lambda: worker_pids(redis) - first)
    # With no model of its own to load, it can only have used the queue.
    assert host.run("translate", "I love you.", FANYI_MODEL="nowhere").stdout == "我爱你。\n"

    up.send_signal(signal.SIGINT)
    assert up.wait(60) == 0
    assert not socket_path.exists()


def test_up_with_a_token_prints_the_invite_link_and_leaves_no_orphan(host):
    (host.folder / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\n")
    up, redis, socket_path = start_up(host)
    wait_for(lambda: alive(redis, "bot"))
    assert f"https://discord.com/oauth2/authorize?client_id={BOT_ID}" in host.log
    assert TOKEN not in host.log
    up.kill()
    wait_for(lambda: not socket_path.exists())
    socket_path.parent.rmdir()


def test_up_stops_when_restarting_would_not_help(host):
    done = host.run("up", FANYI_MODEL="nowhere")
    assert done.returncode == 78
    assert "no such folder" in done.stderr


def test_the_commands_in_the_compose_file_translate(host):
    host.environment["PATH"] = f"{Path(FANYI).parent}:{os.environ['PATH']}"

    def healthy(service, *extra):
        _, *command = SERVICES[service]["healthcheck"]["test"]
        return host.start(command[0], *extra, *command[1:], REDIS_URL=host.url).wait(60) == 0

    assert not healthy("redis", "-p", str(host.port))
    host.start_redis(SERVICES["redis"]["command"])
    assert healthy("redis", "-p", str(host.port))
    assert host.redis.info("persistence")["aof_enabled"]
    assert host.redis.config_get("slowlog-log*") == {"slowlog-log-slower-than": "-1"}
    assert not healthy("worker")
    host.start_worker(SERVICES["worker"]["command"])
    assert healthy("worker")
    assert not healthy("trainer")
    host.start(*SERVICES["trainer"]["command"], REDIS_URL=host.url)
    wait_for(lambda: healthy("trainer"))
    assert not healthy("bot")

    environment = {"REDIS_URL": host.url, "DISCORD_TOKEN": TOKEN, "SIMULATED_TEXT": "I love you."}
    bot, reply = (
        host.start(*SERVICES["bot"]["command"], **environment),
        host.folder / "simulated-reply",
    )
    assert wait_for(lambda: reply.exists() and reply.read_text()) == "我爱你。"
    wait_for(lambda: healthy("bot"))
    bot.terminate()
    assert bot.wait(30) == 0
    assert "love" not in host.log


def test_compose_publishes_no_port_and_gives_the_token_to_the_bot_alone():
    assert not [name for name, service in SERVICES.items() if "ports" in service]
    assert [n for n, s in SERVICES.items() if "DISCORD_TOKEN" in s.get("environment", {})] == [
        "bot"
    ]
