"""`fanyi health`."""

from enum import StrEnum

from redis import RedisError

from cli.local_queue import require_queue
from model.errors import FanyiError
from worker.queues.connection import connect
from worker.queues.heartbeats import alive_on_this_host
from worker.settings import load_settings


class Service(StrEnum):
    WORKER = "worker"
    TRAINER = "trainer"
    BOT = "bot"


def health(service: Service) -> None:
    """Succeed only if that service is alive on this host. For health checks."""

    try:
        if not alive_on_this_host(connect(require_queue(load_settings())), service.value):
            raise FanyiError(f"No {service} is alive on this host.")
    except RedisError:
        raise FanyiError("Redis doesn't answer.") from None
