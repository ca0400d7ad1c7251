"""Serves a Transformer as two static graphs: the encoder, and one step of the decoder."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import paddle
from numpy.typing import NDArray
from paddle import Tensor

from model.checkpoint import MarianConfig
from model.network import Floats, Ids
from model.transformer.definition import Layout, Transformer, sinusoids
from model.transformer.packing import Packing
from model.transformer.ranges import Ranges
from model.transformer.static import StaticOperators

CPU = paddle.CPUPlace()
# Sources are padded to whole vectors, so that sums over them round alike in any batch.
VECTOR = 16
# On a step's few rows, oneDNN's set-up costs a layer of this size more than 8 bits save.
SMALL_LAYER = 2**18
BARRED = -1e4


def bucket(count: int) -> int:
    """Rounds up, by a quarter at most. oneDNN compiles and keeps a kernel for every shape."""
    step = 1 << max(count.bit_length() - 3, 0)
    return -(-count // step) * step


def tensor(array: NDArray[Any]) -> Tensor:
    return Tensor(array, CPU)  # several times quicker than paddle.to_tensor


def output_layer(config: MarianConfig, weights: dict[str, Floats]) -> dict[str, Floats]:
    # Taking the mean row away changes no probability, and leaves smaller numbers to round.
    matrix = weights["shared.weight"] - weights["shared.weight"].mean(axis=0)
    spare = -config.vocab_size % VECTOR  # rows of whole vectors are a quarter quicker
    bias = np.pad(weights["final_logits_bias"][0], (0, spare), constant_values=BARRED)
    bias[config.pad_token_id] = BARRED
    return {"output.weight": np.pad(matrix, [(0, spare), (0, 0)]), "output.bias": bias}


class MarianEngine:
    def __init__(
        self, config: MarianConfig, weights: dict[str, Floats], ranges: Ranges, threads: int
    ) -> None:
        self.config = config
        self.start_id, self.end_id = config.decoder_start_token_id, config.eos_token_id
        self.max_length = config.max_position_embeddings
        self.embeddings = weights["shared.weight"] * np.float32(config.embedding_scale)
        self.positions = sinusoids(self.max_length, config.d_model)

        ops = StaticOperators(weights, ranges)
        x, layout = ops.input(), Layout(ops.input(), ops.input("INT64"), ops.input("INT64"))
        self.run_encoder = ops.compile(Transformer(config, ops).encode(x, layout), threads)

        weights = output_layer(config, weights) | weights
        large = {k: span for k, span in ranges.items() if weights[f"{k}.weight"].size > SMALL_LAYER}
        ops = StaticOperators(weights, large)
        x, cross = ops.input(), ops.input()
        memory, past = ([ops.input() for _ in range(2 * config.decoder_layers)] for _ in range(2))
        x, *seen = Transformer(config, ops).decode(x, Layout(), memory, cross, past)
        probabilities = ops.apply("softmax", *ops.project(x, "output"), use_onednn=True)
        self.run_step = ops.compile([probabilities, *seen], threads)

    def embed(self, ids: Ids, positions: Ids | int) -> Tensor:
        return tensor(self.embeddings[ids] + self.positions[positions])

    def encode(self, sources: Sequence[Sequence[int]]) -> "KeyValueCache":
        longest = -(-max(map(len, sources)) // VECTOR) * VECTOR
        packing = Packing(sources, bucket(sum(map(len, sources))), longest)
        mask, spread, collect = packing.layout(self.config.heads)
        layout = tensor(mask), tensor(spread), tensor(collect)
        memory = self.run_encoder([self.embed(packing.ids, packing.positions), *layout])
        return KeyValueCache(self, [tensor(packing.mask(self.config.heads, 1)), *memory])


class KeyValueCache:
    """It has a bucket's worth of slots, so most rows can leave without anything being copied."""

    def __init__(self, engine: MarianEngine, source: list[Tensor]) -> None:
        self.engine, self.source, self.heads = engine, source, engine.config.heads
        stripes, _, depth = source[1].shape
        self.empty = [tensor(np.zeros((stripes, 0, depth), np.float32))] * len(source[1:])
        self.past = self.empty
        self.length = 0
        self.fill(np.arange(stripes // self.heads))

    def fill(self, slots: Ids) -> None:
        self.size, self.slots = bucket(len(slots)), np.arange(len(slots))
        stripes = np.resize(slots, self.size)[:, None] * self.heads + np.arange(self.heads)
        index = tensor(stripes.ravel())
        self.source = [paddle.gather(part, index) for part in self.source]
        self.past = [paddle.gather(part, index) for part in self.past]

    def step(self, tokens: Ids) -> Floats:
        ids = np.zeros(self.size, np.int64)
        ids[self.slots] = tokens
        x = self.engine.embed(ids, self.length)
        output, *self.past = self.engine.run_step([x, *self.source, *self.past, *self.empty])
        self.length += 1
        probabilities = cast(Floats, np.from_dlpack(output))  # a view, not a copy
        if self.slots[-1] == len(self.slots) - 1:
            return probabilities[: len(self.slots)]
        return probabilities[self.slots]

    def keep(self, rows: Ids) -> None:
        slots = self.slots[rows]
        if bucket(len(slots)) == self.size and (np.diff(slots) > 0).all():
            self.slots = slots
        else:
            self.fill(slots)
