"""A small random model of OPUS-MT's shape. To renew its reference, with the `oracle` extra:

python -m tests.support.random_marian > tests/fixtures/random-marian.json
"""

import io
import json
import tempfile
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from model.networks.checkpoint import BUNDLED
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.definition import weight_shapes
from tests.support.corpora import TINY

SOURCES = [[3, 9, 14, 20, 0], [3, 31, 0], [3, 5, 6, 7, 8, 40, 41, 12, 0]]
TARGET = [63, 17, 4, 55]  # from the padding token


def create(folder):
    """Swish, an output bias, a SentencePiece file for each side, and no placeholders."""
    folder.mkdir()
    pieces = []
    for side, name in enumerate(("source.spm", "target.spm")):
        written = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(pair[side] for pair in TINY),
            model_writer=written,
            model_type="char",
            normalization_rule_name="identity",
            minloglevel=2,
        )
        (folder / name).write_bytes(written.getvalue())
        learnt = SentencePieceProcessor(model_proto=written.getvalue())
        pieces += map(learnt.id_to_piece, range(len(learnt)))
    names = [
        *dict.fromkeys(
            [
                "</s>",
                "<unk>",
                "<s>",
                ">>cmn_Hans<<",
                *pieces,
                *"甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉戌亥",
            ]
        )
    ]
    (folder / "vocab.json").write_text(
        json.dumps({p: n for n, p in enumerate([*names[:63], "<pad>"])})
    )
    config = json.loads((BUNDLED / "config.json").read_text()) | {
        "d_model": 32,
        "activation_function": "swish",
        **{f"{stack}_layers": 3 for stack in ("encoder", "decoder")},
        **{f"{stack}_attention_heads": 8 for stack in ("encoder", "decoder")},
        **{f"{stack}_ffn_dim": 48 for stack in ("encoder", "decoder")},
        **dict.fromkeys(["vocab_size", "decoder_vocab_size"], 64),
        **dict.fromkeys(["pad_token_id", "decoder_start_token_id"], 63),
    }
    (folder / "config.json").write_text(json.dumps(config))
    random = np.random.RandomState(0)  # the generator whose stream never changes
    weights = {
        name: (random.normal(0, 0.15, shape) + name.endswith("norm.weight")).astype(np.float32)
        for name, shape in weight_shapes(MarianConfig(**config)).items()
    }
    weights["shared.weight"][63] = 0
    weights["final_logits_bias"][0, 0] = 4  # so that outputs end
    named = {name if "logits" in name else f"model.{name}": w for name, w in weights.items()}
    save_file(named, folder / "model.safetensors", {"format": "pt"})
    return folder


if __name__ == "__main__":
    import torch
    from transformers import MarianMTModel

    network = MarianMTModel.from_pretrained(create(Path(tempfile.mkdtemp(), "model"))).eval()
    logits = (
        network(torch.tensor([source]), decoder_input_ids=torch.tensor([TARGET])).logits[0, -1]
        for source in SOURCES
    )
    print(json.dumps([[round(p, 6) for p in row[:63].softmax(0).tolist()] for row in logits]))
