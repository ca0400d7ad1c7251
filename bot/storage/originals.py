"""What a command's reply translates, for its Fix button. It is kept in this process alone."""

import time
from typing import NamedTuple

MAX_ORIGINALS = 2000
KEPT_SECONDS = 3600


class Original(NamedTuple):
    text: str
    user: int
    time: float


class Originals:
    def __init__(self) -> None:
        self.by_reply: dict[int, Original] = {}

    def add(self, reply: int, text: str, user: int) -> None:
        self.by_reply[reply] = Original(text, user, time.monotonic())
        if len(self.by_reply) > MAX_ORIGINALS:
            del self.by_reply[next(iter(self.by_reply))]

    def get(self, reply: int) -> str | None:
        return original.text if (original := self.by_reply.get(reply)) else None

    def sweep(self, user: int | None = None) -> None:
        """Forgets the old ones, and all of this user's."""
        oldest = time.monotonic() - KEPT_SECONDS
        self.by_reply = {
            n: own for n, own in self.by_reply.items() if own.time > oldest and own.user != user
        }
