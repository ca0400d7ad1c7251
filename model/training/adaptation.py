"""Teaches one of Mozilla's models placeholders and chat. It imports Paddle."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from model.decoding.protocols import Example
from model.language import Language
from model.networks.checkpoint import read_config, write_weights
from model.networks.transformer.eager import EagerTransformer
from model.networks.transformer.vocabulary import MarianVocabulary
from model.pipeline.placeholders import TAG, TAGS
from model.store.firefox.placeholders import add_placeholders
from model.training.corpus import Pair
from model.training.examples import LONGEST, Batches, as_served, fit_to_teach, in_batches
from model.training.loop import Trainer
from model.training.recipes import Recipe
from model.training.shipped import training_pairs
from model.training.tagging import (
    learn_lexicon,
    renumbered,
    with_literals_masked,
    with_words_tagged,
)
from model.wording import Phrase

TARGET_TOKENS = 400_000
SECONDS = 3000
LEARNING_RATE = 1e-4
TAGGED_SHARE, NEWLY_TAGGED_SHARE = 0.25, 0.5  # the other examples are plain
RENUMBERED_SHARE = 0.3  # few pairs have more than the first two placeholders
PROSE_CHARACTERS = 110  # English this long is mostly prose, which the model must not forget


def draw_examples(
    pairs: list[Pair], into: Language, vocabulary: MarianVocabulary, chance: random.Random
) -> Iterator[Example]:
    plain = [pair for pair in pairs if not TAG.search(pair.english)]
    tagged = [pair for pair in pairs if TAG.search(pair.english)]
    tagged += [pair for pair in map(with_literals_masked, plain) if TAG.search(pair.english)]
    lexicon = learn_lexicon(plain)
    plain += 3 * [pair for pair in plain if len(pair.english) > PROSE_CHARACTERS]
    while True:
        roll = chance.random()
        pair = chance.choice(tagged if roll < TAGGED_SHARE else plain)
        if roll > 1 - NEWLY_TAGGED_SHARE:
            pair = with_words_tagged(pair, lexicon, chance)
        texts = as_served(pair, into, vocabulary)
        if chance.random() < RENUMBERED_SHARE:
            texts = renumbered(texts, chance)
        if max(map(len, example := vocabulary.example(*texts, into))) < LONGEST:
            yield example


def adapt(
    base: Path, into: Language, staging: Path, checkpoint: Path, report: Callable[[Phrase], None]
) -> None:
    """Writes the adapted model's files to `staging`. It resumes from `checkpoint`."""
    weights = add_placeholders(base, staging)
    write_weights(staging, weights, "model.")
    config, vocabulary = read_config(staging), MarianVocabulary(staging)
    pairs = fit_to_teach(training_pairs(), into, vocabulary)

    def batches(chance: random.Random) -> Batches:
        drawn, examples, tokens = draw_examples(pairs, into, vocabulary, chance), [], 0
        while tokens < TARGET_TOKENS:
            examples.append(example := next(drawn))
            tokens += len(example[1])
        return in_batches(examples)

    tables = {config.source_embeddings, config.target_embeddings}
    recipe = Recipe(
        EagerTransformer(config, weights, dropout=0),
        [into],
        batches,
        dev=[],
        too_long=0,
        epochs=1,
        learning_rate=LEARNING_RATE,
        warmup_steps=10,
        smoothing=0.1,
        seconds=SECONDS,
        new_rows={name: slice(len(weights[name]) - len(TAGS) - 1, -1) for name in tables},
    )
    weights.clear()  # the network has its own copy
    write_weights(staging, Trainer(recipe, 1, checkpoint, report).fit()[0], "model.")
