"""Connections to Redis, which give up quickly, and their failures as plain sentences."""

from collections.abc import Iterator
from contextlib import contextmanager

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError
from redis.retry import Retry

from model.errors import FanyiError
from model.wording import translatable

TIMEOUT_SECONDS = 2
TRANSFER_SECONDS = 60  # for whole files
REDIS_DOWN = translatable(
    "The translation queue (Redis) can't be reached; please try again shortly."
)


class OutageError(FanyiError):
    """Trying again may help."""


@contextmanager
def plain_errors(when_full: str) -> Iterator[None]:
    try:
        yield
    except OutOfMemoryError:
        raise FanyiError(when_full) from None
    except RedisError:
        raise OutageError(REDIS_DOWN) from None


def connect(url: str, timeout: float = TIMEOUT_SECONDS) -> Redis:
    return Redis.from_url(
        url,
        socket_timeout=timeout,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
        max_connections=1000,
    )
