"""The servers' translation memories in Redis. Every call blocks.

A memory is a hash of entries by id, and an index that leads from a sentence to their ids. So a
lookup costs the same for any size, and a change holds at once, with nothing to reload.
"""

import hashlib
import json
import secrets
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, cast

from redis import Redis

from model.errors import FanyiError
from model.text.memory.entries import MAX_ENTRIES, MemoryEntry
from model.text.memory.memory import ALIKE_ENTRIES, Lookup, lookups_in, lookups_of
from worker.queues.connection import plain_errors
from worker.queues.servers import NEWER, NO_ROOM, VERSION, memory_keys, server_key

MEMORY_VERSION = 1
MAX_SERVER_MEBIBYTES = 32
STEP = 500  # entries or lookups in one script, so that Redis is never held for long

# KEYS: the entries, the index, the facts about them. ARGV: the version, and the changes as JSON.
# A change is an id, its entry (or false, to remove it), and its rows of the index.
CHANGE = """
for _, change in ipairs(cjson.decode(ARGV[2])) do
  local id, entry, rows = change[1], change[2], change[3]
  local old = redis.call('HGET', KEYS[1], id)
  if old then
    redis.call('ZREM', KEYS[2], unpack(cjson.decode(old)[4]))
    redis.call('HDEL', KEYS[1], id)
    redis.call('HINCRBY', KEYS[3], 'bytes', -#old)
  end
  if entry then
    redis.call('HSET', KEYS[1], id, entry)
    redis.call('HINCRBY', KEYS[3], 'bytes', #entry)
    for _, row in ipairs(rows) do redis.call('ZADD', KEYS[2], 0, row) end
  end
end
redis.call('HSET', KEYS[3], 'version', ARGV[1])
"""
# ARGV: how many rows to take for each start of a row, and those starts.
FIND = """
local found = { redis.call('HGET', KEYS[3], 'version') or '1' }
for at = 2, #ARGV do
  local first, last = '[' .. ARGV[at], '(' .. ARGV[at] .. '~'
  for _, row in ipairs(redis.call('ZRANGEBYLEX', KEYS[2], first, last, 'LIMIT', 0, ARGV[1])) do
    table.insert(found, redis.call('HGET', KEYS[1], row:match(':(.*)')))
  end
end
return found
"""


def digest(*parts: str) -> str:
    content = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def row_start(lookup: Lookup) -> tuple[str, str]:
    key, values = lookup
    return digest(key), digest(*values)[:8]


def entry_id(source: str) -> str:
    """The same for a sentence however it is typed, so that a new fix replaces the old."""
    key, values = lookups_of(source)[0]
    return digest(key, *values)


def in_steps(items: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, STEP)), [])


def parse(stored: Iterable[bytes]) -> list[MemoryEntry]:
    """Oldest first."""
    entries = sorted(map(json.loads, stored), key=lambda entry: int(entry[2]))
    return [MemoryEntry(source, target) for source, target, *_ in entries]


class MemoryStore:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.change, self.find = redis.register_script(CHANGE), redis.register_script(FIND)

    def check_version(self, stored: bytes | None) -> None:
        if int(stored or MEMORY_VERSION) > MEMORY_VERSION:
            raise FanyiError(NEWER)

    @plain_errors(NO_ROOM)
    def entries_for(self, server: int, messages: Iterable[str]) -> tuple[MemoryEntry, ...]:
        """The few that these messages may use."""
        starts = {row_start(lookup) for message in messages for lookup in lookups_in(message)}
        found = set()
        for step in in_steps({start for key, values in starts for start in (key, key + values)}):
            version, *stored = self.find(memory_keys(server), [ALIKE_ENTRIES, *step])
            self.check_version(version)
            found |= set(filter(None, stored))
        return tuple(parse(found))

    @plain_errors(NO_ROOM)
    def size(self, server: int) -> int:
        return self.redis.hlen(memory_keys(server)[0])

    @plain_errors(NO_ROOM)
    def read(self, server: int) -> list[MemoryEntry]:
        entries, _, facts = memory_keys(server)
        self.check_version(cast(bytes | None, self.redis.hget(facts, "version")))
        return parse(dict(self.redis.hscan_iter(entries, count=2000)).values())

    @plain_errors(NO_ROOM)
    def add(self, server: int, entries: Iterable[MemoryEntry]) -> int:
        """If they don't all fit, none is added. Returns the memory's size."""
        changes, now = {}, time.time_ns()
        for number, entry in enumerate(entries):
            own, sides = entry_id(entry.source), entry if entry.is_reversible else entry[:1]
            # The number sorts an entry made in this direction before those turned around.
            rows = [
                f"{''.join(row_start(lookup))}{n}:{own}"
                for n, side in enumerate(sides)
                for lookup in lookups_of(side)
            ]
            changes[own] = (
                own,
                json.dumps([*entry, str(now + number), rows], ensure_ascii=False),
                rows,
            )
        self.check_room(server, {own: len(entry.encode()) for own, entry, _ in changes.values()})
        self.apply(server, changes.values())
        return self.size(server)

    def check_room(self, server: int, sizes: dict[str, int]) -> None:
        entries, _, facts = memory_keys(server)
        version, used = cast(list[bytes | None], self.redis.hmget(facts, ["version", "bytes"]))
        self.check_version(version)
        found = (
            cast(list[bytes | None], self.redis.hmget(entries, step)) for step in in_steps(sizes)
        )
        replaced = [len(old) for step in found for old in step if old]
        count = self.size(server) + len(sizes) - len(replaced)
        size = int(used or 0) + sum(sizes.values()) - sum(replaced)
        if count > MAX_ENTRIES or size > MAX_SERVER_MEBIBYTES * 2**20:
            raise FanyiError(
                "A server's memory may have {limit:,} entries and {size} MiB; none was added.",
                limit=MAX_ENTRIES,
                size=MAX_SERVER_MEBIBYTES,
            )

    @plain_errors(NO_ROOM)
    def remove(self, server: int, chosen: str) -> bool:
        """Takes an entry's id, or its source."""
        for own in (chosen, entry_id(chosen)):
            if self.redis.hexists(memory_keys(server)[0], own):
                self.apply(server, [(own, False, [])])
                return True
        return False

    def apply(self, server: int, changes: Iterable[tuple[str, str | bool, list[str]]]) -> None:
        for step in in_steps(changes):
            with self.redis.pipeline() as transaction:
                self.change(memory_keys(server), [MEMORY_VERSION, json.dumps(step)], transaction)
                fields = {"version": VERSION, "memory": secrets.token_hex(8)}
                transaction.hset(server_key(server), mapping=fields)  # type: ignore[arg-type]
                transaction.execute()
