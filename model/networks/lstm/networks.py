"""The LSTM encoder/decoders. The same eager code trains and serves.

Shapes: B sentences, S source length, T target length, H hidden size, E embedding size.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional

from model.decoding.protocols import Example, Floats, Ids, TopTokens, likeliest
from model.networks.lstm.vocabulary import LstmVocabulary
from model.networks.parameters import as_parameters
from model.networks.tensors import tensor
from model.store.manifest import Architecture

HIDDEN, EMBEDDING = 256, 128
GATES = 4 * HIDDEN
NEVER = -1e9

LstmState = list[Tensor]  # the hidden state, the cell, then what else is needed; each has B rows
Shapes = dict[str, tuple[int, ...]]


def padded(sentences: Sequence[Sequence[int]]) -> tuple[Tensor, Floats]:
    """The ids by time, [T, B], and 1 where there is a token, [B, T]."""
    lengths = np.array([len(sentence) for sentence in sentences])
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(real.shape, np.int64)
    ids[real] = np.concatenate(sentences)
    return paddle.to_tensor(ids.T.copy()), real.astype(np.float32)


class Lstm(ABC):
    max_length = 512

    def __init__(
        self, vocabulary: LstmVocabulary, weights: dict[str, Floats], training: bool
    ) -> None:
        self.weights = as_parameters(weights, training)
        self.start_id, self.end_id = vocabulary.start_id, vocabulary.end_id
        self.barred = vocabulary.barred

    @staticmethod
    def shapes(vocabulary: LstmVocabulary) -> Shapes:
        return {
            **{f"{side}.recurrent": (HIDDEN, GATES) for side in ("encoder", "decoder")},
            **{f"{side}.bias": (GATES,) for side in ("encoder", "decoder")},
            "output.weight": (HIDDEN, len(vocabulary.target)),
            "output.bias": (len(vocabulary.target),),
        }

    @classmethod
    def random_weights(cls, vocabulary: LstmVocabulary) -> dict[str, Floats]:
        random, weights = np.random.default_rng(0), {}
        for name, shape in cls.shapes(vocabulary).items():
            spread = 0.5 if name.endswith(".table") else (len(shape) - 1) * (3 * shape[0]) ** -0.5
            weights[name] = random.normal(0, spread, shape).astype(np.float32)
        for side in ("encoder", "decoder"):
            weights[f"{side}.bias"][HIDDEN : 2 * HIDDEN] = 1  # the forget gate starts open
        return weights

    @abstractmethod
    def gate_inputs(self, side: str, ids: Tensor) -> Tensor:
        """What the tokens add to the four gates, [..., 4H]."""

    @abstractmethod
    def start(self, sources: Sequence[Sequence[int]]) -> LstmState: ...

    def advance(self, state: LstmState, gates: Tensor) -> LstmState:
        return self.cell("decoder", state, gates)

    def cell(self, side: str, state: LstmState, gates: Tensor) -> LstmState:
        hidden, cell, *rest = state
        gates = gates + paddle.matmul(hidden, self.weights[f"{side}.recurrent"])
        admit, keep, new, emit = gates.split(4, axis=1)
        cell = functional.sigmoid(keep) * cell + functional.sigmoid(admit) * paddle.tanh(new)
        return [functional.sigmoid(emit) * paddle.tanh(cell), cell, *rest]

    def read(self, ids: Tensor) -> list[LstmState]:
        """The encoder's state after each position."""
        states = [[paddle.zeros([ids.shape[1], HIDDEN])] * 2]
        for gates in paddle.unstack(self.gate_inputs("encoder", ids)):
            states.append(self.cell("encoder", states[-1], gates))
        return states[1:]

    def output(self, hidden: Tensor) -> Tensor:
        return paddle.matmul(hidden, self.weights["output.weight"]) + self.weights["output.bias"]

    def logits(self, examples: Sequence[Example]) -> Tensor:
        """For each target token in turn, given those before it. Padding has no row."""
        state, outputs = self.start([source for source, _ in examples]), []
        ids, real = padded([[self.start_id, *target[:-1]] for _, target in examples])
        for gates in paddle.unstack(self.gate_inputs("decoder", ids)):
            state = self.advance(state, gates)
            outputs.append(state[0])
        rows, times = np.nonzero(real)
        index = paddle.to_tensor(times * len(examples) + rows)
        return self.output(paddle.gather(paddle.concat(outputs), index))

    def encode(self, sources: Sequence[Sequence[int]]) -> "LstmDecoderState":
        return LstmDecoderState(self, self.start(sources))


class LstmDecoderState:
    def __init__(self, network: Lstm, state: LstmState) -> None:
        self.network, self.state = network, state

    def step(self, tokens: Ids, count: int) -> list[TopTokens]:
        network = self.network
        gates = network.gate_inputs("decoder", tensor(tokens))
        self.state = network.advance(self.state, gates)
        probabilities: Floats = functional.softmax(network.output(self.state[0])).numpy()
        probabilities[:, network.barred] = 0
        return likeliest(probabilities, count)

    def keep(self, rows: Ids) -> None:
        index = tensor(rows)
        self.state = [paddle.gather(part, index) for part in self.state]


class AttentionLstm(Lstm):
    """A linear layer over two joined vectors is kept as its two halves, to work each out once."""

    @staticmethod
    def shapes(vocabulary: LstmVocabulary) -> Shapes:
        return Lstm.shapes(vocabulary) | {
            "encoder.table": (len(vocabulary.source), EMBEDDING),
            "decoder.table": (len(vocabulary.target), EMBEDDING),
            "encoder.input": (EMBEDDING, GATES),
            "decoder.input": (EMBEDDING, GATES),
            "decoder.context": (HIDDEN, GATES),
            "attention.source": (HIDDEN, HIDDEN),
            "attention.state": (HIDDEN, HIDDEN),
            "attention.bias": (HIDDEN,),
            "attention.score": (HIDDEN, 1),
        }

    def gate_inputs(self, side: str, ids: Tensor) -> Tensor:
        embedded = functional.embedding(ids, self.weights[f"{side}.table"])
        return paddle.matmul(embedded, self.weights[f"{side}.input"]) + self.weights[f"{side}.bias"]

    def start(self, sources: Sequence[Sequence[int]]) -> LstmState:
        ids, real = padded(sources)
        outputs = paddle.stack([hidden for hidden, _ in self.read(ids)], axis=1)  # [B, S, H]
        keys = paddle.matmul(outputs, self.weights["attention.source"])
        mask, zeros = paddle.to_tensor((1 - real) * NEVER), paddle.zeros([len(sources), HIDDEN])
        return [zeros, zeros, outputs, keys + self.weights["attention.bias"], mask]

    def advance(self, state: LstmState, gates: Tensor) -> LstmState:
        hidden, _, outputs, keys, mask = state
        query = paddle.matmul(hidden, self.weights["attention.state"])
        # Stacked, since Paddle's CPU kernels broadcast along a middle axis slowly.
        energies = paddle.tanh(keys + paddle.stack([query] * mask.shape[1], axis=1))
        scores = paddle.matmul(energies, self.weights["attention.score"]).reshape(mask.shape)
        context = paddle.matmul(functional.softmax(scores + mask).unsqueeze(1), outputs).squeeze(1)
        gates = gates + paddle.matmul(context, self.weights["decoder.context"])
        return self.cell("decoder", state, gates)


class CharacterLstm(Lstm):
    """A one-hot vector times the input matrix is a row of that matrix, so it is looked up."""

    @staticmethod
    def shapes(vocabulary: LstmVocabulary) -> Shapes:
        return Lstm.shapes(vocabulary) | {
            "encoder.table": (len(vocabulary.source) + 1, GATES),
            "decoder.table": (len(vocabulary.target), GATES),
        }

    def gate_inputs(self, side: str, ids: Tensor) -> Tensor:
        unknown = -1 if side == "encoder" else None  # the last row reads as zeros
        rows = functional.embedding(ids, self.weights[f"{side}.table"], padding_idx=unknown)
        return rows + self.weights[f"{side}.bias"]

    def start(self, sources: Sequence[Sequence[int]]) -> LstmState:
        """From each source's last character, not from the padding after it."""
        states = self.read(padded(sources)[0])
        last = [(len(source) - 1) * len(sources) + row for row, source in enumerate(sources)]
        index = paddle.to_tensor(last)
        return [paddle.gather(paddle.concat(part), index) for part in zip(*states, strict=True)]


NETWORKS: dict[Architecture, type[Lstm]] = {
    Architecture.ATTENTION_LSTM: AttentionLstm,
    Architecture.CHAR_LSTM: CharacterLstm,
}
