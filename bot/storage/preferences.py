"""What the bot stores about servers and users. Every call blocks.

docs/architecture.md lists the keys.
"""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from redis import Redis

from model.errors import FanyiError
from model.language import Target
from model.text.glossary import Term, fold
from worker.queues.connection import plain_errors

VERSION = 1
MAX_TERMS = 5000
DAYS_AFTER_LEAVING = 30
REPLY_DAYS = 30
NO_ROOM = "Fanyi's storage is full; ask its operator to make room."
NEWER = "These settings were saved by a later release of Fanyi; ask its operator to upgrade."

# All of the terms or none. ARGV: the limit, the version, a revision, then keys and values.
ADD_TERMS = """
local size = redis.call('HLEN', KEYS[2])
for at = 4, #ARGV, 2 do size = size + 1 - redis.call('HEXISTS', KEYS[2], ARGV[at]) end
if size > tonumber(ARGV[1]) then return -1 end
redis.call('HSET', KEYS[1], 'version', ARGV[2], 'revision', ARGV[3])
for at = 4, #ARGV, 2 do redis.call('HSET', KEYS[2], ARGV[at], ARGV[at + 1]) end
return size
"""


def server_key(server: int) -> str:
    return f"fanyi:server:{server}"


def glossary_key(server: int) -> str:
    return f"fanyi:glossary:{server}"


def user_key(user: int) -> str:
    return f"fanyi:user:{user}"


def replies_key(message: int) -> str:
    return f"fanyi:answers:{message}"


@dataclass(frozen=True)
class Preferences:
    """A server's or a user's. None is no choice."""

    script: Target | None = None
    private: bool | None = None
    allowed: frozenset[int] = frozenset()  # with none, every channel is
    automatic: frozenset[int] = frozenset()
    revision: str = ""  # of the glossary

    @classmethod
    def parse(cls, stored: dict[bytes, bytes]) -> "Preferences":
        fields = {name.decode(): value.decode() for name, value in stored.items()}
        if fields.get("version", str(VERSION)) != str(VERSION):
            raise FanyiError(NEWER)
        allowed, automatic = (
            frozenset(int(name.removeprefix(kind)) for name in fields if name.startswith(kind))
            for kind in ("allowed:", "automatic:")
        )
        return cls(
            Target(fields["script"]) if "script" in fields else None,
            fields["private"] == "yes" if "private" in fields else None,
            allowed,
            automatic,
            fields.get("revision", ""),
        )


class Records:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.glossary = lru_cache(maxsize=64)(self.read_glossary)

    @plain_errors(NO_ROOM)
    def choices(self, server: int | None, user: int) -> tuple[Preferences, Preferences]:
        with self.redis.pipeline(transaction=False) as pipeline:
            pipeline.hgetall(server_key(server or 0))
            pipeline.hgetall(user_key(user))
            of_server, of_user = map(Preferences.parse, pipeline.execute())
        return of_server, of_user

    @plain_errors(NO_ROOM)
    def change(self, key: str, changes: dict[str, str | None]) -> None:
        """None removes a field."""
        with self.redis.pipeline() as transaction:
            for name, value in changes.items():
                if value is None:
                    transaction.hdel(key, name)
                else:
                    transaction.hset(key, mapping={"version": VERSION, name: value})
            transaction.execute()

    @plain_errors(NO_ROOM)
    def read_glossary(self, server: int, revision: str) -> tuple[Term, ...]:
        """`glossary` is the same, remembered for as long as the revision holds."""
        stored = cast(dict[bytes, bytes], self.redis.hgetall(glossary_key(server)))
        return tuple(Term(*json.loads(stored[key])) for key in sorted(stored))

    @plain_errors(NO_ROOM)
    def add_terms(self, server: int, terms: Iterable[Term]) -> int:
        """A term that is there already gets the new translation. Returns the glossary's size."""
        fields = {fold(term.source): json.dumps(term) for term in terms}
        keys, revision = (server_key(server), glossary_key(server)), secrets.token_hex(8)
        flat = [part for field in fields.items() for part in field]
        size = cast(int, self.redis.eval(ADD_TERMS, 2, *keys, MAX_TERMS, VERSION, revision, *flat))
        if size < 0:
            raise FanyiError(f"A server's glossary may have {MAX_TERMS:,} terms; none was added.")
        return size

    @plain_errors(NO_ROOM)
    def remove_term(self, server: int, source: str) -> bool:
        with self.redis.pipeline() as transaction:
            transaction.hdel(glossary_key(server), fold(source))
            fields = {"version": str(VERSION), "revision": secrets.token_hex(8)}
            for name, value in fields.items():
                transaction.hset(server_key(server), name, value)
            return bool(transaction.execute()[0])

    @plain_errors(NO_ROOM)
    def forget_user(self, user: int) -> None:
        self.redis.delete(user_key(user))

    @plain_errors(NO_ROOM)
    def keep_only(self, servers: set[int]) -> None:
        """Starts the countdown for every other server's data, and stops it for these."""
        for key in self.redis.scan_iter("fanyi:server:*", count=1000):
            server = int(key.rpartition(b":")[2])
            for name in (key, glossary_key(server)):
                if server in servers:
                    self.redis.persist(name)
                elif self.redis.ttl(name) == -1:
                    self.redis.expire(name, DAYS_AFTER_LEAVING * 86400)
                    self.glossary.cache_clear()

    @plain_errors(NO_ROOM)
    def replies_to(self, message: int) -> dict[str, int]:
        """The ids of our replies to a message, by what asked for each."""
        stored = cast(dict[bytes, bytes], self.redis.hgetall(replies_key(message)))
        return {cause.decode(): int(reply) for cause, reply in stored.items()}

    @plain_errors(NO_ROOM)
    def remember_replies(self, message: int, replies: dict[str, int]) -> None:
        with self.redis.pipeline() as transaction:
            transaction.delete(replies_key(message))
            for cause, reply in replies.items():
                transaction.hset(replies_key(message), cause, reply)
            transaction.expire(replies_key(message), REPLY_DAYS * 86400)
            transaction.execute()
