"""Sentences in, candidate translations out, in batches of similar length."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from model.decoding.protocols import Network, Vocabulary
from model.decoding.search import Hypothesis, beam, greedy
from model.language import Language
from model.translation import Pause, no_pause

BATCH_TOKENS = 4096
BATCH_ROWS = 128


@dataclass(frozen=True)
class Candidate:
    text: str
    hypothesis: Hypothesis


def batches_by_length(
    lengths: dict[int, int], rows_each: int, tokens: int = BATCH_TOKENS
) -> Iterator[list[int]]:
    """Groups the keys so that no batch, padding included, passes the row and token budgets."""
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__):
        rows = (len(batch) + 1) * rows_each
        if batch and (rows > BATCH_ROWS or rows * lengths[index] > tokens):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@dataclass(frozen=True)
class SentenceTranslator:
    network: Network
    vocabulary: Vocabulary
    languages: list[Language]  # those that it writes
    memory_size: int = 0  # how many recent sentences are remembered, and not decoded again
    doubt_below: Mapping[Language, float] = field(default_factory=dict)  # if it has its own
    keeps_placeholders: bool = True
    memory: OrderedDict[tuple[str, Language, int], list[Candidate]] = field(
        default_factory=OrderedDict, repr=False
    )

    def decode(
        self,
        sentences: Sequence[tuple[str, Language]],
        beam_width: int = 1,
        pause: Pause = no_pause,
    ) -> list[list[Candidate]]:
        """Best first. A sentence too long for the network gets no candidate, never a cut one."""
        keys = dict.fromkeys((text, into, beam_width) for text, into in sentences)
        found = {key: self.memory.pop(key) for key in keys if key in self.memory}
        distinct = [key for key in keys if key not in found]
        sources = [self.vocabulary.encode(text, into) for text, into, _ in distinct]
        lengths = {
            index: len(source)
            for index, source in enumerate(sources)
            if len(source) <= self.network.max_length
        }
        for batch in batches_by_length(lengths, beam_width):
            rows = [sources[index] for index in batch]
            if beam_width == 1:
                results = [[best] for best in greedy(self.network, rows, pause)]
            else:
                results = beam(self.network, rows, beam_width, pause)
            for index, hypotheses in zip(batch, results, strict=True):
                found[distinct[index]] = [
                    Candidate(self.vocabulary.decode(hypothesis.ids), hypothesis)
                    for hypothesis in hypotheses
                ]
        self.memory.update(found)
        while len(self.memory) > self.memory_size:
            self.memory.popitem(last=False)
        return [found.get((text, into, beam_width), []) for text, into in sentences]
