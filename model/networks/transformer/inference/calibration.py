"""Prepares a Marian folder to be served in 8 bits.

python -m model.networks.transformer.inference.calibration FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import paddle
from paddle import Tensor

from model.decoding.protocols import Example, Floats
from model.language import Language
from model.networks.checkpoint import read_config, read_weights
from model.networks.transformer.definition import weight_shapes
from model.networks.transformer.eager import EagerTransformer
from model.networks.transformer.inference.engine import MarianEngine
from model.networks.transformer.inference.ranges import FILE, Ranges, write_ranges
from model.networks.transformer.vocabulary import MarianVocabulary
from model.pipeline.placeholders import TAG
from model.training.shipped import training_pairs

PAIRS = 240
BATCH = 16
# 8 bits are used only if they add less than this to the loss of a token, in nats.
TOLERANCE = 0.02


class Observer(EagerTransformer):
    extremes: dict[str, list[tuple[float, float]]]

    def linear(self, x: Tensor, layer: str) -> Tensor:
        inputs = x.numpy()
        self.extremes.setdefault(layer, []).append((min(inputs.min(), 0), max(inputs.max(), 1e-3)))
        return super().linear(x, layer)


def measure(observer: Observer, examples: list[Example]) -> Ranges:
    """The mean of the batches' extremes: to clip a rare value costs less than a coarser grid."""
    observer.extremes = {}
    with paddle.no_grad():
        for start in range(0, len(examples), BATCH):
            observer.logits(examples[start : start + BATCH])
    means = {layer: np.mean(found, axis=0).tolist() for layer, found in observer.extremes.items()}
    return {layer: (round(low, 4), round(high, 4)) for layer, (low, high) in means.items()}


def mean_loss(engine: MarianEngine, examples: list[Example]) -> float:
    state, found = engine.encode([source for source, _ in examples]), list[Floats]()
    targets, tokens = [target for _, target in examples], np.full(len(examples), engine.start_id)
    for position in range(min(map(len, targets))):
        probabilities = engine.output(state.advance(tokens))
        tokens = np.array([target[position] for target in targets])
        found.append(probabilities[np.arange(len(tokens)), tokens])
    return float(-np.log(np.clip(found, 1e-12, None)).mean())


def calibrate(folder: Path, languages: list[Language], threads: int) -> bool:
    """Returns whether the model is fit for 8 bits."""
    config, vocabulary = read_config(folder), MarianVocabulary(folder)
    weights, pairs = read_weights(folder, weight_shapes(config)), training_pairs(PAIRS)
    examples = [
        example
        for pair in pairs
        if all(tag in vocabulary for tag in TAG.findall(pair.english))
        for into in languages
        if max(map(len, example := vocabulary.example(*pair.towards(into), into)))
        <= config.max_position_embeddings
    ]
    (folder / FILE).unlink(missing_ok=True)
    if not examples:
        return False
    ranges = measure(Observer(config, weights, dropout=0), examples)
    longest = sorted(examples, key=lambda example: -len(example[1]))[:128]
    exact, rounded = (
        mean_loss(MarianEngine(config, weights, choice, threads), longest)
        for choice in ({}, ranges)
    )
    if fit := rounded - exact < TOLERANCE:
        write_ranges(folder, ranges)
    return fit


if __name__ == "__main__":
    print("8 bits" if calibrate(Path(sys.argv[1]), list(Language), 1) else "float32")
