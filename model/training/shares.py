"""Divides a corpus into the pairs to train on and those to judge by."""

from model.text.normalise import STRAIGHT
from model.training.corpus import CHAT_DEV, Pair, Split, key_of, read_corpus, split_of

MOST_DEV_PAIRS = 1000


def shares(pairs: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    """To train on, and to judge by. The test share and the shipped chat set are in neither."""
    shipped = {key_of(pair.english) for pair in read_corpus(CHAT_DEV).pairs}
    found: dict[Split, list[Pair]] = {split: [] for split in Split}
    for pair in dict.fromkeys(pairs):
        if key_of(pair.english) not in shipped:
            english = " ".join(pair.english.translate(STRAIGHT).split())  # as serving gives it
            found[split_of(english)].append(Pair(english, pair.chinese))
    dev = found[Split.DEV]
    return found[Split.TRAIN], dev[:: len(dev) // MOST_DEV_PAIRS + 1]
