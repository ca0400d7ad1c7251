"""Turns pairs into a Transformer's training examples, in the form that serving gives it."""

import re
from collections.abc import Iterable

from model.decoding.protocols import Example
from model.decoding.sentence_translator import batches_by_length
from model.language import Language
from model.networks.transformer.vocabulary import MarianVocabulary
from model.pipeline.placeholders import TAG, space_tags
from model.text.normalise import for_network
from model.training.corpus import Pair

LONGEST = 128  # pieces on a side
BATCH_TOKENS = 1200
SLOPPY_ENGLISH = re.compile(r"^(?:<[^>]+>|[^A-Za-z<])*+[a-z]|\b(?:i|u|ur|im|dont)\b")

Batches = list[list[Example]]


def fit_to_teach(pairs: Iterable[Pair], into: Language, vocabulary: MarianVocabulary) -> list[Pair]:
    """Leaves out placeholders that the network lacks, and English that it shouldn't imitate."""
    return [
        pair
        for pair in pairs
        if all(tag in vocabulary for tag in TAG.findall(pair.english))
        and not (into is Language.ENGLISH and SLOPPY_ENGLISH.search(pair.english))
    ]


def as_served(pair: Pair, into: Language, vocabulary: MarianVocabulary) -> tuple[str, str]:
    """The source and the target."""
    english, chinese = pair
    if into is Language.CHINESE:
        return space_tags(for_network(english, Language.ENGLISH, vocabulary)), chinese
    chinese, english = in_source_order(chinese, english)
    return for_network(chinese, Language.CHINESE, vocabulary), space_tags(english)


def to_examples(
    pairs: Iterable[Pair], into: Language, vocabulary: MarianVocabulary, longest: int = LONGEST
) -> list[Example]:
    found = (vocabulary.example(*as_served(pair, into, vocabulary), into) for pair in pairs)
    return [example for example in found if max(map(len, example)) < longest]


def in_batches(examples: list[Example]) -> Batches:
    lengths = {index: max(map(len, example)) for index, example in enumerate(examples)}
    return [[examples[i] for i in batch] for batch in batches_by_length(lengths, 1, BATCH_TOKENS)]


def in_source_order(source: str, target: str) -> tuple[str, str]:
    """Numbers the placeholders as serving does, for a pair that is read backwards."""
    opening, new = [tag for tag in TAG.findall(source) if tag[1] != "/"], dict[str, str]()
    for kind in "xb":
        for number, tag in enumerate(tag for tag in opening if tag[1] == kind):
            new |= {tag: f"<{kind}{number}>", f"</{tag[1:]}": f"</{kind}{number}>"}
    source, target = (TAG.sub(lambda m: new.get(m[0], m[0]), side) for side in (source, target))
    return source, target
