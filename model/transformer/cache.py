"""The decoder's state for one batch: the keys and values of its sources and its output."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import paddle
from numpy.typing import NDArray
from paddle import Tensor

from model.network import Floats, Ids
from model.transformer.program import Graph
from model.transformer.sizes import STEP_ROWS, round_up

CPU = paddle.CPUPlace()


def tensor(array: NDArray[Any]) -> Tensor:
    return Tensor(array, CPU)  # several times quicker than paddle.to_tensor


def view(values: Tensor) -> Floats:
    return cast(Floats, np.from_dlpack(values))


class KeyValueCache:
    def __init__(
        self, run_step: Graph, embed: Callable[[Ids, int], Tensor], source: list[Tensor], rows: int
    ) -> None:
        """`source` is the mask, then the keys and values. It has spare slots after its `rows`."""
        self.run_step, self.embed, self.source = run_step, embed, source
        self.slots, self.length = round_up(rows, STEP_ROWS), 0
        stripes, longest, depth = source[1].shape
        self.heads = stripes // self.slots
        self.past = [paddle.empty([stripes, 0, depth])] * len(source[1:])
        # Steps write to these in turn. Paddle takes a new buffer when one is too small.
        self.buffers = [
            [paddle.empty([stripes, 2 * longest, depth]) for _ in self.past] for _ in range(2)
        ]

    def step(self, tokens: Ids) -> Floats:
        ids = np.zeros(self.slots, np.int64)
        ids[: len(tokens)] = tokens
        x, buffers = self.embed(ids, self.length), self.buffers[self.length % 2]
        output, *self.past = self.run_step([x, *self.source, *self.past, *buffers])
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
        self.slots = slots
        self.source, self.past = parts[: len(self.source)], parts[len(self.source) :]
