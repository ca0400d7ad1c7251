"""The corrections that wait for a server's review. Every call blocks."""

import time
from typing import cast

from pydantic import BaseModel, Field
from redis import Redis

from model.errors import FanyiError
from model.language import Target
from worker.queues.connection import plain_errors
from worker.queues.memories import digest
from worker.queues.servers import NEWER, NO_ROOM, VERSION, server_key, suggestions_key

MAX_FOR_SERVER, MAX_FOR_USER = 200, 20
SUGGESTION_DAYS = 30


class Correction(BaseModel, frozen=True):
    version: int = 1
    user: int
    source: str
    shown: str  # the translation that was corrected
    target: Target
    fixed: str
    # The channel and the id of the public reply that showed it, or of the message that it follows.
    reply: tuple[int, int] | None = None
    followed: tuple[int, int] | None = None
    made: float = Field(default_factory=time.time)

    @property
    def id(self) -> str:
        """Of this very wording, so that nobody can swap it while it is being reviewed."""
        return digest(str(self.user), self.source, self.fixed)


class SuggestionStore:
    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    @plain_errors(NO_ROOM)
    def waiting(self, server: int) -> list[Correction]:
        """Oldest first."""
        stored = cast(list[bytes], self.redis.hvals(suggestions_key(server)))
        found = sorted(map(Correction.model_validate_json, stored), key=lambda own: own.made)
        if any(correction.version > 1 for correction in found):
            raise FanyiError(NEWER)
        return found

    @plain_errors(NO_ROOM)
    def add(self, server: int, correction: Correction) -> None:
        waiting = self.waiting(server)
        own = sum(other.user == correction.user for other in waiting)
        if len(waiting) >= MAX_FOR_SERVER or own >= MAX_FOR_USER:
            raise FanyiError("Too many corrections are waiting; ask a moderator to review them.")
        with self.redis.pipeline() as transaction:
            transaction.hset(suggestions_key(server), correction.id, correction.model_dump_json())
            # A server's data is found by its settings, when it is to expire.
            transaction.hsetnx(server_key(server), "version", VERSION)
            transaction.execute()

    @plain_errors(NO_ROOM)
    def remove(self, server: int, correction_id: str) -> None:
        self.redis.hdel(suggestions_key(server), correction_id)

    @plain_errors(NO_ROOM)
    def sweep(self, user: int | None = None) -> None:
        """Removes those that nobody reviewed in time, and all of this user's."""
        oldest = time.time() - SUGGESTION_DAYS * 86400
        for key in self.redis.scan_iter(suggestions_key("*"), count=1000):
            server = int(key.rpartition(b":")[2])
            for correction in self.waiting(server):
                if correction.user == user or correction.made < oldest:
                    self.remove(server, correction.id)
