"""A thread that runs for the length of a `with` block."""

import threading
from abc import ABC, abstractmethod
from typing import Self


class BackgroundThread(ABC):
    def __init__(self, name: str) -> None:
        self.stopped = threading.Event()
        self.thread = threading.Thread(target=self.run, name=name, daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self.thread.join()

    @abstractmethod
    def run(self) -> None:
        """Must return soon after `stopped` is set."""
