"""Deletes a server's settings, glossary and memory some time after the bot has left it."""

from worker.queues.connection import plain_errors
from worker.queues.glossaries import GlossaryStore
from worker.queues.servers import NO_ROOM, all_keys

DAYS_AFTER_LEAVING = 30


@plain_errors(NO_ROOM)
def keep_only(servers: set[int], glossaries: GlossaryStore) -> None:
    """Starts the countdown for every other server's data, and stops it for these. It blocks."""
    redis = glossaries.redis
    for key in redis.scan_iter("fanyi:server:*", count=1000):
        server = int(key.rpartition(b":")[2])
        for name in all_keys(server):
            if server in servers:
                redis.persist(name)
            elif redis.ttl(name) == -1:
                redis.expire(name, DAYS_AFTER_LEAVING * 86400)
                glossaries.terms.cache_clear()
