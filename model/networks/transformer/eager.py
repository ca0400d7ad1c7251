"""The Transformer on Paddle's eager tensors, for training and for measuring its activations."""

from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional

from model.decoding.protocols import Example, Floats
from model.networks.checkpoint import MarianConfig
from model.networks.parameters import as_parameters
from model.networks.transformer.definition import AttentionLayout, Transformer, sinusoids
from model.networks.transformer.packing import Packing

OUTPUT_LAYER = ("shared.weight", "final_logits_bias")


class EagerTransformer:
    def __init__(self, config: MarianConfig, weights: dict[str, Floats], dropout: float) -> None:
        self.config, self.dropout = config, dropout
        self.weights = as_parameters(weights, training=True)
        self.weights["final_logits_bias"].stop_gradient = True  # it bars some tokens
        # The padding token's row starts the decoder, and other Marian readers take it for zero.
        learning = paddle.to_tensor(np.arange(config.vocab_size)[:, None] != config.pad_token_id)
        self.weights["shared.weight"].register_hook(
            lambda change: change * learning.astype("float32")
        )
        self.positions = sinusoids(config.max_position_embeddings, config.d_model)

    def logits(self, examples: Sequence[Example]) -> Tensor:
        """For each target token in turn, given those before it: [N, vocabulary]."""
        config, network = self.config, Transformer(self.config, self)
        sources = Packing([source for source, _ in examples])
        targets = Packing([[config.decoder_start_token_id, *target[:-1]] for _, target in examples])
        source_layout, target_layout = (
            AttentionLayout(*map(paddle.to_tensor, packing.layout(config.heads, causal)))
            for packing, causal in ((sources, False), (targets, True))
        )
        memory = network.encode(self.embed(sources), source_layout)
        cross = paddle.to_tensor(sources.mask(config.heads, targets.longest))
        x = network.decode(self.embed(targets), target_layout, memory, cross, [])[0]
        return self.linear(x, "output")

    def embed(self, packing: Packing) -> Tensor:
        x = paddle.gather(self.weights["shared.weight"], paddle.to_tensor(packing.ids))
        x = x * self.config.embedding_scale
        return self.drop(x + paddle.to_tensor(self.positions[packing.positions]))

    def drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, self.dropout) if self.dropout and not x.stop_gradient else x

    def linear(self, x: Tensor, layer: str) -> Tensor:
        names = OUTPUT_LAYER if layer == "output" else (f"{layer}.weight", f"{layer}.bias")
        matrix, bias = (self.weights[name] for name in names)
        return paddle.matmul(x, matrix, transpose_y=True) + bias

    def project(self, x: Tensor, *layers: str) -> list[Tensor]:
        return [self.linear(x, layer) for layer in layers]

    def feed_forward(self, x: Tensor, first: str, activation: str, second: str) -> Tensor:
        return self.linear(getattr(functional, activation)(self.linear(x, first)), second)

    def add_and_norm(self, x: Tensor, change: Tensor, layer: str) -> Tensor:
        gain, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return functional.layer_norm(x + self.drop(change), gain.shape, gain, bias)

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return x.reshape(shape)

    def lookup(self, rows: Tensor, index: Tensor) -> Tensor:
        return paddle.gather(rows, index.flatten()).reshape([*index.shape[:-1], -1])

    def append(self, past: Tensor, latest: Tensor) -> Tensor:
        return paddle.concat([past, latest], axis=1)

    def mix(
        self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, scale: float
    ) -> Tensor:
        scores = paddle.matmul(queries, keys, transpose_y=True) * scale
        return paddle.matmul(functional.softmax(scores if mask is None else scores + mask), values)
