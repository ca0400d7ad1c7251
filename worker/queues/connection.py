"""Connections to Redis, directly and through Celery. All of them give up quickly."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError
from redis.retry import Retry

from model.errors import FanyiError
from model.wording import translatable

TIMEOUT_SECONDS = 2
TRANSFER_SECONDS = 60  # for whole files
CHAT_QUEUE = "fanyi:chat"
TRANSLATE_TASK = "fanyi.translate"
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


def create_app(url: str) -> Any:
    app = Celery("fanyi", set_as_current=False)
    # Celery names a socket's URL and its database otherwise than redis-py does.
    if url.startswith("unix://"):
        url = url.replace("unix://", "redis+socket://", 1).replace("db=", "virtual_host=")
    app.conf.update(
        # Not broker_url, which a stray CELERY_BROKER_URL in the environment would override.
        broker_read_url=url,
        broker_write_url=url,
        broker_use_ssl=url.startswith("rediss://") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "max_retries": 0,
            # A killed worker's tasks go back on the queue after this many seconds.
            "visibility_timeout": 20,
            "unacked_restore_interval": 1,
            "unacked_restore_throttle": 1,
            "unacked_mutex_expire": 5,
            # Apart from those of any other Celery app on the same Redis.
            "unacked_key": "fanyi:unacked",
            "unacked_index_key": "fanyi:unacked-index",
            "unacked_mutex_key": "fanyi:unacked-mutex",
        },
        accept_content=["json"],
        task_default_queue=CHAT_QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app
