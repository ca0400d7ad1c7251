"""What travels through Redis, as JSON.

A Celery task carries only an id. The text waits under a key of its own, which lives only while
its client does, so that Celery never holds text and an abandoned request is dropped.
"""

from pydantic import BaseModel

from model.language import Target
from model.text.glossary import Term
from model.translation import Request, Translation

REQUEST_LEASE_SECONDS = 10
REPLY_SECONDS = 30


def request_key(request_id: str) -> str:
    return f"fanyi:request:{request_id}"


def deliveries_key(request_id: str) -> str:
    return f"fanyi:deliveries:{request_id}"


def replies_key(client_id: str) -> str:
    return f"fanyi:replies:{client_id}"


class ChatRequest(BaseModel):
    client_id: str
    texts: list[str]
    target: Target | None = None
    glossary: tuple[Term, ...] = ()

    def requests(self) -> list[Request]:
        return [Request(text, self.target, self.glossary) for text in self.texts]


class ChatReply(BaseModel):
    request_id: str
    translations: list[Translation] = []
    error: str | None = None
