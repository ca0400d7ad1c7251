"""Who is alive. Every time here is Redis's own, so hosts need not agree on the clock."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, cast

from redis import Redis, RedisError

from worker.background import BackgroundThread

Role = Literal["worker", "trainer", "bot"]

BEAT_SECONDS = 1
SILENCE_SECONDS = 6  # after this long without a beat, a process counts as dead

# The DEL comes first so that Redis lets the script go on when it is at its memory limit.
BEAT = """
redis.call('DEL', KEYS[1] .. ':' .. ARGV[1])
local now = tonumber(redis.call('TIME')[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('SET', KEYS[1] .. ':' .. ARGV[1], ARGV[3], 'EX', ARGV[2])
"""
ALIVE = "return redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. redis.call('TIME')[1], '+inf')"


def alive(redis: Redis, role: Role) -> list[str]:
    """The host:pid of each living process in that role."""
    return [
        name.decode() for name in cast(list[bytes], redis.eval(ALIVE, 1, f"fanyi:alive:{role}"))
    ]


def serving_models(redis: Redis) -> list[str]:
    """The name of each living worker's model."""
    keys = [f"fanyi:alive:worker:{name}" for name in alive(redis, "worker")]
    return [
        (name or b"?").decode()
        for name in cast(list[bytes | None], redis.mget(keys) if keys else [])
    ]


def alive_on_this_host(redis: Redis, role: Role) -> bool:
    return any(name.startswith(f"{socket.gethostname()}:") for name in alive(redis, role))


class Heartbeat(BackgroundThread):
    """While entered, says each second that this process is alive, if it is `healthy`."""

    def __init__(
        self, redis: Redis, role: Role, healthy: Callable[[], bool], about: Callable[[], str] = str
    ) -> None:
        super().__init__("heartbeat")
        self.redis, self.healthy, self.about = redis, healthy, about
        self.key, self.name = f"fanyi:alive:{role}", f"{socket.gethostname()}:{os.getpid()}"

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        with suppress(RedisError):
            self.redis.zrem(self.key, self.name)

    def beat(self) -> None:
        with suppress(RedisError):
            if self.healthy():
                self.redis.eval(BEAT, 1, self.key, self.name, SILENCE_SECONDS, self.about())

    def run(self) -> None:
        while not self.stopped.wait(BEAT_SECONDS):
            self.beat()
