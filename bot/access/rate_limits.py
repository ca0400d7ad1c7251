"""Limits on how fast one user or one server may ask."""

import math
import time

from model.errors import FanyiError

CHARACTERS_PER_REQUEST = 1000  # a longer text counts as several


class Allowance:
    """So many requests a minute for each key, refilled evenly."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self.full_at: dict[int, float] = {}  # only for keys that have spent some lately

    def wait(self, key: int, requests: int) -> float:
        """The seconds until that many are allowed."""
        return max(0, self.full_after(key, requests) - 60 - time.monotonic())

    def full_after(self, key: int, requests: int) -> float:
        spent = min(requests, self.per_minute) * 60 / self.per_minute
        return max(self.full_at.get(key, 0), time.monotonic()) + spent

    def spend(self, key: int, requests: int) -> None:
        full_at, now = self.full_after(key, requests), time.monotonic()
        self.full_at.pop(key, None)
        while self.full_at and self.full_at[oldest := next(iter(self.full_at))] < now:
            del self.full_at[oldest]
        self.full_at[key] = full_at


class RateLimits:
    def __init__(self, per_user: int, per_server: int) -> None:
        self.users, self.servers = Allowance(per_user), Allowance(per_server)

    def charge(self, user: int, server: int | None, characters: int) -> None:
        """A refused request costs nothing, so one user can't use up a server's allowance."""
        requests = 1 + characters // CHARACTERS_PER_REQUEST
        if seconds := math.ceil(round(self.users.wait(user, requests), 2)):
            raise FanyiError(f"You are going a little fast; please try again in {seconds} s.")
        if server:
            if seconds := math.ceil(round(self.servers.wait(server, requests), 2)):
                raise FanyiError(f"This server is very busy; please try again in {seconds} s.")
            self.servers.spend(server, requests)
        self.users.spend(user, requests)
