"""The two small models of Mozilla's architecture, in Mozilla's format. Neither knows placeholders.

Like the real ones, enzh has a vocabulary for each language and zhen has one for both. The first
command trains enzh in Paddle, on shipped pairs and on cmn.txt, by Tatoeba's contributors
(CC-BY 2.0 FR). zhen has the bundled model's pre-training code, sources and licence.
With the `oracle` extra, the second command stores what fxtranslate makes of a model.

python -m tests.support.small_firefox train cmn.txt
python -m tests.support.small_firefox oracle enzh
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from benchmarks import firefox_files
from model.language import Language
from model.networks.runtime import start_paddle
from model.networks.transformer.scratch import random_weights
from model.networks.transformer.vocabulary import MarianVocabulary
from model.store.firefox.conversion import read_pieces, write_description
from model.training.corpus import read_corpus
from model.training.examples import fit_to_teach, in_batches, to_examples
from model.training.shares import shares
from model.training.shipped import training_pairs
from tests.support.corpora import everyday
from tests.support.paths import FIXTURES

LANGUAGES = {"enzh": Language.CHINESE, "zhen": Language.ENGLISH}
SHIPPED_LINES = 20_000
BYTE_PIECES = re.compile("(?:<0x[0-9A-F]{2}>)+")


def fit(config, weights, examples, epochs, rate, smoothing):
    from model.networks.transformer.eager import EagerTransformer
    from model.training.loop import Trainer
    from model.training.recipes import Recipe

    def batches(chance):
        return in_batches(chance.sample(examples, len(examples)))

    network = EagerTransformer(config, weights, dropout=0)
    recipe = Recipe(network, [], batches, [], 0, epochs, rate, 200, smoothing)
    return Trainer(recipe, epochs, Path(tempfile.mkdtemp(), "checkpoint"), print).fit()[0]


def train(corpus):
    start_paddle(1)
    into, folder = Language.CHINESE, Path(tempfile.mkdtemp())
    chat = [p for p in training_pairs(SHIPPED_LINES) if "<" not in p.english]
    pairs = shares(corpus)[0] + chat
    sides = list(zip(*(p.towards(into) for p in pairs), strict=True))
    config = firefox_files.firefox_config(128, 4, 256, (2, 2), 3072, shared=False)
    source, target = (firefox_files.learn_vocabulary(t, config.pad_token_id) for t in sides)
    (folder / "source.spm").write_bytes(source)
    (folder / "target.spm").write_bytes(target)
    write_description(
        folder, config, *(read_pieces(folder / f"{s}.spm") for s in ("source", "target"))
    )
    vocabulary = MarianVocabulary(folder)
    examples = to_examples(fit_to_teach(pairs, into, vocabulary), into, vocabulary, 40)
    weights = random_weights(config)
    weights[config.target_embeddings][-1] = 0
    weights = fit(config, weights, examples, 6, 2e-3, smoothing=0.1)
    finish(corpus, config, weights, folder)


def finish(corpus, config, weights, folder):
    """On the corpus alone, which leaves fewer near ties."""
    from model.networks.transformer.inference.calibration import Observer, measure

    examples = to_examples(shares(corpus)[0], Language.CHINESE, MarianVocabulary(folder), 40)
    weights = fit(config, weights, examples, 9, 1e-3, smoothing=0)
    ranges = measure(Observer(config, weights, dropout=0), examples[::60])
    source, target = ((folder / f"{side}.spm").read_bytes() for side in ("source", "target"))
    largest = {layer: 1.1 * max(map(abs, span)) for layer, span in ranges.items()}
    items = list(firefox_files.items_of(config, weights, largest))
    firefox_files.write_folder(FIXTURES / "firefox" / "enzh", "enzh", items, source, target)


def ask_oracle(pair, sources):
    from fxtranslate import Translator

    folder = FIXTURES / "firefox" / pair
    (model,), vocabularies = folder.glob("*.bin"), sorted(folder.glob("*.spm"))
    oracle = Translator(*(path.read_bytes() for path in (model, vocabularies[0], vocabularies[-1])))
    return {source: BYTE_PIECES.sub(as_text, oracle.translate(source)) for source in sources}


def as_text(pieces):
    """fxtranslate leaves a rare character as the pieces of its bytes."""
    return bytes.fromhex(re.sub("<0x|>", "", pieces[0])).decode(errors="replace")


def store_oracle(pair):
    outputs = ask_oracle(pair, [p.towards(LANGUAGES[pair])[0] for p in everyday()])
    text = json.dumps(outputs, ensure_ascii=False, indent=0)
    (FIXTURES / "firefox" / f"{pair}.json").write_text(text + "\n")


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(read_corpus(Path(sys.argv[2])).pairs)
    else:
        store_oracle(sys.argv[2])
