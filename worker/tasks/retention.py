"""Clears old text out of Redis's append-only file, which keeps every write until rewritten."""

import logging
import time
from typing import NoReturn

from redis import Redis, RedisError, ResponseError

log = logging.getLogger(__name__)

REWRITE_EVERY_SECONDS = 3600
CHECK_EVERY_SECONDS = 60
REWRITTEN_KEY = "fanyi:append-only-rewritten"


def rewrite_if_due(redis: Redis) -> None:
    # With the file turned off, BGREWRITEAOF would put on disk what the operator keeps off it.
    if not redis.info("persistence")["aof_enabled"]:
        return
    if not redis.exists(REWRITTEN_KEY):
        redis.bgrewriteaof()
        redis.set(REWRITTEN_KEY, 1, ex=REWRITE_EVERY_SECONDS)


def keep_rewriting(redis: Redis) -> NoReturn:
    while True:
        try:
            rewrite_if_due(redis)
        except ResponseError as error:
            if "in progress" not in str(error):
                log.warning("Redis refused to rewrite its append-only file: %s", error)
        except RedisError:
            pass  # Celery reports the outage, and the next check tries again
        time.sleep(CHECK_EVERY_SECONDS)
