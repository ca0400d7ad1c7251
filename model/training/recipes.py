"""For each architecture: the starting network, what it is shown, and how fast it learns."""

import math
import random
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Protocol

from paddle import Tensor

from model.decoding.protocols import Example
from model.errors import FanyiError
from model.language import Language
from model.networks.checkpoint import FILES, TARGET_IDS, WEIGHTS, read_config, read_weights
from model.networks.lstm.networks import NETWORKS
from model.networks.lstm.vocabulary import VOCABULARIES
from model.networks.transformer.definition import weight_shapes
from model.networks.transformer.eager import EagerTransformer
from model.networks.transformer.scratch import create_checkpoint
from model.networks.transformer.vocabulary import MarianVocabulary
from model.store.loading import describe
from model.store.manifest import Architecture
from model.training.corpus import Pair
from model.training.examples import LONGEST, Batches, fit_to_teach, in_batches, to_examples
from model.training.shipped import training_pairs

LSTM_BATCH = 64
REVERSED_SHARE = 0.3
FEWEST_STEPS_PAIRS = 30_000  # a smaller corpus gets more epochs by default

SHIPPED_LINES = 22_000  # as many as are worth reading, to draw reminders from
REMINDER_CHARACTERS = 68  # of English; longer reminders are fewer, so a retrain takes no longer
ENOUGH_REMINDERS = 2000  # a smaller corpus is often narrow, so it gets one for each pair


class Trainable(Protocol):
    weights: dict[str, Tensor]

    def logits(self, examples: Sequence[Example]) -> Tensor: ...


@dataclass(frozen=True)
class Recipe:
    network: Trainable
    languages: list[Language]
    batches: Callable[[random.Random], Batches]  # those of one epoch
    dev: Batches
    too_long: int
    epochs: int
    learning_rate: float
    warmup_steps: int = 0  # with any, the rate then falls to zero; with none, it stops early
    smoothing: float = 0
    prefix: str = ""  # of the weights' names in the file
    seconds: float = math.inf  # a slow machine stops after this long, at a rate of zero
    new_rows: Mapping[str, slice] = field(default_factory=dict)  # of weights; they learn faster


def lstm_recipe(
    architecture: Architecture, train: list[Pair], dev: list[Pair], staging: Path
) -> Recipe:
    kind, network = VOCABULARIES[architecture], NETWORKS[architecture]
    short = list(filter(kind.fits, train))
    check_some_fit(len(short), kind.LONGEST)
    vocabulary = kind.learn(short)
    vocabulary.write(staging)
    examples, held_out = (
        [vocabulary.example(*pair, Language.CHINESE) for pair in pairs]
        for pairs in (short, filter(kind.fits, dev))
    )

    def cut(examples: list[Example]) -> Batches:
        """Like lengths go together, loosely, so that there is little padding and still variety."""
        batches, pool_size = [], 32 * LSTM_BATCH
        for start in range(0, len(examples), pool_size):
            pool = sorted(examples[start : start + pool_size], key=lambda e: len(e[0]) + len(e[1]))
            batches += [pool[at : at + LSTM_BATCH] for at in range(0, len(pool), LSTM_BATCH)]
        return batches

    return Recipe(
        network(vocabulary, network.random_weights(vocabulary), training=True),
        [Language.CHINESE],
        lambda chance: cut(chance.sample(examples, len(examples))),
        cut(held_out),
        too_long=len(train) - len(short),
        epochs=50,
        learning_rate=1e-3,
    )


def transformer_recipe(
    base: Path | None, train: list[Pair], dev: list[Pair], staging: Path
) -> Recipe:
    """Fine-tunes `base`. With none, it learns a vocabulary and starts from random weights."""
    shipped = training_pairs(SHIPPED_LINES)
    if base:
        for name in {*FILES, TARGET_IDS} - {WEIGHTS}:
            if (base / name).exists():
                shutil.copyfile(base / name, staging / name)
    elif not (staging / WEIGHTS).exists():
        create_checkpoint(staging, train + shipped)
    languages = describe(base).languages if base else list(Language)
    config, vocabulary = read_config(base or staging), MarianVocabulary(staging)
    reminders = {into: fit_to_teach(shipped, into, vocabulary) for into in languages}
    main = Language.CHINESE if Language.CHINESE in languages else Language.ENGLISH
    longest = min(LONGEST, config.max_position_embeddings)

    def examples(pairs: list[Pair], into: Language) -> list[Example]:
        return to_examples(pairs, into, vocabulary, longest)

    forward = examples(train, main)
    check_some_fit(len(forward), longest)

    def batches(chance: random.Random) -> Batches:
        # Chat, prose and the other direction are mixed in, or they would be forgotten.
        least = min(len(train), ENOUGH_REMINDERS)
        count = min(len(shipped), max(len(train) // 4, least)) // len(languages)
        mixed = list(forward)
        for into, pairs in reminders.items():
            mixed += examples(draw_long(pairs, max(1, count) * REMINDER_CHARACTERS, chance), into)
            if into is not main:
                mixed += examples(chance.sample(train, round(REVERSED_SHARE * len(train))), into)
        chance.shuffle(mixed)
        return in_batches(mixed)

    weights = read_weights(base or staging, weight_shapes(config))
    return Recipe(
        EagerTransformer(config, weights, dropout=0 if base else 0.1),
        languages,
        batches,
        in_batches(examples(dev, main)),
        too_long=len(train) - len(forward),
        epochs=min(4, max(1, FEWEST_STEPS_PAIRS // len(forward))) if base else 10,
        learning_rate=5e-5 if base else 7e-4,
        warmup_steps=10 if base else 200,
        smoothing=0.1,
        prefix="model.",
    )


def draw_long(pairs: list[Pair], characters: int, chance: random.Random) -> list[Pair]:
    """Long lines above all: a corpus of short ones teaches a network to stop too early."""
    favour, drawn = list(accumulate(len(pair.english) ** 3 for pair in pairs)), list[Pair]()
    while characters > 0:
        drawn += chance.choices(pairs, cum_weights=favour)
        characters -= len(drawn[-1].english)
    return drawn


def check_some_fit(count: int, limit: int) -> None:
    if not count:
        raise FanyiError(
            "The corpus has no pair to train on with under {limit} tokens a side.", limit=limit
        )
