"""The files of a checkpoint folder. A Transformer's are in Hugging Face's Marian layout."""

import hashlib
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from model.decoding.protocols import Floats
from model.errors import FanyiError
from model.files import write_atomically
from model.networks.transformer.config import MarianConfig
from model.wording import phrase

BUNDLED = Path(__file__).parents[1] / "bundled"
WEIGHTS = "model.safetensors"
FILES = ("config.json", WEIGHTS, "source.spm", "target.spm", "vocab.json")
TARGET_IDS = "target_vocab.json"  # only where the two languages have a vocabulary each
TOKEN_FILES = ("input_words.txt", "target_words.txt")  # an LSTM has these, and the weights
# The one table of embeddings is saved under any of these names.
SHARED_NAMES = ("encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")


class CheckpointError(FanyiError):
    def __init__(self, folder: Path, reason: str) -> None:
        super().__init__(
            phrase("{folder} is not a usable model: {reason}.", folder=folder, reason=reason)
        )
        self.reason = reason


def read_config(folder: Path) -> MarianConfig:
    if not folder.is_dir():
        raise CheckpointError(folder, "there is no such folder")
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise CheckpointError(folder, f"it lacks {', '.join(missing)}")
    try:
        return MarianConfig.model_validate_json((folder / "config.json").read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(map(str, ["config.json", *first["loc"]]))
        raise CheckpointError(folder, f"{where}: {first['msg']}") from error


def fingerprint(folder: Path) -> str:
    """The same for two copies of a model, wherever they are, and for no two models."""
    digest = hashlib.sha256()
    for name in (name for name in [*FILES, TARGET_IDS, *TOKEN_FILES] if (folder / name).exists()):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def read_weights(folder: Path, shapes: dict[str, tuple[int, ...]]) -> dict[str, Floats]:
    try:
        stored = load_file(folder / WEIGHTS)
    except (SafetensorError, TypeError, OSError) as error:
        raise CheckpointError(folder, f"model.safetensors can't be read ({error})") from error
    stored = {name.removeprefix("model."): array for name, array in stored.items()}
    for name in (name for name in SHARED_NAMES if name in stored and "shared.weight" in shapes):
        if not np.array_equal(stored.setdefault("shared.weight", stored[name]), stored[name]):
            raise CheckpointError(folder, "its input and output embeddings differ")
    for name, shape in shapes.items():
        if name not in stored:
            raise CheckpointError(folder, f"its weights lack {name}")
        if stored[name].shape != shape:
            raise CheckpointError(folder, f"{name} has another size than config.json gives")
        if not np.isfinite(stored[name]).all():
            raise CheckpointError(folder, f"{name} holds values that are not numbers")
    return {name: stored.pop(name).astype(np.float32) for name in shapes}


def write_weights(folder: Path, weights: dict[str, Floats], prefix: str) -> None:
    named = {
        name if name == "final_logits_bias" else prefix + name: array.astype(np.float16)
        for name, array in weights.items()
    }
    write_atomically(folder / WEIGHTS, save(named, {"format": "pt"}))
