"""`--server`: a Discord server's glossary, from the queue."""

from cli.local_queue import require_queue
from model.errors import FanyiError
from model.text.glossary import Term
from worker.queues.connection import connect, plain_errors
from worker.queues.glossaries import GlossaryStore
from worker.queues.servers import NO_ROOM, server_key
from worker.settings import Settings


@plain_errors(NO_ROOM)
def server_terms(server: int | None, settings: Settings, has_own_model: bool) -> tuple[Term, ...]:
    """It also checks the id, since a wrong one would silently give no memory either."""
    if not server:
        return ()
    if has_own_model:
        raise FanyiError("--server goes through the queue, so it doesn't go with --model.")
    with connect(require_queue(settings)) as redis:
        if not redis.exists(server_key(server)):
            raise FanyiError(f"The queue has no glossary, memory or settings of server {server}.")
        return GlossaryStore(redis).read(server, "")
