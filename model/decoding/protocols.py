"""All that decoding needs from a network and its vocabulary."""

from collections.abc import Sequence
from math import log
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from model.language import Language

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
Example = tuple[list[int], list[int]]  # a source, and its target with the end token
TopTokens = Sequence[tuple[int, float]]  # tokens and their log-probabilities, best first


def likeliest(probabilities: Floats, count: int) -> list[TopTokens]:
    """For each row. It overwrites the probabilities that it takes."""
    rows, ranks = np.arange(len(probabilities)), []
    for _ in range(count):  # a few passes of argmax are far quicker than a partition
        tokens = probabilities.argmax(axis=1)
        chances = probabilities[rows, tokens].tolist()
        ranks.append(zip(tokens.tolist(), [log(max(p, 1e-30)) for p in chances], strict=True))
        probabilities[rows, tokens] = -1
    return list(zip(*ranks, strict=True))


class DecoderState(Protocol):
    def step(self, tokens: Ids, count: int) -> list[TopTokens]:
        """Feeds one token to each row. Returns each row's `count` likeliest next tokens."""

    def keep(self, rows: Ids) -> None:
        """Goes on with these rows only, in this order. A row may be named more than once."""


class Network(Protocol):
    start_id: int
    end_id: int
    max_length: int

    def encode(self, sources: Sequence[Sequence[int]]) -> DecoderState: ...


class Vocabulary(Protocol):
    def __contains__(self, piece: str) -> bool: ...
    def count_pieces(self, text: str) -> int: ...
    def encode(self, text: str, into: Language) -> list[int]: ...
    def decode(self, ids: Sequence[int]) -> str: ...
