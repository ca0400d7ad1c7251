"""Limits on how fast one user or one server may ask."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from model.errors import FanyiError

CHARACTERS_PER_REQUEST = 1000  # a longer text counts as several


class MinuteLimit:
    """So many requests for each key, in the minute that starts with its first one."""

    def __init__(self, per_minute: int) -> None:
        self.limit = RateLimitItemPerMinute(per_minute)
        self.limiter = FixedWindowRateLimiter(MemoryStorage())

    def seconds_to_wait(self, key: int, requests: int) -> int:
        # However long a text is, it is allowed as the first of its minute.
        if self.limiter.test(self.limit, str(key), cost=min(requests, self.limit.amount)):
            return 0
        window = self.limiter.get_window_stats(self.limit, str(key))
        return max(1, math.ceil(window.reset_time - time.time()))

    def hit(self, key: int, requests: int = 1) -> bool:
        """Counts the requests, and says whether they were within the limit."""
        return self.limiter.hit(self.limit, str(key), cost=requests)


class RateLimits:
    def __init__(self, per_user: int, per_server: int) -> None:
        self.users, self.servers = MinuteLimit(per_user), MinuteLimit(per_server)

    def charge(self, user: int, server: int | None, characters: int) -> None:
        """A refused request costs nothing, so one user can't use up a server's allowance."""
        requests = 1 + characters // CHARACTERS_PER_REQUEST
        if seconds := self.users.seconds_to_wait(user, requests):
            raise FanyiError(
                "You are going a little fast; please try again in {seconds} s.", seconds=seconds
            )
        if server:
            if seconds := self.servers.seconds_to_wait(server, requests):
                raise FanyiError(
                    "This server is very busy; please try again in {seconds} s.", seconds=seconds
                )
            self.servers.hit(server, requests)
        self.users.hit(user, requests)
