"""The Marian Transformer. Parameters are named as in the checkpoint.

Shapes: B rows, S source length, T target length, W width, H heads, D = W / H.
"""

from collections.abc import Callable

import numpy as np
import paddle
from paddle import Tensor, nn
from paddle.nn import functional

from model.checkpoint import MarianConfig
from model.network import Floats

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu,
    "gelu": functional.gelu,
    "swish": functional.silu,
    "silu": functional.silu,
}


def sinusoids(length: int, width: int) -> Floats:
    """Marian puts the sines in the first half of the vector and the cosines in the second."""
    angles = np.arange(length)[:, None] / 10000 ** (np.arange(0, width, 2) / width)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


class Attention(nn.Layer):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.width, self.heads, self.depth = width, heads, width // heads
        self.q_proj = nn.Linear(width, width)
        self.k_proj = nn.Linear(width, width)
        self.v_proj = nn.Linear(width, width)
        self.out_proj = nn.Linear(width, width)

    def split_heads(self, x: Tensor) -> Tensor:  # [B, T, W] -> [B, H, T, D]
        return x.reshape([0, 0, self.heads, self.depth]).transpose([0, 2, 1, 3])

    def keys_and_values(self, x: Tensor) -> list[Tensor]:
        return [self.split_heads(self.k_proj(x)), self.split_heads(self.v_proj(x))]

    def forward(self, x: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
        queries = self.split_heads(self.q_proj(x))
        scores = paddle.matmul(queries, keys, transpose_y=True) * self.depth**-0.5
        if mask is not None:
            scores = scores + mask
        mixed = paddle.matmul(functional.softmax(scores), values)
        return self.out_proj(mixed.transpose([0, 2, 1, 3]).reshape([0, 0, self.width]))


class Block(nn.Layer):
    """The self-attention and feed-forward halves that both stacks have, each post-norm."""

    def __init__(self, config: MarianConfig, heads: int, inner_width: int) -> None:
        super().__init__()
        width = config.d_model
        self.self_attn = Attention(width, heads)
        self.self_attn_layer_norm = nn.LayerNorm(width)
        self.fc1 = nn.Linear(width, inner_width)
        self.fc2 = nn.Linear(inner_width, width)
        self.final_layer_norm = nn.LayerNorm(width)
        self.activation = ACTIVATIONS[config.activation_function]

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.final_layer_norm(x + self.fc2(self.activation(self.fc1(x))))


class EncoderLayer(Block):
    def __init__(self, config: MarianConfig) -> None:
        super().__init__(config, config.encoder_attention_heads, config.encoder_ffn_dim)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        keys, values = self.self_attn.keys_and_values(x)
        x = self.self_attn_layer_norm(x + self.self_attn(x, keys, values, mask))
        return self.feed_forward(x)


class DecoderLayer(Block):
    def __init__(self, config: MarianConfig) -> None:
        super().__init__(config, config.decoder_attention_heads, config.decoder_ffn_dim)
        self.encoder_attn = Attention(config.d_model, config.decoder_attention_heads)
        self.encoder_attn_layer_norm = nn.LayerNorm(config.d_model)

    def forward(
        self, x: Tensor, mask: Tensor, memory: list[Tensor], past: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """One new position, x [B, 1, W]. `memory` and `past` are each [keys, values]."""
        keys, values = self.self_attn.keys_and_values(x)
        keys = paddle.concat([past[0], keys], axis=2)
        values = paddle.concat([past[1], values], axis=2)
        x = self.self_attn_layer_norm(x + self.self_attn(x, keys, values, None))
        x = self.encoder_attn_layer_norm(x + self.encoder_attn(x, memory[0], memory[1], mask))
        return self.feed_forward(x), [keys, values]


class Transformer(nn.Layer):
    def __init__(self, config: MarianConfig) -> None:
        super().__init__()
        width = config.d_model
        self.scale = width**0.5 if config.scale_embedding else 1.0
        self.shared = nn.Embedding(config.vocab_size, width)
        self.final_logits_bias = self.create_parameter([1, config.vocab_size], is_bias=True)
        self.encoder = nn.LayerList([EncoderLayer(config) for _ in range(config.encoder_layers)])
        self.decoder = nn.LayerList([DecoderLayer(config) for _ in range(config.decoder_layers)])

    def load_marian(self, weights: dict[str, Floats]) -> None:
        for name, parameter in self.named_parameters():
            stored_name = name.replace("coder.", "coder.layers.", 1)
            if stored_name not in weights:
                raise ValueError(f"the weights lack {stored_name}")
            # Linear weights are stored [out, in]; Paddle's are [in, out].
            array = weights[stored_name].T if stored_name != name else weights[stored_name]
            if list(array.shape) != list(parameter.shape):
                raise ValueError(f"{stored_name} has another size than config.json says")
            parameter.set_value(np.ascontiguousarray(array))

    def encode(self, ids: Tensor, positions: Tensor, mask: Tensor) -> list[Tensor]:
        """Returns each decoder layer's cross-attention keys and values, [B, H, S, D].

        ids [B, S]; positions [S, W]; mask [B, 1, 1, S], very negative over padding.
        """
        x = self.shared(ids) * self.scale + positions
        for layer in self.encoder:
            x = layer(x, mask)
        memory = []
        for layer in self.decoder:
            memory += layer.encoder_attn.keys_and_values(x)
        return memory

    def step(
        self, ids: Tensor, position: Tensor, mask: Tensor, memory: list[Tensor], past: list[Tensor]
    ) -> list[Tensor]:
        """Returns the logits [B, vocabulary], then `past` [B, H, T, D] grown by one position."""
        x = self.shared(ids) * self.scale + position
        grown = []
        for index, layer in enumerate(self.decoder):
            pair = slice(2 * index, 2 * index + 2)
            x, cache = layer(x, mask, memory[pair], past[pair])
            grown += cache
        logits = paddle.matmul(x.squeeze(1), self.shared.weight, transpose_y=True)
        return [logits + self.final_logits_bias, *grown]
