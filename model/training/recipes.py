"""For each architecture: the starting network, what it is shown, and how fast it learns."""

import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from paddle import Tensor

from model.decoding.protocols import Example
from model.decoding.sentence_translator import batches_by_length
from model.errors import FanyiError
from model.language import Language
from model.networks.checkpoint import FILES, WEIGHTS, read_config, read_weights
from model.networks.lstm.networks import NETWORKS
from model.networks.lstm.vocabulary import VOCABULARIES
from model.networks.transformer.definition import weight_shapes
from model.networks.transformer.eager import EagerTransformer
from model.networks.transformer.scratch import create_checkpoint
from model.networks.transformer.vocabulary import MarianVocabulary
from model.pipeline.placeholders import TAG, space_tags
from model.store.loading import describe
from model.store.manifest import Architecture
from model.text.normalise import for_network
from model.training.corpus import CHAT_TRAIN, Pair, Split, read_corpus, split_of

LONGEST = 128  # pieces on a side, for a Transformer
BATCH_TOKENS = 1200
LSTM_BATCH = 64
REVERSED_SHARE = 0.3
FEWEST_STEPS_PAIRS = 30_000  # a smaller corpus gets more epochs by default

Batches = list[list[Example]]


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
    chat = [p for p in read_corpus(CHAT_TRAIN).pairs if split_of(p.english) is Split.TRAIN]
    if base:
        for name in {*FILES} - {WEIGHTS}:
            shutil.copyfile(base / name, staging / name)
    elif not (staging / WEIGHTS).exists():
        create_checkpoint(staging, train + chat)
    languages = describe(base)[1] if base else list(Language)
    config, vocabulary = read_config(base or staging), MarianVocabulary(staging)
    chat = [p for p in chat if all(tag in vocabulary for tag in TAG.findall(p.english))]
    main = Language.CHINESE if Language.CHINESE in languages else Language.ENGLISH
    longest = min(LONGEST, config.max_position_embeddings)

    def examples(pairs: list[Pair], into: Language) -> list[Example]:
        found = []
        for english, chinese in pairs:
            if into is Language.CHINESE:
                english = for_network(english, Language.ENGLISH, vocabulary)
            else:
                chinese, english = in_source_order(chinese, english)
                chinese = for_network(chinese, Language.CHINESE, vocabulary)
            found.append(
                vocabulary.example(*Pair(space_tags(english), chinese).towards(into), into)
            )
        return [example for example in found if max(map(len, example)) < longest]

    def cut(examples: list[Example]) -> Batches:
        lengths = {index: max(map(len, example)) for index, example in enumerate(examples)}
        return [
            [examples[i] for i in batch] for batch in batches_by_length(lengths, 1, BATCH_TOKENS)
        ]

    forward = examples(train, main)
    check_some_fit(len(forward), longest)

    # Long lines above all: a corpus of short ones teaches a network to stop too early.
    favour = [len(pair.english) ** 3 for pair in chat]

    def batches(chance: random.Random) -> Batches:
        # Chat and the other direction are mixed in, or they would be forgotten.
        reminders = min(len(chat), max(len(train) // 4, min(len(train), 2000)))
        mixed = list(forward)
        for into in languages:
            mixed += examples(
                chance.choices(chat, favour, k=max(1, reminders // len(languages))), into
            )
            if into is not main:
                mixed += examples(chance.sample(train, round(REVERSED_SHARE * len(train))), into)
        chance.shuffle(mixed)
        return cut(mixed)

    weights = read_weights(base or staging, weight_shapes(config))
    return Recipe(
        EagerTransformer(config, weights, dropout=0 if base else 0.1),
        languages,
        batches,
        cut(examples(dev, main)),
        too_long=len(train) - len(forward),
        epochs=min(4, max(1, FEWEST_STEPS_PAIRS // len(forward))) if base else 10,
        learning_rate=5e-5 if base else 7e-4,
        warmup_steps=10 if base else 200,
        smoothing=0.1,
        prefix="model.",
    )


def in_source_order(source: str, target: str) -> tuple[str, str]:
    """Numbers the placeholders as serving does, for a pair that is read backwards."""
    opening, new = [tag for tag in TAG.findall(source) if tag[1] != "/"], dict[str, str]()
    for kind in "xb":
        for number, tag in enumerate(tag for tag in opening if tag[1] == kind):
            new |= {tag: f"<{kind}{number}>", f"</{tag[1:]}": f"</{kind}{number}>"}
    source, target = (TAG.sub(lambda m: new.get(m[0], m[0]), side) for side in (source, target))
    return source, target


def check_some_fit(count: int, limit: int) -> None:
    if not count:
        raise FanyiError(
            "The corpus has no pair to train on with under {limit} tokens a side.", limit=limit
        )
