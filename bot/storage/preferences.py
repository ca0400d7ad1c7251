"""What servers and users have chosen with /settings."""

from dataclasses import dataclass, field
from typing import NamedTuple

from redis import Redis

from model.errors import FanyiError
from model.language import Language, Target
from worker.queues.connection import plain_errors
from worker.queues.servers import NEWER, NO_ROOM, VERSION, server_key


def user_key(user: int) -> str:
    return f"fanyi:user:{user}"


class Partner(NamedTuple):
    """The other channel of a pair, and the language that it is in."""

    channel: int
    language: Language

    def __str__(self) -> str:
        return f"{self.channel} {self.language}"

    @classmethod
    def parse(cls, stored: str) -> "Partner":
        channel, language = stored.split()
        return cls(int(channel), Language(language))


@dataclass(frozen=True)
class Preferences:
    """A server's or a user's. None is no choice."""

    script: Target | None = None
    private: bool | None = None
    allowed: frozenset[int] = frozenset()  # if it is empty, every channel is allowed
    automatic: frozenset[int] = frozenset()
    with_bots: frozenset[int] = frozenset()  # automatic or paired channels that include their posts
    pairs: dict[int, Partner] = field(default_factory=dict)
    fixers: int | None = None  # the role whose corrections hold at once
    revision: str = ""  # of the glossary
    memory_revision: str = ""

    @classmethod
    def parse(cls, stored: dict[bytes, bytes]) -> "Preferences":
        fields = {name.decode(): value.decode() for name, value in stored.items()}
        if int(fields.get("version", VERSION)) > VERSION:
            raise FanyiError(NEWER)
        allowed, automatic, with_bots, paired = (
            frozenset(int(name.removeprefix(kind)) for name in fields if name.startswith(kind))
            for kind in ("allowed:", "automatic:", "bots:", "pair:")
        )
        return cls(
            Target(fields["script"]) if "script" in fields else None,
            fields["private"] == "yes" if "private" in fields else None,
            allowed,
            automatic,
            with_bots,
            {channel: Partner.parse(fields[f"pair:{channel}"]) for channel in paired},
            int(fields["fixers"]) if "fixers" in fields else None,
            fields.get("revision", ""),
            fields.get("memory", ""),
        )


class PreferenceStore:
    """Every call blocks."""

    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    @plain_errors(NO_ROOM)
    def read(self, server: int | None, user: int) -> tuple[Preferences, Preferences]:
        with self.redis.pipeline(transaction=False) as pipeline:
            pipeline.hgetall(server_key(server or 0))
            pipeline.hgetall(user_key(user))
            of_server, of_user = map(Preferences.parse, pipeline.execute())
        return of_server, of_user

    @plain_errors(NO_ROOM)
    def change(self, key: str, changes: dict[str, str | None]) -> None:
        """None removes a field."""
        with self.redis.pipeline() as transaction:
            for name, value in changes.items():
                if value is None:
                    transaction.hdel(key, name)
                else:
                    transaction.hset(key, mapping={"version": VERSION, name: value})
            transaction.execute()

    @plain_errors(NO_ROOM)
    def forget_user(self, user: int) -> None:
        self.redis.delete(user_key(user))
