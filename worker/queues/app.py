"""The Celery app and its three queues. A task carries only ids."""

import ssl
from typing import Any, NamedTuple

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from worker.queues.connection import TIMEOUT_SECONDS

BROKER_ERRORS = (RedisError, OperationalError)


class Queue(NamedTuple):
    name: str
    task: str
    # Where its delivered tasks wait to be acknowledged. Queues that shared these keys would all
    # get the shortest visibility timeout among them.
    unacked_key: str
    visibility_seconds: int  # after this long, a task with no acknowledgement is delivered again


CHAT = Queue("fanyi:chat", "fanyi.translate", "fanyi:unacked", 20)
BULK = Queue("fanyi:bulk", "fanyi.bulk", "fanyi:bulk:unacked", 45)
RETRAIN = Queue("fanyi:retrain", "fanyi.retrain", "fanyi:retrain:unacked", 45)


def create_app(url: str, queue: Queue) -> Any:
    """Sends to that queue, and as a worker serves it."""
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
            "visibility_timeout": queue.visibility_seconds,
            "unacked_restore_interval": 1,
            "unacked_restore_throttle": 1,
            "unacked_mutex_expire": 5,
            "unacked_key": queue.unacked_key,
            "unacked_index_key": f"{queue.unacked_key}-index",
            "unacked_mutex_key": f"{queue.unacked_key}-mutex",
        },
        accept_content=["json"],
        task_default_queue=queue.name,
        task_ignore_result=True,
        task_publish_retry=False,
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app
