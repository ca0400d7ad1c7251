"""Greedy and beam search over any network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.decoding.protocols import Network
from model.translation import Pause, no_pause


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


def close_ranks(count: int, leaving: list[int]) -> list[int]:
    """The rows that stay. The last ones fill the gaps, so that few have to be copied."""
    rows = list(range(count))
    for row in reversed(leaving):
        rows[row] = rows[-1]
        rows.pop()
    return rows


def greedy(
    network: Network, sources: Sequence[Sequence[int]], pause: Pause = no_pause
) -> list[Hypothesis]:
    state = network.encode(sources)
    limits = [length_limit(network, source) for source in sources]
    written: list[list[int]] = [[] for _ in sources]
    totals = [0.0] * len(sources)
    live = list(range(len(sources)))  # the source that each row of the state belongs to
    tokens = [network.start_id] * len(sources)
    while live:
        pause()
        leaving = []
        for row, ((token, score),) in enumerate(state.step(np.array(tokens), 1)):
            index = live[row]
            totals[index] += score
            if token != network.end_id:
                written[index].append(token)
            if token == network.end_id or len(written[index]) >= limits[index]:
                leaving.append(row)
        if leaving:
            staying = close_ranks(len(live), leaving)
            if live := [live[row] for row in staying]:
                state.keep(np.array(staying))
        tokens = [written[index][-1] for index in live]
    return [
        Hypothesis(ids, total, len(ids) < limit)
        for ids, total, limit in zip(written, totals, limits, strict=True)
    ]


def beam(
    network: Network, sources: Sequence[Sequence[int]], width: int, pause: Pause = no_pause
) -> list[list[Hypothesis]]:
    """Returns `width` hypotheses for each source, best first. Each one that ends frees no slot."""
    state = network.encode(sources)
    results: list[list[Hypothesis]] = [[] for _ in sources]
    # For each unfinished source, the prefixes that its rows of the state hold, in order.
    beams = {index: [Hypothesis([], 0.0, False)] for index in range(len(sources))}
    tokens = [network.start_id] * len(sources)
    while beams:
        pause()
        best = state.step(np.array(tokens), width)
        first_row, parents, tokens = 0, [], []
        for index, prefixes in list(beams.items()):
            choices = [
                (prefix.log_probability + score, row, token)
                for row, prefix in enumerate(prefixes)
                for token, score in best[first_row + row]
            ]
            longer = []
            for total, row, token in sorted(choices, reverse=True)[: width - len(results[index])]:
                ended = token == network.end_id
                ids = prefixes[row].ids if ended else [*prefixes[row].ids, token]
                hypothesis = Hypothesis(ids, total, ended)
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
