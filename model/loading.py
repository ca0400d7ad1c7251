"""Turns a checkpoint folder into a decoder. Nothing else causes Paddle to be imported."""

from pathlib import Path

from model.checkpoint import read_config, read_weights
from model.decoder import Decoder
from model.runtime import has_8_bit_kernels, start_paddle
from model.transformer.definition import weight_shapes
from model.transformer.ranges import read_ranges
from model.vocabulary import Vocabulary


def load_decoder(folder: Path, threads: int, memory_size: int = 0, exact: bool = False) -> Decoder:
    """With `exact`, in float32 even if the model has ranges for 8 bits."""
    config, vocabulary = read_config(folder), Vocabulary(folder)
    weights, ranges = read_weights(folder, weight_shapes(config)), read_ranges(folder)
    start_paddle(threads)
    from model.transformer.engine import MarianEngine

    ranges = ranges if has_8_bit_kernels() and not exact else {}
    return Decoder(MarianEngine(config, weights, ranges, threads), vocabulary, memory_size)
