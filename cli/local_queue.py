"""The Redis that `fanyi up` runs for itself, and how other commands find it."""

import shutil
import socket
from contextlib import suppress
from pathlib import Path

from worker.settings import Settings, SetupError

SOCKET_LINK = "redis.sock"  # in FANYI_HOME, whose own path may be too long for a socket


def server_command(home: Path, socket_path: Path) -> list[str]:
    program = shutil.which("redis-server")
    if not program:
        raise SetupError(
            "redis-server is not installed: install it (apt install redis-server, or brew install "
            "redis), or set REDIS_URL."
        )
    data = home / "redis"
    data.mkdir(mode=0o700, exist_ok=True)
    options = {
        "port": 0,  # no TCP: only this user can open the socket
        "unixsocket": socket_path,
        "unixsocketperm": 600,
        "dir": data,
        "appendonly": "yes",
        "save": "",
        "slowlog-log-slower-than": -1,  # it would keep pieces of deleted text
        "loglevel": "warning",
    }
    return [
        program,
        *(part for name, value in options.items() for part in (f"--{name}", str(value))),
    ]


def how_to_repair(home: Path) -> str:
    data = home / "redis"
    log = data / "appendonlydir" / "appendonly.aof.manifest"
    return (
        f"If its append-only file is damaged, copy {data} somewhere safe, and run "
        f"`redis-check-aof --fix {log if log.exists() else data / 'appendonly.aof'}`, which drops "
        "all that follows the damage."
    )


def find_queue(settings: Settings) -> str | None:
    """REDIS_URL, else the queue of a running `fanyi up`, else None."""
    if settings.redis_url:
        return settings.redis_url
    with suppress(OSError):
        socket_path = (settings.fanyi_home / SOCKET_LINK).readlink()
        # After a crash the link may name a folder that somebody else has made since.
        if socket_path.parent.stat().st_uid == settings.fanyi_home.stat().st_uid:
            with socket.socket(socket.AF_UNIX) as probe:
                probe.connect(str(socket_path))
            return f"unix://{socket_path}"
    return None


def require_queue(settings: Settings) -> str:
    if url := find_queue(settings):
        return url
    raise SetupError("There is no queue to use: set REDIS_URL, or run `fanyi up`.")
