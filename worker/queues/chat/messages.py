"""What travels through Redis, as JSON.

A Celery task carries only an id. The text waits under a key of its own, which lives only while
its client does, so that Celery never holds text and an abandoned request is dropped.
"""

from pydantic import BaseModel

from model.language import Target
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from model.translation import Translation
from model.wording import Phrase, translatable
from worker.queues.glossaries import GlossaryRevision

REQUEST_LEASE_SECONDS = 10
REPLY_SECONDS = 30
FAILED = translatable("Something went wrong while translating that text.")


def request_key(request_id: str) -> str:
    return f"fanyi:request:{request_id}"


def holders_key(request_id: str) -> str:
    return f"fanyi:holders:{request_id}"


def replies_key(client_id: str) -> str:
    return f"fanyi:replies:{client_id}"


class ChatRequest(BaseModel):
    client_id: str
    texts: list[str]
    target: Target | None = None
    glossary: tuple[Term, ...] = ()  # from a terminal
    server_glossary: GlossaryRevision | None = None
    memory: tuple[MemoryEntry, ...] = ()  # from a terminal
    server_memory: int | None = None


class ChatReply(BaseModel):
    request_id: str
    translations: list[Translation] = []
    error: Phrase | None = None
