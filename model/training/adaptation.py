"""Teaches one of Mozilla's models placeholders and chat. It imports Paddle."""

import random
import re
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
from model.wording import Phrase

TARGET_TOKENS = 400_000
SECONDS = 3000
LEARNING_RATE = 1e-4
TAGGED_SHARE = 0.7
RENUMBERED_SHARE = 0.3  # of those; few pairs have more than the first two placeholders
PROSE_CHARACTERS = 110  # English this long is mostly prose, which the model must not forget
LITERAL = re.compile(r"(?<![\w<>/.])(?:[0-9]{2,}|[A-Z][A-Za-z]{2,})(?![\w>.])", re.ASCII)


def with_literals_masked(pair: Pair) -> Pair:
    """A name or a number that both sides have once becomes a placeholder, as in a retry."""
    sides = [LITERAL.findall(side) for side in pair]
    common = [word for word in sides[0] if sides[0].count(word) == sides[1].count(word) == 1]
    tags = dict(zip(common, TAGS[:8], strict=False))
    return Pair(*(LITERAL.sub(lambda word: tags.get(word[0], word[0]), side) for side in pair))


def renumbered(texts: tuple[str, str], chance: random.Random) -> tuple[str, str]:
    shifts, counts = {"x": chance.randrange(8), "b": chance.randrange(4)}, {"x": 8, "b": 4}

    def shift(tag: re.Match[str]) -> str:
        return f"{tag[1]}{tag[2]}{(int(tag[3]) + shifts[tag[2]]) % counts[tag[2]]}>"

    source, target = (re.sub(r"(</?)([xb])([0-9])>", shift, text) for text in texts)
    return source, target


def draw_examples(
    pairs: list[Pair], into: Language, vocabulary: MarianVocabulary, chance: random.Random
) -> Iterator[Example]:
    plain = [pair for pair in pairs if not TAG.search(pair.english)]
    tagged = [pair for pair in pairs if TAG.search(pair.english)]
    tagged += [pair for pair in map(with_literals_masked, plain) if TAG.search(pair.english)]
    plain += 3 * [pair for pair in plain if len(pair.english) > PROSE_CHARACTERS]
    while True:
        has_tags = chance.random() < TAGGED_SHARE
        texts = as_served(chance.choice(tagged if has_tags else plain), into, vocabulary)
        if has_tags and chance.random() < RENUMBERED_SHARE:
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
