"""Divides a corpus into the pairs to train on and those to judge by."""

from model.text.normalise import STRAIGHT
from model.training.corpus import Pair, Split, key_of, split_of
from model.training.shipped import dev_sets

MOST_DEV_PAIRS = 1000


def shares(pairs: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    """To train on, and to judge by. The test share and the shipped dev sets are in neither."""
    shipped = {key_of(pair.english) for pairs in dev_sets().values() for pair in pairs}
    found: dict[Split, list[Pair]] = {split: [] for split in Split}
    for pair in dict.fromkeys(pairs):
        if key_of(pair.english) not in shipped:
            english = " ".join(pair.english.translate(STRAIGHT).split())  # as serving gives it
            found[split_of(english)].append(Pair(english, pair.chinese))
    dev = found[Split.DEV]
    return found[Split.TRAIN], dev[:: len(dev) // MOST_DEV_PAIRS + 1]
