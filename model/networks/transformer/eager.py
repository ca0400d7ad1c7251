"""The Transformer on Paddle's eager tensors, for training and for measuring its activations."""

from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional

from model.decoding.protocols import Example, Floats
from model.networks.parameters import as_parameters
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.definition import AttentionLayout, Transformer, sinusoids
from model.networks.transformer.packing import Packing


class EagerTransformer:
    def __init__(self, config: MarianConfig, weights: dict[str, Floats], dropout: float) -> None:
        self.config, self.dropout = config, dropout
        self.weights = as_parameters(weights, training=True)
        # In a Marian model it only bars some tokens.
        self.weights["final_logits_bias"].stop_gradient = not config.is_recurrent
        # The padding token's row starts the decoder, and other Marian readers take it for zero.
        learning = paddle.to_tensor(np.arange(config.target_size)[:, None] != config.pad_token_id)
        self.weights[config.target_embeddings].register_hook(
            lambda change: change * learning.astype("float32")
        )
        self.positions = sinusoids(config)

    def logits(self, examples: Sequence[Example]) -> Tensor:
        """For each target token in turn, given those before it: [N, vocabulary]."""
        config, network = self.config, Transformer(self.config, self)
        sources = Packing([source for source, _ in examples])
        targets = Packing([[config.decoder_start_token_id, *target[:-1]] for _, target in examples])
        source_layout, target_layout = (
            AttentionLayout(*map(paddle.to_tensor, packing.layout(config.heads, causal)))
            for packing, causal in ((sources, False), (targets, True))
        )
        memory = network.encode(self.embed(sources, config.source_embeddings), source_layout)
        cross = paddle.to_tensor(sources.mask(config.heads, targets.longest))
        x = network.decode(
            self.embed(targets, config.target_embeddings), target_layout, memory, cross, []
        )[0]
        return self.linear(x, "output")

    def embed(self, packing: Packing, table: str) -> Tensor:
        x = paddle.gather(self.weights[table], paddle.to_tensor(packing.ids))
        x = x * self.config.embedding_scale
        return self.drop(x + paddle.to_tensor(self.positions[packing.positions]))

    def drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, self.dropout) if self.dropout and not x.stop_gradient else x

    def linear(self, x: Tensor, layer: str) -> Tensor:
        names = f"{layer}.weight", f"{layer}.bias"
        if layer == "output":
            names = self.config.target_embeddings, "final_logits_bias"
        x = paddle.matmul(x, self.weights[names[0]], transpose_y=True)
        return x + self.weights[names[1]] if names[1] in self.weights else x

    def project(self, x: Tensor, *layers: str) -> list[Tensor]:
        return [self.linear(x, layer) for layer in layers]

    def feed_forward(self, x: Tensor, first: str, activation: str, second: str) -> Tensor:
        return self.linear(getattr(functional, activation)(self.linear(x, first)), second)

    def add_and_norm(self, x: Tensor, change: Tensor, layer: str) -> Tensor:
        gain, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return functional.layer_norm(
            x + self.drop(change), gain.shape, gain, bias, self.config.norm_epsilon
        )

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return x.reshape(shape)

    def lookup(self, rows: Tensor, index: Tensor) -> Tensor:
        return paddle.gather(rows, index.flatten()).reshape([*index.shape[:-1], -1])

    def relu(self, x: Tensor) -> Tensor:
        return functional.relu(x)

    def accumulate(self, past: Tensor | None, values: Tensor, gates: Tensor) -> Tensor:
        cells = [paddle.zeros_like(values[:, 0]) if past is None else past[:, 0]]
        for value, keep in zip(values.unbind(1), functional.sigmoid(gates).unbind(1), strict=True):
            cells.append(value + keep * (cells[-1] - value))
        return paddle.stack(cells[1:], axis=1)

    def append(self, past: Tensor, latest: Tensor) -> Tensor:
        return paddle.concat([past, latest], axis=1)

    def mix(
        self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, scale: float
    ) -> Tensor:
        scores = paddle.matmul(queries, keys, transpose_y=True) * scale
        return paddle.matmul(functional.softmax(scores if mask is None else scores + mask), values)
