"""Adds the placeholder pieces to a converted Firefox model, ready to be trained."""

from pathlib import Path

import numpy as np
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from model.decoding.protocols import Floats
from model.networks.checkpoint import read_config, read_weights
from model.networks.transformer.definition import weight_shapes
from model.pipeline.placeholders import TAGS
from model.store.firefox.conversion import read_pieces, write_description

# A tag starts as a piece that the network already copies, or for a pair, keeps around a phrase.
STARTS_AS = dict(zip(TAGS, "XYZQKJVW()[]{}<>", strict=True))
NOISE = 0.3  # of the table's spread, so that a tag differs from that piece


def add_pieces(source: Path, destination: Path) -> None:
    vocabulary = ModelProto.FromString(source.read_bytes())
    for tag in TAGS:
        vocabulary.pieces.add(piece=tag, type=vocabulary.SentencePiece.USER_DEFINED)
    destination.write_bytes(vocabulary.SerializeToString())


def add_placeholders(base: Path, staging: Path) -> dict[str, Floats]:
    """Writes all but the weights, which it returns. The tags go just before the padding piece."""
    config = read_config(base)
    weights, chance = read_weights(base, weight_shapes(config)), np.random.default_rng(0)
    pieces = []
    for name in ("source.spm", "target.spm"):
        add_pieces(base / name, staging / name)
        pieces.append(read_pieces(staging / name))
    source, target = pieces
    for name, side in {config.source_embeddings: source, config.target_embeddings: target}.items():
        table, ids = weights[name], {piece: number for number, piece in enumerate(side)}
        origins = [ids.get(STARTS_AS[tag], ids["<unk>"]) for tag in TAGS]
        rows = table[origins] + chance.normal(0, NOISE * table.std(), table[origins].shape)
        weights[name] = np.insert(table, -1, rows, axis=0)
        if name == config.target_embeddings:
            bias = weights["final_logits_bias"][0]
            weights["final_logits_bias"] = np.insert(bias, -1, bias[origins])[None]
    sizes = {"vocab_size": len(source) + 1, "decoder_vocab_size": len(target) + 1}
    start = dict.fromkeys(["pad_token_id", "decoder_start_token_id"], len(target))
    write_description(staging, config.model_copy(update=sizes | start), source, target)
    return weights
