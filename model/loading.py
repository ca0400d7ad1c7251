"""Turns a checkpoint folder into a decoder. Nothing else causes Paddle to be imported."""

from pathlib import Path

from model.checkpoint import read_config
from model.decoder import Decoder
from model.runtime import start_paddle
from model.vocabulary import Vocabulary


def load_decoder(folder: Path, threads: int, memory_size: int = 0) -> Decoder:
    config, vocabulary = read_config(folder), Vocabulary(folder)
    start_paddle(threads)
    from model.engine import MarianEngine

    return Decoder(MarianEngine(folder, config, threads), vocabulary, memory_size)
