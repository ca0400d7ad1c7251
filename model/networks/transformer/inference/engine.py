"""Serves a Transformer as static graphs: the encoder, one decoder step, and the output layer."""

from collections.abc import Iterator, Sequence

import numpy as np
import paddle
from numpy.typing import NDArray
from paddle import Tensor

from model.decoding.protocols import Floats, Ids
from model.networks.tensors import tensor, view
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.definition import AttentionLayout, Transformer, sinusoids
from model.networks.transformer.inference.cache import KeyValueCache
from model.networks.transformer.inference.output import OutputLayer
from model.networks.transformer.inference.ranges import Ranges
from model.networks.transformer.inference.sizes import ENCODER_TOKENS, STEP_ROWS, VECTOR, round_up
from model.networks.transformer.inference.static import StaticOperators
from model.networks.transformer.packing import Packing

# On a step's few rows, oneDNN's set-up costs a layer of this size more than 8 bits save.
SMALL_LAYER = 2**17


def runs(sources: Sequence[Sequence[int]]) -> Iterator[slice]:
    """The encoder takes a few sentences at a time, which stay in the processor's cache."""
    start, tokens = 0, 0
    for index, source in enumerate(sources):
        if tokens and tokens + len(source) > ENCODER_TOKENS[-1]:
            yield slice(start, index)
            start, tokens = index, 0
        tokens += len(source)
    yield slice(start, len(sources))


def compact(table: Floats) -> NDArray[np.floating]:
    """Embeddings are most of a large model, and most were stored in float16."""
    halved = table.astype(np.float16)
    return halved if np.array_equal(halved, table) else table


class MarianEngine:
    def __init__(
        self, config: MarianConfig, weights: dict[str, Floats], ranges: Ranges, threads: int
    ) -> None:
        self.config = config
        self.start_id, self.end_id = config.decoder_start_token_id, config.eos_token_id
        self.max_length = config.max_position_embeddings
        names = config.source_embeddings, config.target_embeddings
        self.tables = {name: compact(weights[name]) for name in {*names}}
        self.positions = sinusoids(config)

        ops = StaticOperators(weights, ranges, config.norm_epsilon)
        x, layout = (
            ops.input(),
            AttentionLayout(ops.input(), ops.input("INT64"), ops.input("INT64")),
        )
        self.run_encoder = ops.compile(Transformer(config, ops).encode(x, layout), threads)

        minor = {k.removesuffix(".weight") for k, w in weights.items() if w.size <= SMALL_LAYER}
        large = {k: span for k, span in ranges.items() if k not in minor}
        ops = StaticOperators(weights, large, config.norm_epsilon)
        x, cross = ops.input(), ops.input()
        memory = [ops.input() for _ in range(2 * config.decoder_layers)]
        past = [
            ops.input() for _ in range((1 if config.is_recurrent else 2) * config.decoder_layers)
        ]
        outputs = Transformer(config, ops).decode(x, AttentionLayout(), memory, cross, past)
        self.run_step = ops.compile(outputs, threads)
        self.output = OutputLayer(config, weights, ranges, threads)

    def embed(self, table: str, ids: Ids, positions: Ids | int) -> Tensor:
        pieces = self.tables[table][ids] * np.float32(self.config.embedding_scale)
        return tensor(pieces + self.positions[positions])

    def encode(self, sources: Sequence[Sequence[int]]) -> KeyValueCache:
        heads, longest = self.config.heads, round_up(max(map(len, sources)), (VECTOR,))
        stripes, depth = round_up(len(sources), STEP_ROWS) * heads, self.config.d_model // heads
        mask = paddle.zeros([stripes, 1, longest])
        memory = [
            paddle.zeros([stripes, longest, depth]) for _ in range(2 * self.config.decoder_layers)
        ]
        for rows in runs(sources):
            group = sources[rows]
            packing = Packing(group, round_up(sum(map(len, group)), ENCODER_TOKENS), longest)
            padding, spread, collect = packing.layout(heads)
            layout = tensor(padding), tensor(spread), tensor(collect)
            x = self.embed(self.config.source_embeddings, packing.ids, packing.positions)
            encoded = self.run_encoder([x, *layout])
            place = slice(rows.start * heads, rows.stop * heads)
            view(mask)[place] = packing.mask(heads, 1)
            for whole, part in zip(memory, encoded, strict=True):
                view(whole)[place] = view(part)
        return KeyValueCache(self, [mask, *memory], len(sources))
