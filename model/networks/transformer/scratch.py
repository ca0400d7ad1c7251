"""A new Marian checkpoint: a vocabulary learnt from a corpus, and random weights."""

import io
import json
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from model.decoding.protocols import Floats
from model.networks.checkpoint import BUNDLED, write_weights
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.definition import weight_shapes
from model.networks.transformer.vocabulary import TARGET_TOKENS
from model.pipeline.placeholders import TAGS
from model.training.corpus import Pair

PIECES = 8000
MAX_SENTENCES = 1_000_000


def learn_pieces(pairs: list[Pair]) -> bytes:
    written = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(side for pair in pairs for side in pair),
        model_writer=written,
        model_type="bpe",
        vocab_size=PIECES,
        hard_vocab_limit=False,
        input_sentence_size=MAX_SENTENCES,
        character_coverage=0.999,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        user_defined_symbols=TAGS,
        control_symbols=list(TARGET_TOKENS.values()),
        eos_id=0,
        unk_id=1,
        bos_id=-1,
        minloglevel=2,
    )
    return written.getvalue()


def random_weights(config: MarianConfig) -> dict[str, Floats]:
    random, weights = np.random.default_rng(0), {}
    for name, shape in weight_shapes(config).items():
        if name.endswith(("bias", "norm.weight")):
            weights[name] = np.full(shape, name.endswith("weight"), np.float32)
        else:
            # Each block starts small beside its input, which post-norm layers need to train.
            gain = 0.35 if name.endswith(("out_proj.weight", "fc2.weight")) else 0.8
            weights[name] = random.normal(0, gain * shape[1] ** -0.5, shape).astype(np.float32)
    return weights


def create_checkpoint(folder: Path, pairs: list[Pair]) -> None:
    proto = learn_pieces(pairs)
    pieces = SentencePieceProcessor(model_proto=proto)
    pad = len(pieces)
    ids = {pieces.id_to_piece(number): number for number in range(pad)} | {"<pad>": pad}
    settings = json.loads((BUNDLED / "config.json").read_bytes()) | {
        "d_model": 256,
        "encoder_layers": 3,
        "decoder_layers": 2,
        **{f"{stack}_attention_heads": 4 for stack in ("encoder", "decoder")},
        **{f"{stack}_ffn_dim": 1024 for stack in ("encoder", "decoder")},
        **dict.fromkeys(["vocab_size", "decoder_vocab_size"], len(ids)),
        **dict.fromkeys(["pad_token_id", "decoder_start_token_id"], pad),
    }
    for side in ("source", "target"):
        (folder / f"{side}.spm").write_bytes(proto)
    (folder / "vocab.json").write_text(json.dumps(ids, ensure_ascii=False), "utf-8")
    (folder / "config.json").write_text(json.dumps(settings, indent=2))

    weights = random_weights(MarianConfig.model_validate(settings))
    weights["shared.weight"][pad] = 0
    weights["final_logits_bias"][0, [ids[t] for t in ["<unk>", *TARGET_TOKENS.values()]]] = -1e4
    write_weights(folder, weights, "model.")
