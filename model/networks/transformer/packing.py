"""Lays sentences end to end, so that only attention ever sees padding.

Shapes: B sentences, S the longest one's length, N tokens in all, H heads.
"""

from collections.abc import Sequence

import numpy as np

from model.decoding.protocols import Floats, Ids

NEVER = -1e9  # added to a score, it makes the softmax give zero


class Packing:
    def __init__(self, sentences: Sequence[Sequence[int]], rows: int = 0, longest: int = 0) -> None:
        """With `rows`, the first tokens are repeated at the end until there are that many."""
        lengths = np.array([len(sentence) for sentence in sentences])
        self.longest = longest or int(lengths.max())
        self.real = np.arange(self.longest) < lengths[:, None]  # [B, S]
        owners, positions = np.nonzero(self.real)
        self.ids, self.owners, self.positions = (  # each [N]
            np.resize(column, rows or len(column)).astype(np.int64)
            for column in (np.concatenate(sentences), owners, positions)
        )

    def layout(self, heads: int, causal: bool = False) -> tuple[Floats, Ids, Ids]:
        return self.mask(heads, self.longest, causal), self.spread(heads), self.collect(heads)

    def spread(self, heads: int) -> Ids:
        """[B·H, S, 1]: where each head finds its inputs among the tokens' N·H slices."""
        tokens = (self.real.cumsum() - 1).reshape(self.real.shape)
        index: Ids = tokens[:, None] * heads + np.arange(heads)[:, None]
        return index.reshape(-1, self.longest, 1)

    def collect(self, heads: int) -> Ids:
        """[N, H, 1]: where each token finds its slices among the heads' B·H·S outputs."""
        stripes = self.owners[:, None] * heads + np.arange(heads)
        index: Ids = stripes * self.longest + self.positions[:, None]
        return index[..., None]

    def mask(self, heads: int, queries: int, causal: bool = False) -> Floats:
        """[B·H, queries, S], in full: Paddle adds like shapes far faster than it broadcasts."""
        in_sight = np.tri(queries, self.longest, 0 if causal else self.longest, bool)
        seen = self.real[:, None] & in_sight
        return np.where(seen, np.float32(0), np.float32(NEVER)).repeat(heads, axis=0)
