"""The servers' glossaries in Redis. Every call blocks."""

import json
import secrets
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, cast

from redis import Redis

from model.errors import FanyiError
from model.text.glossary import Term, fold
from worker.queues.connection import plain_errors
from worker.queues.servers import NO_ROOM, VERSION, glossary_key, server_key

MAX_SERVER_TERMS = 5000

# All of the terms or none. ARGV: the limit, the version, a revision, then keys and values.
ADD_TERMS = """
local size = redis.call('HLEN', KEYS[2])
for at = 4, #ARGV, 2 do size = size + 1 - redis.call('HEXISTS', KEYS[2], ARGV[at]) end
if size > tonumber(ARGV[1]) then return -1 end
redis.call('HSET', KEYS[1], 'version', ARGV[2], 'revision', ARGV[3])
for at = 4, #ARGV, 2 do redis.call('HSET', KEYS[2], ARGV[at], ARGV[at + 1]) end
return size
"""


class GlossaryRevision(NamedTuple):
    """Names a server's glossary as it is now, so that a request need not carry it."""

    server: int
    revision: str


class GlossaryStore:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.terms = lru_cache(maxsize=64)(self.read)

    @plain_errors(NO_ROOM)
    def read(self, server: int, revision: str) -> tuple[Term, ...]:
        """`terms` is the same, remembered for as long as the revision holds."""
        stored = cast(dict[bytes, bytes], self.redis.hgetall(glossary_key(server)))
        return tuple(Term(*json.loads(stored[key])) for key in sorted(stored))

    @plain_errors(NO_ROOM)
    def add_terms(self, server: int, terms: Iterable[Term]) -> int:
        """A term that is there already gets the new translation. Returns the glossary's size."""
        fields = {fold(term.source): json.dumps(term) for term in terms}
        keys, revision = (server_key(server), glossary_key(server)), secrets.token_hex(8)
        flat = [part for field in fields.items() for part in field]
        size = cast(
            int, self.redis.eval(ADD_TERMS, 2, *keys, MAX_SERVER_TERMS, VERSION, revision, *flat)
        )
        if size < 0:
            raise FanyiError(
                "A server's glossary may have {limit:,} terms; none was added.",
                limit=MAX_SERVER_TERMS,
            )
        return size

    @plain_errors(NO_ROOM)
    def remove_term(self, server: int, source: str) -> bool:
        with self.redis.pipeline() as transaction:
            transaction.hdel(glossary_key(server), fold(source))
            fields = {"version": str(VERSION), "revision": secrets.token_hex(8)}
            for name, value in fields.items():
                transaction.hset(server_key(server), name, value)
            return bool(transaction.execute()[0])
