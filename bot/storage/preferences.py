"""What servers and users have chosen with /settings."""

from dataclasses import dataclass

from redis import Redis

from model.errors import FanyiError
from model.language import Target
from model.wording import translatable
from worker.queues.connection import plain_errors
from worker.queues.servers import NO_ROOM, VERSION, server_key

NEWER = translatable(
    "These settings were saved by a later release of Fanyi; ask its operator to upgrade."
)


def user_key(user: int) -> str:
    return f"fanyi:user:{user}"


@dataclass(frozen=True)
class Preferences:
    """A server's or a user's. None is no choice."""

    script: Target | None = None
    private: bool | None = None
    allowed: frozenset[int] = frozenset()  # if it is empty, every channel is allowed
    automatic: frozenset[int] = frozenset()
    revision: str = ""  # of the glossary

    @classmethod
    def parse(cls, stored: dict[bytes, bytes]) -> "Preferences":
        fields = {name.decode(): value.decode() for name, value in stored.items()}
        if int(fields.get("version", VERSION)) > VERSION:
            raise FanyiError(NEWER)
        allowed, automatic = (
            frozenset(int(name.removeprefix(kind)) for name in fields if name.startswith(kind))
            for kind in ("allowed:", "automatic:")
        )
        return cls(
            Target(fields["script"]) if "script" in fields else None,
            fields["private"] == "yes" if "private" in fields else None,
            allowed,
            automatic,
            fields.get("revision", ""),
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
