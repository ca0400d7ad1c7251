"""The model-written pairs that come with Fanyi: chat and prose, some with placeholders."""

import lzma
from itertools import islice
from pathlib import Path

from model.training.corpus import Pair, Split, parse_corpus, read_corpus, split_of

DATA = Path(__file__).parents[1] / "data"
TRAIN = DATA / "train.tsv.xz"  # shuffled, so that its first lines are a fair sample
CHAT_DEV, PROSE_DEV = DATA / "chat-dev.tsv", DATA / "prose-dev.tsv"  # never trained on


def shipped_pairs(lines: int | None = None) -> list[Pair]:
    """From the first so many lines."""
    with lzma.open(TRAIN, "rt", encoding="utf-8") as file:
        return parse_corpus("".join(islice(file, lines))).pairs


def training_pairs(lines: int | None = None) -> list[Pair]:
    """Without those that any corpus would hold out."""
    return [pair for pair in shipped_pairs(lines) if split_of(pair.english) is Split.TRAIN]


def dev_sets() -> dict[str, list[Pair]]:
    return {"chat": read_corpus(CHAT_DEV).pairs, "prose": read_corpus(PROSE_DEV).pairs}
