"""Serves a Transformer as two static graphs: the encoder, and one step of the decoder."""

from collections.abc import Iterator, Sequence

import numpy as np
import paddle
from paddle import Tensor

from model.checkpoint import MarianConfig
from model.network import Floats, Ids
from model.runtime import has_vnni
from model.transformer.cache import KeyValueCache, tensor, view
from model.transformer.definition import Layout, Transformer, sinusoids
from model.transformer.packing import Packing
from model.transformer.ranges import Ranges
from model.transformer.sizes import ENCODER_TOKENS, STEP_ROWS, VECTOR, round_up
from model.transformer.static import StaticOperators

# On a step's few rows, oneDNN's set-up costs a layer of this size more than 8 bits save.
SMALL_LAYER = 2**18
BARRED = -1e4
# A convolution keeps its weights once for each size of input, which only a small model can afford.
SMALL_MODEL = 2**24


def runs(sources: Sequence[Sequence[int]]) -> Iterator[slice]:
    """The encoder takes a few sentences at a time, which stay in the processor's cache."""
    start, tokens = 0, 0
    for index, source in enumerate(sources):
        if tokens and tokens + len(source) > ENCODER_TOKENS[-1]:
            yield slice(start, index)
            start, tokens = index, 0
        tokens += len(source)
    yield slice(start, len(sources))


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

        # Without VNNI, oneDNN packs a linear layer's weights at every call, but not a filter.
        small = sum(weight.size for weight in weights.values()) <= SMALL_MODEL
        convolve = bool(ranges) and small and not has_vnni()
        ops = StaticOperators(weights, ranges, convolve)
        x, layout = ops.input(), Layout(ops.input(), ops.input("INT64"), ops.input("INT64"))
        self.run_encoder = ops.compile(Transformer(config, ops).encode(x, layout), threads)

        weights = output_layer(config, weights) | weights
        large = {k: span for k, span in ranges.items() if weights[f"{k}.weight"].size > SMALL_LAYER}
        ops = StaticOperators(weights, large, convolve)
        self.token_shape = (*ops.token_axes, config.d_model)
        x, cross = ops.input(), ops.input()
        memory, past = ([ops.input() for _ in range(2 * config.decoder_layers)] for _ in range(2))
        x, *seen = Transformer(config, ops).decode(x, Layout(), memory, cross, past)
        # To oneDNN, an image's channels are axis 1 too. `is_test` spares a pass over the result.
        (logits,) = ops.project(x, "output")
        probabilities = ops.apply("softmax", logits, axis=1, use_onednn=True, is_test=True)
        self.run_step = ops.compile([probabilities, *seen], threads)

    def embed(self, ids: Ids, positions: Ids | int) -> Tensor:
        return tensor((self.embeddings[ids] + self.positions[positions]).reshape(self.token_shape))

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
            encoded = self.run_encoder([self.embed(packing.ids, packing.positions), *layout])
            place = slice(rows.start * heads, rows.stop * heads)
            view(mask)[place] = packing.mask(heads, 1)
            for whole, part in zip(memory, encoded, strict=True):
                view(whole)[place] = view(part)
        return KeyValueCache(self.run_step, self.embed, [mask, *memory], len(sources))
