"""Puts placeholders into plain pairs, since a network learns the few that have some by heart."""

import random
import re
from collections import Counter
from itertools import product

from model.pipeline.placeholders import TAGS
from model.text.chinese.words import tagged_words, words_of
from model.text.script import HAN
from model.training.corpus import Pair

LITERAL = re.compile(r"(?<![\w<>/.])(?:[0-9]{2,}|[A-Z][A-Za-z]{2,})(?![\w>.])", re.ASCII)
ENGLISH_WORD = re.compile(r"(?<![\w'-])[A-Za-z]{4,}(?![\w'-])")
FEWEST_MEETINGS, LEAST_DICE = 3, 0.3
NOUN_MASKED_SHARE = 0.8  # the other nouns are emphasised, as all other words are
EDGE_SHARE = 0.15  # for each end: a mention in front, or an emoji behind

Lexicon = dict[str, str]  # English by Chinese


def with_literals_masked(pair: Pair) -> Pair:
    """A name or a number that both sides have once becomes a placeholder, as in a retry."""
    sides = [LITERAL.findall(side) for side in pair]
    common = [word for word in sides[0] if sides[0].count(word) == sides[1].count(word) == 1]
    tags = dict(zip(common, TAGS[:8], strict=False))
    return Pair(*(LITERAL.sub(lambda word: tags.get(word[0], word[0]), side) for side in pair))


def learn_lexicon(pairs: list[Pair]) -> Lexicon:
    """The words that mostly occur together, by Dice's coefficient."""
    alone, together = Counter[str](), Counter[tuple[str, str]]()
    for pair in pairs:
        english = dict.fromkeys(ENGLISH_WORD.findall(pair.english.lower()))
        chinese = dict.fromkeys(w for w in words_of(pair.chinese) if HAN.match(w, 1))
        alone.update([*english, *chinese])
        together.update(product(chinese, english))
    scored = sorted(
        (2 * count / (alone[chinese] + alone[english]), chinese, english)
        for (chinese, english), count in together.items()
        if count >= FEWEST_MEETINGS
    )
    return {chinese: english for dice, chinese, english in scored if dice >= LEAST_DICE}


def with_words_tagged(pair: Pair, lexicon: Lexicon, chance: random.Random) -> Pair:
    """One or two words that translate each other are masked or emphasised, if it has any."""
    english, chinese = pair
    atoms, emphases = (f"<x{n}>" for n in range(4)), (f"b{n}>" for n in range(2))
    front = next(atoms) if chance.random() < EDGE_SHARE else ""
    spelt = {word.lower(): word for word in ENGLISH_WORD.findall(english)}
    found = {
        other: (word, kind)
        for word, kind in tagged_words(chinese)
        if (other := spelt.get(lexicon.get(word, "")))
        and english.count(other) == chinese.count(word) == 1
    }
    chosen = chance.sample([*found], min(len(found), chance.choice([1, 1, 2])))
    for other in sorted(chosen, key=english.index):
        word, kind = found[other]
        if kind.startswith("n") and chance.random() < NOUN_MASKED_SHARE:
            new = [next(atoms)] * 2
        else:
            tag = next(emphases)
            new = [f"<{tag}{text}</{tag}" for text in (other, word)]
        english, chinese = english.replace(other, new[0]), chinese.replace(word, new[1])
    if chance.random() < EDGE_SHARE:
        behind = next(atoms)
        english, chinese = (
            f"{english.removesuffix('.')} {behind}",
            chinese.removesuffix("。") + behind,
        )
    return Pair(f"{front} {english}".lstrip(), front + chinese)


def renumbered(texts: tuple[str, str], chance: random.Random) -> tuple[str, str]:
    shifts, counts = {"x": chance.randrange(8), "b": chance.randrange(4)}, {"x": 8, "b": 4}

    def shift(tag: re.Match[str]) -> str:
        return f"{tag[1]}{tag[2]}{(int(tag[3]) + shifts[tag[2]]) % counts[tag[2]]}>"

    source, target = (re.sub(r"(</?)([xb])([0-9])>", shift, text) for text in texts)
    return source, target
