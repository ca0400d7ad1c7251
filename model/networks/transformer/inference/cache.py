"""The decoder's state for one batch: the keys and values of its sources and its output."""

from typing import Protocol

import numpy as np
import paddle
from paddle import Tensor

from model.decoding.protocols import Floats, Ids, TopTokens
from model.networks.checkpoint import MarianConfig
from model.networks.tensors import tensor, view
from model.networks.transformer.inference.output import OutputLayer
from model.networks.transformer.inference.program import Graph
from model.networks.transformer.inference.sizes import STEP_ROWS, round_up


class StepGraphs(Protocol):
    """What a decoder step needs of the engine."""

    config: MarianConfig
    output: OutputLayer
    run_step: Graph

    def embed(self, ids: Ids, positions: Ids | int) -> Tensor: ...


class KeyValueCache:
    def __init__(self, engine: StepGraphs, source: list[Tensor], openers: list[int]) -> None:
        """`source` is the mask, then the keys and values, with spare slots after the rows.

        `openers` has the first token of each row's source, which names the language to write.
        """
        self.engine, self.source, self.openers = engine, source, openers
        self.slots, self.heads = round_up(len(openers), STEP_ROWS), engine.config.heads
        self.length = 0
        stripes, longest, depth = source[1].shape
        self.past = [paddle.empty([stripes, 0, depth])] * len(source[1:])
        # Steps write to these in turn. Paddle takes a new buffer when one is too small.
        self.buffers = [
            [paddle.empty([stripes, 2 * longest, depth]) for _ in self.past] for _ in range(2)
        ]

    def step(self, tokens: Ids, count: int) -> list[TopTokens]:
        return self.engine.output.choose(self.advance(tokens), self.openers, count)

    def advance(self, tokens: Ids) -> Floats:
        """Returns the decoder's vector for each row."""
        ids = np.zeros(self.slots, np.int64)
        ids[: len(tokens)] = tokens
        x, buffers = self.engine.embed(ids, self.length), self.buffers[self.length % 2]
        output, *self.past = self.engine.run_step([x, *self.source, *self.past, *buffers])
        self.length += 1
        return view(output).reshape(self.slots, -1)[: len(tokens)]

    def keep(self, rows: Ids) -> None:
        """Copies only the rows that change place, unless more slots are needed."""
        slots, parts = round_up(len(rows), STEP_ROWS), self.source + self.past
        if slots > self.slots:
            stripes = np.resize(rows, slots)[:, None] * self.heads + np.arange(self.heads)
            parts = [paddle.gather(part, tensor(stripes.ravel())) for part in parts]
        else:
            moved = np.flatnonzero(rows != np.arange(len(rows)))
            for part in parts if len(moved) else ():
                by_slot = view(part).reshape(self.slots, -1)
                by_slot[moved] = by_slot[rows[moved]]
            if slots < self.slots:
                parts = [part[: slots * self.heads] for part in parts]
        self.slots, self.openers = slots, [self.openers[row] for row in rows]
        self.source, self.past = parts[: len(self.source)], parts[len(self.source) :]
