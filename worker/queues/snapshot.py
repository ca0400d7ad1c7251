"""All that people have stored in Redis, as JSON lines that any Redis can take again."""

import json
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from redis import Redis

KEPT = ("server:", "glossary:", "memory:", "suggestions:", "user:", "answers:", "job:", "jobs:")
WRITES = {"string": "SET", "hash": "HSET", "set": "SADD", "zset": "ZADD"}


def stored_keys(redis: Redis) -> list[bytes]:
    starts = tuple(f"fanyi:{start}".encode() for start in KEPT)
    return sorted({key for key in redis.scan_iter("fanyi:*", count=1000) if key.startswith(starts)})


def take_snapshot(redis: Redis) -> Iterator[str]:
    """Of one moment, so that a job under way is whole."""
    keys = stored_keys(redis)
    with redis.pipeline(transaction=False) as pipeline:
        for key in keys:
            pipeline.type(key)
        kinds = {
            key: kind
            for key, kind in zip(keys, pipeline.execute(), strict=True)
            if kind.decode() in WRITES
        }
    with redis.pipeline() as transaction:
        for key, kind in kinds.items():
            if kind == b"zset":
                transaction.zrange(key, 0, -1, withscores=True)
            else:
                {
                    b"string": transaction.get,
                    b"hash": transaction.hgetall,
                    b"set": transaction.smembers,
                }[kind](key)
            transaction.pttl(key)
        answers, now = iter(transaction.execute()), int(time.time() * 1000)
    for (key, kind), value, milliseconds in zip(kinds.items(), answers, answers, strict=True):
        if value:
            parts = [b64encode(part).decode() for part in arguments(kind, value)]
            expiry = now + milliseconds if milliseconds > 0 else None
            yield json.dumps([key.decode(), kind.decode(), expiry, parts])


def arguments(kind: bytes, value: Any) -> list[bytes]:
    """For the command that writes it again."""
    if kind == b"hash":
        return [part for item in value.items() for part in item]
    if kind == b"zset":
        return [part for member, score in value for part in (repr(score).encode(), member)]
    return list(value) if kind == b"set" else [value]


def restore_snapshot(redis: Redis, lines: Iterable[bytes]) -> None:
    """In place of all that is there. A line that can't be read changes nothing."""
    with redis.pipeline() as transaction:
        for key in stored_keys(redis):
            transaction.delete(key)
        for name, kind, expiry, parts in map(json.loads, lines):
            transaction.execute_command(WRITES[kind], name, *map(b64decode, parts))  # type: ignore[no-untyped-call]
            if expiry:
                transaction.pexpireat(name, expiry)
        transaction.execute()
