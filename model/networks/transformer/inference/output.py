"""The output layer: from the decoder's vectors to the likeliest next tokens.

Chinese seldom needs the English half of the vocabulary, so a shortlist without it is tried first.
Single letters stay in it. If they draw any weight, a name may be coming: all pieces are scored.
"""

import numpy as np

from model.decoding.protocols import Floats, TopTokens, likeliest
from model.networks.checkpoint import MarianConfig
from model.networks.tensors import tensor, view
from model.networks.transformer.inference.sizes import STEP_ROWS, VECTOR, round_up
from model.networks.transformer.inference.static import Build, StaticOperators
from model.networks.transformer.vocabulary import Shortlist

BARRED = -1e4
# With the bundled model, 2-6% of steps pass this, and 1 in 30,000 should have and did not.
LETTERS_SHARE = 0.01


class Head:
    """Gives the probabilities of some pieces, which hold until its next call."""

    def __init__(self, matrix: Floats, bias: Floats, build: Build) -> None:
        spare = -len(bias) % VECTOR  # rows of whole vectors are a quarter quicker
        matrix = np.pad(matrix, [(0, spare), (0, 0)])
        bias = np.pad(bias, (0, spare), constant_values=BARRED)
        ops = StaticOperators({"output.weight": matrix, "output.bias": bias}, build)
        (logits,) = ops.project(ops.input(), "output")
        # To oneDNN, an image's channels are axis 1 too. `is_test` spares a pass over the result.
        ops.add(
            "softmax", {"X": [logits]}, {"Out": [logits]}, axis=1, use_onednn=True, is_test=True
        )
        self.run = ops.compile([logits], build.threads)
        self.shape = (*ops.token_axes, matrix.shape[1])

    def __call__(self, x: Floats) -> Floats:
        padded = np.zeros((round_up(len(x), STEP_ROWS), x.shape[1]), np.float32)
        padded[: len(x)] = x
        (probabilities,) = self.run([tensor(padded.reshape(self.shape))])
        return view(probabilities).reshape(len(padded), -1)[: len(x)]


class OutputLayer:
    def __init__(
        self,
        config: MarianConfig,
        weights: dict[str, Floats],
        shortlist: Shortlist | None,
        build: Build,
    ) -> None:
        # Taking the mean row away changes no probability, and leaves smaller numbers to round.
        matrix = weights["shared.weight"] - weights["shared.weight"].mean(axis=0)
        bias = weights["final_logits_bias"][0].copy()
        bias[config.pad_token_id] = BARRED
        self.whole, self.shortlist = Head(matrix, bias, build), shortlist
        if shortlist:
            self.short = Head(matrix[shortlist.ids], bias[shortlist.ids], build)

    def choose(self, x: Floats, openers: list[int], count: int) -> list[TopTokens]:
        """A row's choices never depend on the other rows."""
        found: dict[int, TopTokens] = {}
        if self.shortlist and self.shortlist.chinese_id in openers:
            rows = [row for row, token in enumerate(openers) if token == self.shortlist.chinese_id]
            probabilities, ids = self.short(x[rows]), self.shortlist.ids
            shares = probabilities[:, : self.shortlist.letters].sum(axis=1).tolist()
            for row, share, best in zip(rows, shares, likeliest(probabilities, count), strict=True):
                if share < LETTERS_SHARE:
                    found[row] = [(ids[column], score) for column, score in best]
        if rows := [row for row in range(len(x)) if row not in found]:
            found.update(zip(rows, likeliest(self.whole(x[rows]), count), strict=True))
        return [found[row] for row in range(len(x))]
