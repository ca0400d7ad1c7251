"""Greedy and beam search over any network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.network import Floats, Network


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # without the end token
    log_probability: float
    finished: bool  # False: cut off at the length limit

    @property
    def steps(self) -> int:
        return len(self.ids) + self.finished

    @property
    def score(self) -> float:
        return self.log_probability / self.steps


def length_limit(network: Network, source: Sequence[int]) -> int:
    return min(2 * len(source) + 8, network.max_length)


def logarithm(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, np.float32(1e-30)))


def greedy(network: Network, sources: Sequence[Sequence[int]]) -> list[Hypothesis]:
    state = network.encode(sources)
    limits = np.array([length_limit(network, source) for source in sources])
    written = np.zeros((len(sources), limits.max()), np.int64)
    lengths = np.zeros(len(sources), np.int64)
    totals = np.zeros(len(sources))
    live = np.arange(len(sources))  # the source that each row of the state belongs to
    tokens = np.full(len(sources), network.start_id, np.int64)
    while len(live):
        probabilities = state.step(tokens)
        tokens = probabilities.argmax(axis=1)
        totals[live] += logarithm(probabilities[np.arange(len(live)), tokens])
        written[live, lengths[live]] = tokens
        lengths[live] += tokens != network.end_id
        going = np.flatnonzero((tokens != network.end_id) & (lengths[live] < limits[live]))
        if 0 < len(going) < len(live):
            state.keep(going)
        live, tokens = live[going], tokens[going]
    return [
        Hypothesis(row[:length].tolist(), float(total), bool(length < limit))
        for row, length, total, limit in zip(written, lengths, totals, limits, strict=True)
    ]


def beam(network: Network, sources: Sequence[Sequence[int]], width: int) -> list[list[Hypothesis]]:
    """Returns `width` hypotheses for each source, best first. Each one that ends frees no slot."""
    state = network.encode(sources)
    results: list[list[Hypothesis]] = [[] for _ in sources]
    # For each unfinished source, the prefixes that its rows of the state hold, in order.
    beams = {index: [Hypothesis([], 0.0, False)] for index in range(len(sources))}
    tokens = [network.start_id] * len(sources)
    while beams:
        scores = logarithm(state.step(np.array(tokens, np.int64)))
        first_row, parents, tokens = 0, [], []
        for index, prefixes in list(beams.items()):
            so_far = np.array([[prefix.log_probability] for prefix in prefixes], np.float32)
            totals = scores[first_row : first_row + len(prefixes)] + so_far
            room = width - len(results[index])
            longer = []
            for choice in np.argpartition(totals.ravel(), -room)[-room:].tolist():
                row, token = divmod(choice, totals.shape[1])
                ended = token == network.end_id
                ids = prefixes[row].ids if ended else [*prefixes[row].ids, token]
                hypothesis = Hypothesis(ids, float(totals[row, token]), ended)
                if ended or len(ids) >= length_limit(network, sources[index]):
                    results[index].append(hypothesis)
                else:
                    longer.append(hypothesis)
                    parents.append(first_row + row)
                    tokens.append(token)
            first_row += len(prefixes)
            beams[index] = longer
            if not longer:
                del beams[index]
        if parents:
            state.keep(np.array(parents, np.int64))
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in results]
