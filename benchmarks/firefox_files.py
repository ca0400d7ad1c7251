"""Writes a network in Mozilla's format, for tests and benchmarks, which lack the real files."""

import io
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceTrainer

from model.decoding.protocols import Floats
from model.networks.transformer.config import MarianConfig
from model.store.firefox.binary import CONFIGURATION, FLOAT32, INT8, TEXT
from model.store.firefox.conversion import OTHER_NAMES, mozilla_name

Item = tuple[str, int, tuple[int, ...], bytes]  # name, type, shape, data
ALIGNMENT = 256


def firefox_config(
    width: int, heads: int, inner: int, layers: tuple[int, int], pieces: int, shared: bool
) -> MarianConfig:
    return MarianConfig(
        model_type="firefox",
        d_model=width,
        activation_function="relu",
        encoder_layers=layers[0],
        decoder_layers=layers[1],
        encoder_attention_heads=heads,
        decoder_attention_heads=heads,
        encoder_ffn_dim=inner,
        decoder_ffn_dim=inner,
        vocab_size=pieces + 1,
        decoder_vocab_size=pieces + 1,
        max_position_embeddings=512,
        eos_token_id=0,
        pad_token_id=pieces,
        decoder_start_token_id=pieces,
        scale_embedding=True,
        share_encoder_decoder_embeddings=shared,
    )


def learn_vocabulary(sentences: Iterable[str], pieces: int, kind: str = "unigram") -> bytes:
    written = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_writer=written,
        model_type=kind,
        vocab_size=pieces,
        character_coverage=0.995,
        byte_fallback=True,
        split_digits=True,
        eos_id=0,
        unk_id=1,
        bos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return written.getvalue()


def items_of(
    config: MarianConfig, weights: dict[str, Floats], largest_inputs: dict[str, float]
) -> Iterator[Item]:
    """`largest_inputs` is by our name for the layer. One that is missing counts as 8."""

    def input_scale(name: str, layer: str) -> Item:
        scale = struct.pack("<f", 127 / largest_inputs.get(layer, 8))
        return f"{name}_QuantMultA", FLOAT32, (1, 1), scale

    for ours, array in weights.items():
        name = mozilla_name(ours)
        if ours in OTHER_NAMES:  # without the padding piece
            array = array[0, :-1] if ours == "final_logits_bias" else array[:-1]
        if array.ndim == 1:
            yield name, FLOAT32, (1, len(array)), array.astype("<f4").tobytes()
            continue
        scale = 127 / np.abs(array).max()
        data = np.rint(array * scale).astype(np.int8).tobytes() + struct.pack("<f", scale)
        yield name, INT8, array.shape if ours in OTHER_NAMES else array.shape[::-1], data
        if ours == config.target_embeddings:
            # This scale is itself stored in 8 bits, and a shared table has it twice.
            divisor = struct.pack("<f", largest_inputs.get("output", 8))
            yield f"{name}_QuantMultA", INT8, (1, 1), bytes([127]) + divisor
            if config.share_encoder_decoder_embeddings:
                yield input_scale("none", "output")
        elif ours not in OTHER_NAMES:
            yield input_scale(name, ours.removesuffix(".weight"))
    shared = str(config.share_encoder_decoder_embeddings).lower()
    settings = (
        f"type: transformer\ndim-emb: {config.d_model}\ntransformer-heads: {config.heads}\n"
        f"enc-depth: {config.encoder_layers}\ndec-depth: {config.decoder_layers}\n"
        f"transformer-dim-ffn: {config.encoder_ffn_dim}\ntransformer-ffn-activation: relu\n"
        "transformer-decoder-autoreg: rnn\ndec-cell: ssru\ntransformer-postprocess: dan\n"
        f"tied-embeddings: true\ntied-embeddings-all: {shared}\n"
        f"dim-vocabs:\n  - {config.vocab_size - 1}\n  - {config.target_size - 1}\n\0"
    ).encode()
    yield CONFIGURATION, TEXT, (1, len(settings)), settings


def model_bytes(items: list[Item]) -> bytes:
    names = [name.encode() + b"\0" for name, *_ in items]
    padded = [data + bytes(-len(data) % ALIGNMENT) for *_, data in items]
    head = struct.pack("<QQ", 1, len(items))
    for name, (_, kind, shape, _), data in zip(names, items, padded, strict=True):
        head += struct.pack("<4Q", len(name), kind, len(shape), len(data))
    head += b"".join(names) + b"".join(struct.pack(f"<{len(i[2])}i", *i[2]) for i in items)
    padding = -(len(head) + 8) % ALIGNMENT
    return b"".join([head, struct.pack("<Q", padding), bytes(padding), *padded])


def write_folder(folder: Path, pair: str, items: list[Item], source: bytes, target: bytes) -> None:
    """`pair` is enzh or zhen."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"model.{pair}.intgemm.alphas.bin").write_bytes(model_bytes(items))
    sides = {"vocab": source} if source == target else {"srcvocab": source, "trgvocab": target}
    for name, content in sides.items():
        (folder / f"{name}.{pair}.spm").write_bytes(content)
