"""Who is alive. Every time here is Redis's own, so hosts need not agree on the clock."""

import json
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, cast

from redis import Redis, RedisError

from worker.background import Periodic

Role = Literal["worker", "bulk", "trainer", "bot"]

BEAT_SECONDS = 1
SILENCE_SECONDS = 6  # after this long without a beat, a process counts as dead
START_ID = secrets.token_hex(4)  # a restarted container has the same host name and pids

# The DEL comes first so that Redis lets the script go on when it is at its memory limit.
# `fanyi:alive:since` says since when beats have been arriving with no gap.
BEAT = """
redis.call('DEL', KEYS[1] .. ':' .. ARGV[1])
local now = tonumber(redis.call('TIME')[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('SET', KEYS[1] .. ':' .. ARGV[1], ARGV[3], 'EX', ARGV[2])
redis.call('SET', 'fanyi:alive:since', now, 'NX')
redis.call('EXPIRE', 'fanyi:alive:since', ARGV[2] / 2)
"""
ALIVE = "return redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. redis.call('TIME')[1], '+inf')"
# For other scripts to start with. Just after an outage nobody has a beat, yet nobody has died.
HAS_DIED = f"""
local function has_died(role, name)
  local since = redis.call('GET', 'fanyi:alive:since')
  return since and redis.call('TIME')[1] - since >= {SILENCE_SECONDS}
    and redis.call('EXISTS', 'fanyi:alive:' .. role .. ':' .. name) == 0
end
"""


def process_name(pid: int | None = None) -> str:
    """Of this process, or of one that it has forked."""
    return f"{socket.gethostname()}:{START_ID}:{pid or os.getpid()}"


def beat(redis: Redis, role: Role, name: str, about: str = "") -> None:
    redis.eval(BEAT, 1, f"fanyi:alive:{role}", name, SILENCE_SECONDS, about)


def alive(redis: Redis, role: Role) -> list[str]:
    """The name of each living process in that role."""
    return [
        name.decode() for name in cast(list[bytes], redis.eval(ALIVE, 1, f"fanyi:alive:{role}"))
    ]


def serving_models(redis: Redis) -> list[dict[str, str]]:
    """For each living worker, the name of its model for each language."""
    keys = [f"fanyi:alive:worker:{name}" for name in alive(redis, "worker")]
    abouts = cast(list[bytes | None], redis.mget(keys) if keys else [])
    return [json.loads(about) for about in abouts if about]


def alive_on_this_host(redis: Redis, role: Role) -> bool:
    return any(name.startswith(f"{socket.gethostname()}:") for name in alive(redis, role))


class Heartbeat(Periodic):
    """While entered, says each second that this process is alive, if it is `healthy`."""

    def __init__(
        self, redis: Redis, role: Role, healthy: Callable[[], bool], about: Callable[[], str] = str
    ) -> None:
        super().__init__("heartbeat", BEAT_SECONDS, self.beat)
        self.redis, self.healthy, self.about = redis, healthy, about
        self.role: Role = role

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        with suppress(RedisError):
            self.redis.zrem(f"fanyi:alive:{self.role}", process_name())

    def beat(self) -> None:
        with suppress(RedisError):
            if self.healthy():
                beat(self.redis, self.role, process_name(), self.about())
