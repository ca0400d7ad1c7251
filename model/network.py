"""All that decoding needs from a network and its vocabulary."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from model.language import Language

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
Example = tuple[list[int], list[int]]  # a source, and its target with the end token


class DecoderState(Protocol):
    def step(self, tokens: Ids) -> Floats:
        """Feeds one token to each row. Returns the next token's probabilities, [rows, vocabulary].

        They hold only until the network's next step, and the caller may overwrite them.
        """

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
