"""The network, written against a few operators. Layers are named as in the checkpoint.

Shapes: B sentences, S source length, T target length, N tokens, W width, H heads, D = W / H.
Tokens lie end to end, as [N, W]; packing.py makes the indexes that lead to attention and back.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from model.decoding.protocols import Floats
from model.networks.transformer.config import MarianConfig

Value = Any  # a tensor when run eagerly, and its name while a graph is written


class Operators(Protocol):
    def project(self, x: Value, *layers: str) -> list[Value]:
        """Several linear layers of one size, on the same input."""

    def feed_forward(self, x: Value, first: str, activation: str, second: str) -> Value: ...
    def add_and_norm(self, x: Value, change: Value, layer: str) -> Value: ...
    def reshape(self, x: Value, *shape: int) -> Value: ...
    def lookup(self, rows: Value, index: Value) -> Value: ...
    def relu(self, x: Value) -> Value: ...
    def accumulate(self, past: Value, values: Value, gates: Value) -> Value:
        """Along axis 1, cell = f · cell + (1 - f) · value, where f is the gate's sigmoid.

        The cell starts as `past`, or as zero if that is None. Returns it at each position.
        """

    def append(self, past: Value, latest: Value) -> Value: ...
    def mix(self, queries: Value, keys: Value, values: Value, mask: Value, scale: float) -> Value:
        """Scaled dot-product attention. The mask, if not None, is added to the scores."""


class AttentionLayout(NamedTuple):
    """With no indexes, each sentence has one token."""

    mask: Value = None  # [B·H, T, S]
    spread: Value = None
    collect: Value = None


def sinusoids(config: MarianConfig) -> Floats:
    """The sines are in the first half of each position's vector, and the cosines in the second."""
    half = config.d_model // 2
    exponents = np.arange(half) / (half - 1 if config.is_recurrent else half)
    angles = np.arange(config.max_position_embeddings)[:, None] / 10000**exponents
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def weight_shapes(config: MarianConfig) -> dict[str, tuple[int, ...]]:
    width = config.d_model
    layers: dict[str, tuple[int, ...]] = {}
    for stack, count, inner in (
        ("encoder", config.encoder_layers, config.encoder_ffn_dim),
        ("decoder", config.decoder_layers, config.decoder_ffn_dim),
    ):
        first = "rnn" if stack == "decoder" and config.is_recurrent else "self_attn"
        sublayers = [first, "encoder_attn"] if stack == "decoder" else [first]
        for block in (f"{stack}.layers.{n}" for n in range(count)):
            for name in sublayers:
                parts = ["value", "forget"] if name == "rnn" else [*"qkv", "out"]
                layers |= {f"{block}.{name}.{part}_proj": (width, width) for part in parts}
            layers |= {f"{block}.{name}_layer_norm": (width,) for name in [*sublayers, "final"]}
            layers |= {f"{block}.fc1": (inner, width), f"{block}.fc2": (width, inner)}
    return {
        config.source_embeddings: (config.vocab_size, width),
        config.target_embeddings: (config.target_size, width),
        "final_logits_bias": (1, config.target_size),
        **{f"{name}.weight": shape for name, shape in layers.items()},
        **{f"{n}.bias": shape[:1] for n, shape in layers.items() if not n.endswith("value_proj")},
    }


class Transformer:
    """From embedded tokens to the decoder's output. Every block is post-norm."""

    def __init__(self, config: MarianConfig, operators: Operators) -> None:
        self.config, self.ops = config, operators
        self.depth = config.d_model // config.heads
        self.encoder = [f"encoder.layers.{n}" for n in range(config.encoder_layers)]
        self.decoder = [f"decoder.layers.{n}" for n in range(config.decoder_layers)]

    def encode(self, x: Value, layout: AttentionLayout) -> list[Value]:
        """Returns each decoder layer's cross-attention keys and values, [B·H, S, D]."""
        for block in self.encoder:
            x = self.feed_forward(self.attend_to_self(x, block, layout, ())[0], block)
        layers = [f"{block}.encoder_attn.{part}_proj" for block in self.decoder for part in "kv"]
        return self.by_head(x, layers, layout)

    def decode(
        self,
        x: Value,
        layout: AttentionLayout,
        memory: list[Value],
        cross: Value,
        past: list[Value],
    ) -> list[Value]:
        """All positions at once, or one after those in `past`. `cross` hides source padding.

        Returns the output, then what the next step needs as `past`, each [B·H, T, D]: every
        layer's keys and values so far, or its cell.
        """
        seen = []
        for index, block in enumerate(self.decoder):
            pair = slice(2 * index, 2 * index + 2)
            if self.config.is_recurrent:
                x, *grown = self.recur(x, block, layout, past[index] if past else None)
            else:
                x, *grown = self.attend_to_self(x, block, layout, past[pair])
            seen += grown
            name = f"{block}.encoder_attn"
            queries = self.by_head(x, [f"{name}.q_proj"], layout)
            x = self.attend(x, name, queries + memory[pair], layout._replace(mask=cross))
            x = self.feed_forward(x, block)
        return [x, *seen]

    def by_head(
        self, x: Value, layers: list[str], layout: AttentionLayout
    ) -> list[Value]:  # [B·H, T, D]
        ops, projected = self.ops, self.ops.project(x, *layers)
        if layout.spread is None:
            return [ops.reshape(part, -1, 1, self.depth) for part in projected]
        # A lookup pads and transposes in one copy, and faster than Paddle's transpose alone.
        return [ops.lookup(ops.reshape(part, -1, self.depth), layout.spread) for part in projected]

    def by_token(self, x: Value, layout: AttentionLayout) -> Value:  # [N, W]
        if layout.collect is not None:
            x = self.ops.lookup(self.ops.reshape(x, -1, self.depth), layout.collect)
        return self.ops.reshape(x, -1, self.config.d_model)

    def recur(self, x: Value, block: str, layout: AttentionLayout, past: Value) -> list[Value]:
        """A simpler simple recurrent unit (SSRU). It has no heads, but that shape suits it too."""
        ops, name = self.ops, f"{block}.rnn"
        values, gates = self.by_head(x, [f"{name}.value_proj", f"{name}.forget_proj"], layout)
        cells = ops.accumulate(past, values, gates)
        change = self.by_token(ops.relu(cells), layout)
        return [ops.add_and_norm(x, change, f"{name}_layer_norm"), cells]

    def attend_to_self(
        self, x: Value, block: str, layout: AttentionLayout, past: Sequence[Value]
    ) -> list[Value]:
        name = f"{block}.self_attn"
        queries, *seen = self.by_head(x, [f"{name}.{part}_proj" for part in "qkv"], layout)
        if past:
            seen = list(map(self.ops.append, past, seen))
        return [self.attend(x, name, [queries, *seen], layout), *seen]

    def attend(self, x: Value, name: str, parts: list[Value], layout: AttentionLayout) -> Value:
        ops, (queries, keys, values) = self.ops, parts
        mixed = ops.mix(queries, keys, values, layout.mask, self.depth**-0.5)
        (change,) = ops.project(self.by_token(mixed, layout), f"{name}.out_proj")
        return ops.add_and_norm(x, change, f"{name}_layer_norm")

    def feed_forward(self, x: Value, block: str) -> Value:
        activation = self.config.activation_function
        change = self.ops.feed_forward(x, f"{block}.fc1", activation, f"{block}.fc2")
        return self.ops.add_and_norm(x, change, f"{block}.final_layer_norm")
