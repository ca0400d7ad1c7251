"""The output layer: from the decoder's vectors to the probabilities of the next token."""

import numpy as np

from model.decoding.protocols import Floats
from model.networks.tensors import tensor, view
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.inference.ranges import Ranges
from model.networks.transformer.inference.sizes import STEP_ROWS, VECTOR, round_up
from model.networks.transformer.inference.static import StaticOperators

BARRED = -1e4


class OutputLayer:
    """Its result holds until its next call."""

    def __init__(
        self, config: MarianConfig, weights: dict[str, Floats], ranges: Ranges, threads: int
    ) -> None:
        # Taking the mean row away changes no probability, and leaves smaller numbers to round.
        matrix = weights[config.target_embeddings] - weights[config.target_embeddings].mean(axis=0)
        bias = weights["final_logits_bias"][0].copy()
        bias[config.pad_token_id] = BARRED
        spare = -len(bias) % VECTOR  # rows of whole vectors are a quarter quicker
        matrix = np.pad(matrix, [(0, spare), (0, 0)])
        bias = np.pad(bias, (0, spare), constant_values=BARRED)
        ops = StaticOperators({"output.weight": matrix, "output.bias": bias}, ranges)
        (logits,) = ops.project(ops.input(), "output")
        # oneDNN's softmax reads its shape from the layer before it, which must be oneDNN's too.
        # Otherwise it would keep the first shape that it saw, and skip a larger batch's last rows.
        ops.operations[-1].options["use_onednn"] = True
        # `is_test` spares a pass over the result.
        ops.add(
            "softmax", {"X": [logits]}, {"Out": [logits]}, axis=1, use_onednn=True, is_test=True
        )
        self.run = ops.compile([logits], threads)

    def __call__(self, x: Floats) -> Floats:
        padded = np.zeros((round_up(len(x), STEP_ROWS), x.shape[1]), np.float32)
        padded[: len(x)] = x
        (probabilities,) = self.run([tensor(padded)])
        return view(probabilities)[: len(x)]
