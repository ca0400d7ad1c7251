"""The ids of the bot's automatic and flag replies, by the message that they translate."""

from typing import cast

from redis import Redis

from worker.queues.connection import plain_errors
from worker.queues.servers import NO_ROOM

REPLY_DAYS = 30


def answers_key(message: int) -> str:
    return f"fanyi:answers:{message}"


class ReplyStore:
    """Every call blocks."""

    def __init__(self, redis: Redis) -> None:
        self.redis = redis

    @plain_errors(NO_ROOM)
    def read(self, message: int) -> dict[str, int]:
        """The ids of our replies to a message, by what asked for each."""
        stored = cast(dict[bytes, bytes], self.redis.hgetall(answers_key(message)))
        return {cause.decode(): int(reply) for cause, reply in stored.items()}

    @plain_errors(NO_ROOM)
    def write(self, message: int, replies: dict[str, int]) -> None:
        with self.redis.pipeline() as transaction:
            transaction.delete(answers_key(message))
            for cause, reply in replies.items():
                transaction.hset(answers_key(message), cause, reply)
            transaction.expire(answers_key(message), REPLY_DAYS * 86400)
            transaction.execute()
