"""Turns a folder of Mozilla's files into a checkpoint like that of any other Transformer."""

import gzip
import json
import re
import zlib
from pathlib import Path

import numpy as np
import yaml
from sentencepiece import SentencePieceProcessor

from model.decoding.protocols import Floats
from model.language import Language
from model.networks.checkpoint import TARGET_IDS, CheckpointError, write_weights
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.definition import weight_shapes
from model.store.firefox.binary import FormatError, ModelFile, read_model_file

MAX_FILE_BYTES = 256 * 2**20  # unpacked; Mozilla's largest has a sixth of that
MAX_CONFIGURATION_BYTES = 2**16
MAX_LENGTH = 512
FLOAT16_MAX = 65504
# Our names for the parts of a layer, and Mozilla's for their weights and their biases.
LAYER_NAMES = {
    **{
        f"{ours}.{part}_proj": (f"{theirs}_W{part[0]}", f"{theirs}_b{part[0]}")
        for ours, theirs in (("self_attn", "self"), ("encoder_attn", "context"))
        for part in [*"qkv", "out"]
    },
    **{
        f"{ours}_layer_norm": (f"{theirs}_ln_scale", f"{theirs}_ln_bias")
        for ours, theirs in (
            ("self_attn", "self_Wo"),
            ("encoder_attn", "context_Wo"),
            ("rnn", "rnn_ffn"),
            ("final", "ffn_ffn"),
        )
    },
    "rnn.value_proj": ("rnn_W", ""),
    "rnn.forget_proj": ("rnn_Wf", "rnn_bf"),
    "fc1": ("ffn_W1", "ffn_b1"),
    "fc2": ("ffn_W2", "ffn_b2"),
}
OTHER_NAMES = {
    "shared.weight": "Wemb",
    "encoder.embed_tokens.weight": "encoder_Wemb",
    "decoder.embed_tokens.weight": "decoder_Wemb",
    "final_logits_bias": "decoder_ff_logit_out_b",
}


def mozilla_name(name: str) -> str:
    if layer := re.fullmatch(r"(\w+)\.layers\.(\d+)\.(.+)\.(weight|bias)", name):
        return f"{layer[1]}_l{int(layer[2]) + 1}_{LAYER_NAMES[layer[3]][layer[4] == 'bias']}"
    return OTHER_NAMES[name]


def find(folder: Path, pattern: str) -> list[Path]:
    """A file that is there both unpacked and packed counts once."""
    packed = {path.with_suffix(""): path for path in folder.glob(f"{pattern}.gz")}
    return sorted((packed | {path: path for path in folder.glob(pattern)}).values())


def is_firefox_folder(folder: Path) -> bool:
    return bool(find(folder, "model.*.bin"))


def language_written(folder: Path) -> Language | None:
    """By the model file's name, such as model.enzh.intgemm.alphas.bin."""
    pair = find(folder, "model.*.bin")[0].name.split(".")[1]
    return {"enzh": Language.CHINESE, "zhen": Language.ENGLISH}.get(pair)


def unpack(source: Path, destination: Path, limit: int = MAX_FILE_BYTES) -> None:
    """Copies a file, or the content of a .gz, a little at a time."""
    with (
        (gzip.open if source.suffix == ".gz" else open)(source, "rb") as file,
        destination.open("wb") as copy,
    ):
        try:
            while block := file.read(2**20):
                if copy.tell() + len(block) > limit:
                    raise FormatError(f"{source.name} holds more than {limit:,} bytes")
                copy.write(block)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise FormatError(f"{source.name} is cut short or damaged") from None


def convert(folder: Path, staging: Path) -> None:
    try:
        models = find(folder, "model.*.bin")
        sources, targets = (
            find(folder, f"{side}vocab*.spm") or find(folder, "vocab*.spm")
            for side in ("src", "trg")
        )
        if not len(models) == len(sources) == len(targets) == 1:
            raise FormatError(
                "it must hold one model file, with vocab.*.spm, "
                "or with srcvocab.*.spm and trgvocab.*.spm"
            )
        for path, name in (
            (sources[0], "source.spm"),
            (targets[0], "target.spm"),
            (models[0], "model.bin"),
        ):
            unpack(path, staging / name)
        with (staging / "model.bin").open("rb") as file:
            try:
                stored = read_model_file(file)
            except FormatError as error:
                raise FormatError(f"{models[0].name} can't be read, as {error}") from None
        (staging / "model.bin").unlink()
        write_checkpoint(stored, staging)
    except FormatError as error:
        raise CheckpointError(folder, str(error)) from None


def write_checkpoint(stored: ModelFile, staging: Path) -> None:
    source, target = (read_pieces(staging / name) for name in ("source.spm", "target.spm"))
    config = describe(stored, len(source), len(target))
    if config.share_encoder_decoder_embeddings and source != target:
        raise FormatError("it has two vocabularies, but one table of embeddings")
    weights = {name: take(stored, name, shape) for name, shape in weight_shapes(config).items()}
    write_weights(staging, weights, "model.")
    write_description(staging, config, source, target)


def write_description(
    folder: Path, config: MarianConfig, source: list[str], target: list[str]
) -> None:
    """Each vocabulary gains a last piece, whose vector of zeros starts the decoder."""
    (folder / "config.json").write_text(config.model_dump_json(indent=2) + "\n")
    sides = {"vocab.json": source}
    if not config.share_encoder_decoder_embeddings:
        sides[TARGET_IDS] = target
    for name, pieces in sides.items():
        ids = {piece: number for number, piece in enumerate([*pieces, "<pad>"])}
        (folder / name).write_text(json.dumps(ids, ensure_ascii=False), "utf-8")


def read_pieces(path: Path) -> list[str]:
    try:
        vocabulary = SentencePieceProcessor(model_proto=path.read_bytes())
        pieces: list[str] = vocabulary.id_to_piece(list(range(len(vocabulary))))
    except (RuntimeError, ValueError):
        raise FormatError("its vocabulary is damaged") from None
    if pieces[:2] != ["</s>", "<unk>"]:
        raise FormatError("its vocabulary doesn't start with </s> and <unk>")
    return pieces


def describe(stored: ModelFile, source_size: int, target_size: int) -> MarianConfig:
    """The sizes are those of the arrays themselves. Only the number of heads has to be stated."""
    arrays, sizes = stored.arrays, dict[str, object]()
    try:
        stated = yaml.load(stored.configuration[:MAX_CONFIGURATION_BYTES], yaml.BaseLoader)
        for stack in ("encoder", "decoder"):
            layers = sum(bool(re.fullmatch(rf"{stack}_l\d+_ffn_W1", name)) for name in arrays)
            sizes["d_model"], sizes[f"{stack}_ffn_dim"] = arrays[f"{stack}_l1_ffn_W1"].shape
            sizes |= {
                f"{stack}_layers": layers,
                f"{stack}_attention_heads": stated["transformer-heads"],
            }
        return MarianConfig.model_validate(
            {
                **sizes,
                "model_type": "firefox",
                "activation_function": stated.get("transformer-ffn-activation", "relu"),
                "share_encoder_decoder_embeddings": "Wemb" in arrays,
                "vocab_size": source_size + 1,
                "decoder_vocab_size": target_size + 1,
                "max_position_embeddings": MAX_LENGTH,
                "eos_token_id": 0,
                "pad_token_id": target_size,
                "decoder_start_token_id": target_size,
                "scale_embedding": True,
            }
        )
    except (yaml.YAMLError, RecursionError, KeyError, TypeError, ValueError):
        raise FormatError("its configuration is not that of a Firefox Translations model") from None


def take(stored: ModelFile, name: str, shape: tuple[int, ...]) -> Floats:
    """One of our weights, from Mozilla's array for it."""
    theirs = mozilla_name(name)
    if theirs not in stored.arrays:
        raise FormatError(f"its weights lack {theirs}")
    array = stored.arrays.pop(theirs)
    if name == "final_logits_bias":
        array = np.append(array, 0).astype(np.float32)[None]
    elif name in OTHER_NAMES and array.ndim == 2:
        array = np.pad(array, [(0, 1), (0, 0)])
    else:
        array = array.T if len(shape) == 2 else array.ravel()
    if array.shape != shape:
        raise FormatError(f"{theirs} doesn't fit the vocabulary or the other weights")
    if not max(array.max(), -array.min()) <= FLOAT16_MAX:
        raise FormatError(f"{theirs} holds values that are too large, or are not numbers")
    return np.ascontiguousarray(array)
