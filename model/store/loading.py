"""Turns a model's folder into a translator. Paddle is imported only then."""

from pathlib import Path

from model.decoding.sentence_translator import SentenceTranslator
from model.language import Language
from model.networks.checkpoint import BUNDLED, read_config, read_weights
from model.networks.lstm.vocabulary import VOCABULARIES
from model.networks.runtime import has_8_bit_kernels, start_paddle
from model.networks.transformer.definition import weight_shapes
from model.networks.transformer.inference.ranges import read_ranges
from model.networks.transformer.vocabulary import MarianVocabulary
from model.pipeline.translator import Translator
from model.store import manifest
from model.store.manifest import Architecture


def describe(folder: Path) -> tuple[Architecture, list[Language]]:
    """A folder with no manifest is a Marian checkpoint."""
    if (folder / manifest.FILE).exists():
        stated = manifest.verify(folder)
        return stated.architecture, stated.languages
    read_config(folder)
    return Architecture.TRANSFORMER, MarianVocabulary(folder).languages or list(Language)


def load_sentence_translator(
    folder: Path, threads: int, memory_size: int = 0, exact: bool = False
) -> SentenceTranslator:
    """With `exact`, in float32 even if the model has ranges for 8 bits."""
    architecture, languages = describe(folder)
    if architecture is not Architecture.TRANSFORMER:
        start_paddle(threads)
        from model.networks.lstm.networks import NETWORKS

        tokens, network = VOCABULARIES[architecture].read(folder), NETWORKS[architecture]
        weights = read_weights(folder, network.shapes(tokens))
        return SentenceTranslator(
            network(tokens, weights, training=False), tokens, languages, memory_size
        )

    config, vocabulary = read_config(folder), MarianVocabulary(folder)
    weights, ranges = read_weights(folder, weight_shapes(config)), read_ranges(folder)
    start_paddle(threads)
    from model.networks.transformer.inference.engine import MarianEngine

    ranges = ranges if has_8_bit_kernels() and not exact else {}
    engine = MarianEngine(config, weights, ranges, threads)
    return SentenceTranslator(engine, vocabulary, languages, memory_size)


def load_translator(folder: Path, threads: int, memory_size: int = 0) -> Translator:
    """The bundled model serves the direction that this one lacks."""
    decoder = load_sentence_translator(folder, threads, memory_size)
    if set(decoder.languages) == set(Language):
        return Translator(decoder)
    return Translator(decoder, load_sentence_translator(BUNDLED, threads, memory_size))
