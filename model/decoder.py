"""Sentences in, candidate translations out, in batches of similar length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from model.language import Language
from model.network import Network
from model.search import Hypothesis, beam, greedy
from model.vocabulary import Vocabulary

BATCH_TOKENS = 2048
BATCH_ROWS = 128


@dataclass(frozen=True)
class Candidate:
    text: str
    hypothesis: Hypothesis


def batches_by_length(lengths: dict[int, int], rows_each: int) -> Iterator[list[int]]:
    """Groups the keys so that no batch, padding included, passes the row and token budgets."""
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__):
        rows = (len(batch) + 1) * rows_each
        if batch and (rows > BATCH_ROWS or rows * lengths[index] > BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@dataclass(frozen=True)
class Decoder:
    network: Network
    vocabulary: Vocabulary

    def decode(
        self, sentences: Sequence[tuple[str, Language]], beam_width: int = 1
    ) -> list[list[Candidate]]:
        """Best first. A sentence too long for the network gets no candidate, never a cut one."""
        distinct = list(dict.fromkeys(sentences))
        sources = [self.vocabulary.encode(text, into) for text, into in distinct]
        lengths = {
            index: len(source)
            for index, source in enumerate(sources)
            if len(source) <= self.network.max_length
        }
        found: dict[tuple[str, Language], list[Candidate]] = {}
        for batch in batches_by_length(lengths, beam_width):
            rows = [sources[index] for index in batch]
            if beam_width == 1:
                results = [[hypothesis] for hypothesis in greedy(self.network, rows)]
            else:
                results = beam(self.network, rows, beam_width)
            for index, hypotheses in zip(batch, results, strict=True):
                found[distinct[index]] = [
                    Candidate(self.vocabulary.decode(hypothesis.ids), hypothesis)
                    for hypothesis in hypotheses
                ]
        return [found.get(sentence, []) for sentence in sentences]
