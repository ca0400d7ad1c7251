"""The decoder's state for one batch: the keys and values of its sources and its output."""

from typing import Protocol

import numpy as np
import paddle
from paddle import Tensor

from model.decoding.protocols import Floats, Ids, TopTokens, likeliest
from model.networks.tensors import tensor, view
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.inference.output import OutputLayer
from model.networks.transformer.inference.program import Graph
from model.networks.transformer.inference.sizes import STEP_ROWS, round_up


class StepGraphs(Protocol):
    """What a decoder step needs of the engine."""

    config: MarianConfig
    output: OutputLayer
    run_step: Graph

    def embed(self, table: str, ids: Ids, positions: Ids | int) -> Tensor: ...


class KeyValueCache:
    def __init__(self, engine: StepGraphs, source: list[Tensor], rows: int) -> None:
        """`source` is the mask, then the keys and values, with spare slots after the rows."""
        self.engine, self.source = engine, source
        self.slots, self.heads = round_up(rows, STEP_ROWS), engine.config.heads
        self.sentences = np.arange(self.slots)  # whose source each slot has
        self.length = 0
        stripes, longest, depth = source[1].shape
        if engine.config.is_recurrent:  # a cell for each layer, which never grows
            self.past = [paddle.zeros([stripes, 1, depth]) for _ in source[1::2]]
            room = 1
        else:
            self.past = [paddle.empty([stripes, 0, depth])] * len(source[1:])
            room = 2 * longest
        # Steps write to these in turn. Paddle takes a new buffer when one is too small.
        self.buffers = [[paddle.empty([stripes, room, depth]) for _ in self.past] for _ in range(2)]

    def step(self, tokens: Ids, count: int) -> list[TopTokens]:
        return likeliest(self.engine.output(self.advance(tokens)), count)

    def advance(self, tokens: Ids) -> Floats:
        """Returns the decoder's vector for each row."""
        ids = np.zeros(self.slots, np.int64)
        ids[: len(tokens)] = tokens
        x = self.engine.embed(self.engine.config.target_embeddings, ids, self.length)
        buffers = self.buffers[self.length % 2]
        output, *self.past = self.engine.run_step([x, *self.source, *self.past, *buffers])
        self.length += 1
        return view(output)[: len(tokens)]

    def keep(self, rows: Ids) -> None:
        """Copies only the rows that change place, unless more slots are needed."""
        slots, parts = round_up(len(rows), STEP_ROWS), self.source + self.past
        if slots > self.slots:
            rows = np.resize(rows, slots)
            stripes = rows[:, None] * self.heads + np.arange(self.heads)
            parts = [paddle.gather(part, tensor(stripes.ravel())) for part in parts]
            self.sentences = self.sentences[rows]
        else:
            moved = np.flatnonzero(rows != np.arange(len(rows)))
            self.move(self.past, rows[moved], moved)
            # The rows of one beam trade places at every step, and have the same source.
            moved = moved[self.sentences[moved] != self.sentences[rows[moved]]]
            self.move(self.source, rows[moved], moved)
            self.sentences[moved] = self.sentences[rows[moved]]
            if slots < self.slots:
                parts = [part[: slots * self.heads] for part in parts]
        self.slots = slots
        self.source, self.past = parts[: len(self.source)], parts[len(self.source) :]

    def move(self, parts: list[Tensor], origins: Ids, destinations: Ids) -> None:
        for part in parts if len(origins) else ():
            by_slot = view(part).reshape(self.slots, -1)
            by_slot[destinations] = by_slot[origins]
