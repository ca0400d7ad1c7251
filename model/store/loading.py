"""Turns a model's folder into a translator. Paddle is imported only then."""

from collections.abc import Mapping
from pathlib import Path

from model.decoding.sentence_translator import SentenceTranslator
from model.language import Language
from model.networks.checkpoint import BUNDLED, read_config, read_weights
from model.networks.lstm.vocabulary import VOCABULARIES
from model.networks.runtime import release_free_memory, start_paddle
from model.networks.transformer.definition import weight_shapes
from model.networks.transformer.inference.ranges import read_ranges
from model.networks.transformer.vocabulary import MarianVocabulary
from model.pipeline.placeholders import TAGS
from model.pipeline.translator import Translator
from model.store.manifest import FILE, Architecture, Manifest, verify


def describe(folder: Path) -> Manifest:
    """Checks the folder's files. One with no manifest is a Marian checkpoint."""
    if (folder / FILE).exists():
        return verify(folder)
    read_config(folder)
    languages = MarianVocabulary(folder).languages or list(Language)
    return Manifest(architecture=Architecture.TRANSFORMER, languages=languages, origin=folder.name)


def load_sentence_translator(
    folder: Path, threads: int, memory_size: int = 0, exact: bool = False
) -> SentenceTranslator:
    """With `exact`, in float32 even if the model has ranges for 8 bits."""
    manifest = describe(folder)
    architecture = manifest.architecture
    about = manifest.languages, memory_size, manifest.doubt_below, manifest.keeps_placeholders
    if architecture is not Architecture.TRANSFORMER:
        start_paddle(threads)
        from model.networks.lstm.networks import NETWORKS

        tokens, network = VOCABULARIES[architecture].read(folder), NETWORKS[architecture]
        weights = read_weights(folder, network.shapes(tokens))
        return SentenceTranslator(network(tokens, weights, training=False), tokens, *about)

    config, vocabulary = read_config(folder), MarianVocabulary(folder)
    weights, ranges = read_weights(folder, weight_shapes(config)), read_ranges(folder)
    start_paddle(threads)
    from model.networks.transformer.inference.engine import MarianEngine

    ranges = {} if exact else ranges
    engine = MarianEngine(config, weights, ranges, threads)
    return SentenceTranslator(engine, vocabulary, *about)


class LoadedModels:
    """Loads each model when it is first needed."""

    def __init__(self, threads: int, memory_size: int) -> None:
        self.threads, self.memory_size = threads, memory_size
        self.loaded: dict[Path, SentenceTranslator] = {}

    def get(self, folder: Path) -> SentenceTranslator:
        if folder not in self.loaded:
            self.loaded[folder] = load_sentence_translator(folder, self.threads, self.memory_size)
            release_free_memory()
        return self.loaded[folder]

    def choose(self, folder: Path, into: Language, has_placeholders: bool) -> SentenceTranslator:
        """The bundled model stands in for one that lacks the language, or the placeholders."""
        model = self.get(folder)
        keeps_them = model.keeps_placeholders and TAGS[0] in model.vocabulary
        if into not in model.languages or (has_placeholders and not keeps_them):
            return self.get(BUNDLED)
        return model


def load_translator(
    model: Path | Mapping[Language, Path], threads: int, memory_size: int = 0
) -> Translator:
    """Takes one model for both languages, or a model for each."""
    folders = dict.fromkeys(Language, model) if isinstance(model, Path) else model
    for folder in {*folders.values()}:
        describe(folder)  # so that a wrong folder is refused at once
    models = LoadedModels(threads, memory_size)
    return Translator(lambda into, placeholders: models.choose(folders[into], into, placeholders))
