"""The placeholders that adaptation puts into plain pairs."""

import random
import re

from model.pipeline.placeholders import TAG, parents
from model.training.shipped import training_pairs
from model.training.tagging import learn_lexicon, with_words_tagged


def test_both_sides_get_the_same_placeholders_for_words_that_translate_each_other():
    pairs = [pair for pair in training_pairs(8000) if not TAG.search(pair.english)]
    lexicon, chance = learn_lexicon(pairs), random.Random(0)
    assert (lexicon["服务器"], lexicon["明天"]) == ("server", "tomorrow")
    tagged = [with_words_tagged(pair, lexicon, chance) for pair in pairs[:1000]]
    assert sum(bool(TAG.search(pair.english)) for pair in tagged) > 600
    for english, chinese in tagged:
        assert parents(english) == parents(chinese) is not None
        assert (atoms := re.findall(r"<x(\d)>", english)) == [*map(str, range(len(atoms)))]
        words, others = (dict(re.findall(r"<(b\d)>(.*?)</", side)) for side in (english, chinese))
        assert all(lexicon[others[tag]] == word.lower() for tag, word in words.items())
