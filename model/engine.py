"""Serves a Transformer as two static graphs under Paddle Inference: the encoder and one step."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import Tensor, inference, nn
from paddle.static import InputSpec

from model.checkpoint import CheckpointError, MarianConfig, read_weights
from model.network import Floats, Ids
from model.transformer import Transformer, sinusoids

NEVER = -1e9  # added to a score, it makes the softmax give zero


class Method(nn.Layer):
    """Paddle exports a layer's `forward`; this makes one method of the network that."""

    def __init__(self, network: Transformer, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, inputs: list[Any]) -> Any:
        return getattr(self.network, self.name)(*inputs)


def compile_graph(
    method: Method, inputs: list[Any], threads: int
) -> Callable[[list[Tensor]], list[Tensor]]:
    with tempfile.TemporaryDirectory() as folder:
        static = paddle.jit.to_static(method, [inputs], full_graph=True)
        paddle.jit.save(static, f"{folder}/graph")
        config = inference.Config(f"{folder}/graph.json", f"{folder}/graph.pdiparams")
        config.disable_glog_info()
        config.disable_onednn()  # no faster than MKL in float32, and slower on one row
        config.set_cpu_math_library_num_threads(threads)
        predictor = inference.create_predictor(config)
    # Outputs live in the predictor's own buffers, which its next run overwrites.
    return lambda tensors: [output.clone() for output in predictor.run(tensors)]


class MarianEngine:
    def __init__(self, folder: Path, config: MarianConfig, threads: int) -> None:
        self.start_id = config.decoder_start_token_id
        self.end_id = config.eos_token_id
        self.pad_id = config.pad_token_id
        self.max_length = config.max_position_embeddings
        self.positions = sinusoids(self.max_length, config.d_model)

        weights = read_weights(folder)
        network = Transformer(config)
        try:
            network.load_marian(weights)
        except ValueError as error:
            raise CheckpointError(folder, str(error)) from error
        weights["final_logits_bias"][0, self.pad_id] = NEVER
        network.final_logits_bias.set_value(weights["final_logits_bias"])
        network.eval()

        heads = config.decoder_attention_heads
        cache_shape = [None, heads, None, config.d_model // heads]
        memory, past = (
            [InputSpec(cache_shape, name=f"{name}{i}") for i in range(2 * config.decoder_layers)]
            for name in ("memory", "past")
        )
        positions = InputSpec([None, config.d_model], name="positions")
        mask = InputSpec([None, 1, 1, None], name="mask")
        source, token = InputSpec([None, None], "int64", "ids"), InputSpec([None, 1], "int64", "id")
        self.run_encoder = compile_graph(
            Method(network, "encode"), [source, positions, mask], threads
        )
        self.run_step = compile_graph(
            Method(network, "step"), [token, positions, mask, memory, past], threads
        )

    def encode(self, sources: Sequence[Sequence[int]]) -> "KeyValueCache":
        length = max(map(len, sources))
        ids = np.full((len(sources), length), self.pad_id, np.int64)
        padding = np.full((len(sources), 1, 1, length), NEVER, np.float32)
        for row, source in enumerate(sources):
            ids[row, : len(source)] = source
            padding[row, ..., : len(source)] = 0
        mask = paddle.to_tensor(padding)
        positions = paddle.to_tensor(self.positions[:length])
        return KeyValueCache(self, mask, self.run_encoder([paddle.to_tensor(ids), positions, mask]))


class KeyValueCache:
    def __init__(self, engine: MarianEngine, mask: Tensor, memory: list[Tensor]) -> None:
        self.engine, self.mask, self.memory = engine, mask, memory
        rows, heads, _, depth = memory[0].shape
        self.past = [paddle.zeros([rows, heads, 0, depth]) for _ in memory]
        self.length = 0

    def step(self, tokens: Ids) -> Floats:
        ids = paddle.to_tensor(tokens[:, None])
        position = paddle.to_tensor(self.engine.positions[self.length, None])
        inputs = [ids, position, self.mask, *self.memory, *self.past]
        logits, *self.past = self.engine.run_step(inputs)
        self.length += 1
        return np.asarray(logits.numpy(), np.float32)

    def keep(self, rows: Ids) -> None:
        index = paddle.to_tensor(rows)
        self.mask = paddle.gather(self.mask, index)
        self.memory = [paddle.gather(tensor, index) for tensor in self.memory]
        self.past = [paddle.gather(tensor, index) for tensor in self.past]
