"""The Transformer's operators as a static graph, with linear layers in float32 or in 8 bits."""

from typing import Any

import numpy as np

from model.decoding.protocols import Floats
from model.networks.transformer.inference.program import Program
from model.networks.transformer.inference.ranges import Ranges

# Without VNNI, a CPU sums two products in 16 bits, which a weight of over 7 bits could overflow.
WEIGHT_STEPS = 63
INPUT_STEPS = 255


class StaticOperators(Program):
    def __init__(self, weights: dict[str, Floats], ranges: Ranges, epsilon: float = 0) -> None:
        """The layers that `ranges` names run in 8 bits. `epsilon` is that of layer norms."""
        super().__init__()
        self.weights, self.ranges, self.epsilon = weights, ranges, epsilon

    def apply(self, kind: str, *inputs: str, **options: Any) -> str:
        result = self.variable()
        slots = {slot: [name] for slot, name in zip("XY", inputs, strict=False)}
        self.add(kind, slots, {"Out": [result]}, **options)
        return result

    def grid(self, layer: str) -> tuple[float, int]:
        """The scale and the zero point that put a layer's input between 0 and 255."""
        low, high = self.ranges[layer]
        scale = INPUT_STEPS / (high - low)
        return scale, round(-low * scale)

    def quantise(self, x: str, layer: str) -> str:
        if layer not in self.ranges:
            return x
        result, (scale, zero) = self.variable("UINT8"), self.grid(layer)
        options = {"is_negative_input": False, "output_format": "NCHW", "use_onednn": True}
        self.add(
            "quantize",
            {"Input": [x]},
            {"Output": [result]},
            Scale=scale,
            Shift=1.0 * zero,
            **options,
        )
        return result

    def linear(self, x: str, *layers: str, relu_into: str | None = None) -> str:
        """Takes a quantised input. With `relu_into`, it gives the one that that layer takes."""
        matrices = {layer: self.weights[f"{layer}.weight"] for layer in layers}
        biases = [self.weights.get(f"{n}.bias", np.zeros(len(m))) for n, m in matrices.items()]
        matrix = np.concatenate([*matrices.values()], dtype=np.float32)
        bias = np.concatenate(biases, dtype=np.float32)
        options: dict[str, Any] = {"activation_type": "relu" if relu_into else ""}
        if rounded := layers[0] in self.ranges:
            scale, zero = self.grid(layers[0])
            scales = WEIGHT_STEPS / np.abs(matrix).max(axis=1).clip(1e-6)
            matrix = np.rint(matrix * scales[:, None]) / scales[:, None]
            bias -= matrix.sum(axis=1) * zero / scale
            options |= {
                "use_onednn": True,
                "onednn_data_type": "int8",
                "Scale_in": scale,
                "Scale_weights": scales.tolist(),
                "Scale_out": self.grid(relu_into)[0] if relu_into else 1.0,
                "force_fp32_output": not relu_into,
            }
        result = self.variable("UINT8" if rounded and relu_into else "FP32")
        inputs = {"Input": [x], "Bias": [self.constant(bias)], "W": [self.constant(matrix.T)]}
        self.add("fc", inputs, {"Out": [result]}, in_num_col_dims=1, **options)
        return result

    def project(self, x: str, *layers: str) -> list[str]:
        fused = self.linear(self.quantise(x, layers[0]), *layers)
        if len(layers) == 1:
            return [fused]
        parts = [self.variable() for _ in layers]
        self.add("split", {"X": [fused]}, {"Out": parts}, num=len(parts), axis=1)
        return parts

    def feed_forward(self, x: str, first: str, activation: str, second: str) -> str:
        if activation == "relu":
            inner = self.linear(self.quantise(x, first), first, relu_into=second)
            return self.linear(inner, second)
        activation = "silu" if activation == "swish" else activation
        return self.project(self.apply(activation, *self.project(x, first)), second)[0]

    def add_and_norm(self, x: str, change: str, layer: str) -> str:
        inputs = {
            "X": [self.apply("elementwise_add", x, change)],
            "Scale": [self.constant(self.weights[f"{layer}.weight"])],
            "Bias": [self.constant(self.weights[f"{layer}.bias"])],
        }
        outputs = {slot: [self.variable()] for slot in ("Y", "Mean", "Variance")}
        self.add("layer_norm", inputs, outputs, begin_norm_axis=1, epsilon=self.epsilon)
        return outputs["Y"][0]

    def reshape(self, x: str, *shape: int) -> str:
        """In place, with no copy: nothing reads the old shape afterwards."""
        self.add("reshape2", {"X": [x]}, {"Out": [x], "XShape": [self.variable()]}, shape=[*shape])
        return x

    def lookup(self, rows: str, index: str) -> str:
        result = self.variable()
        self.add("gather_nd", {"X": [rows], "Index": [index]}, {"Out": [result]})
        return result

    def relu(self, x: str) -> str:
        return self.apply("relu", x)

    def accumulate(self, past: str, values: str, gates: str) -> str:
        """For one position. As with `append`, the result is one more input."""
        distance = self.apply("elementwise_sub", past, values)
        kept, result = (
            self.apply("elementwise_mul", self.apply("sigmoid", gates), distance),
            self.input(),
        )
        self.add("elementwise_add", {"X": [values], "Y": [kept]}, {"Out": [result]})
        return result

    def append(self, past: str, latest: str) -> str:
        """The result is one more input. Given an empty one, it gets a buffer that it can keep."""
        result = self.input()
        self.add("concat", {"X": [past, latest]}, {"Out": [result]}, axis=1)
        return result

    def mix(self, queries: str, keys: str, values: str, mask: str | None, scale: float) -> str:
        scores = self.apply("matmul", queries, keys, transpose_Y=True, alpha=scale)
        if mask:
            scores = self.apply("elementwise_add", scores, mask)
        return self.apply("matmul", self.apply("softmax", scores), values)
