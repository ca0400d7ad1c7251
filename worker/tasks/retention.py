"""Clears old text out of Redis's append-only file, which keeps every write until rewritten."""

import logging

from redis import Redis, ResponseError

from worker.background import Periodic

log = logging.getLogger(__name__)

REWRITE_EVERY_SECONDS = 3600
CHECK_EVERY_SECONDS = 60
REWRITTEN_KEY = "fanyi:append-only-rewritten"


def rewrite_if_due(redis: Redis) -> None:
    # With the file turned off, BGREWRITEAOF would put on disk what the operator keeps off it.
    if not redis.info("persistence")["aof_enabled"]:
        return
    if not redis.exists(REWRITTEN_KEY):
        try:
            redis.bgrewriteaof()
            redis.set(REWRITTEN_KEY, 1, ex=REWRITE_EVERY_SECONDS)
        except ResponseError as error:
            if "in progress" not in str(error):
                log.warning("Redis refused to rewrite its append-only file: %s", error)


def keep_rewriting(redis: Redis) -> Periodic:
    return Periodic("retention", CHECK_EVERY_SECONDS, lambda: rewrite_if_due(redis))
