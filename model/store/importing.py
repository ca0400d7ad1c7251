"""Brings a model into the store, from a folder of Marian's or Mozilla's files, or Hugging Face."""

import importlib
import json
import re
import shutil
import tempfile
from pathlib import Path
from types import ModuleType

from safetensors.numpy import save

from model.errors import FanyiError
from model.files import plain_write_errors
from model.language import Language
from model.networks.checkpoint import FILES, WEIGHTS, CheckpointError, read_config
from model.networks.runtime import start_paddle
from model.networks.transformer.vocabulary import MarianVocabulary
from model.store.firefox.conversion import convert, is_firefox_folder, language_written
from model.store.loading import load_sentence_translator
from model.store.manifest import Architecture, Manifest, seal, write_manifest
from model.store.serving import serving_folder
from model.store.store import ModelStore
from model.training.gate import compare
from model.training.placeholder_score import TRUSTED_SHARE, share_kept

PICKLED = "pytorch_model.bin"
TOKENIZER = "tokenizer_config.json"
LANGUAGE_CODES = {
    **dict.fromkeys(["en", "eng"], Language.ENGLISH),
    **dict.fromkeys(["zh", "zho", "cmn"], Language.CHINESE),
}


def download(name: str, folder: Path) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        raise FanyiError(f"{name} is neither a folder nor a Hugging Face name (owner/model).")
    try:
        snapshot_download(name, allow_patterns=[*FILES, TOKENIZER], local_dir=folder)
        if not (folder / WEIGHTS).exists():
            hf_hub_download(name, PICKLED, local_dir=folder)
    except Exception as error:  # the hub's errors share no base with its HTTP library's
        raise FanyiError(
            f"{name} can't be downloaded ({type(error).__name__}); check the name and the network, "
            "or download its files and import that folder."
        ) from None
    return folder


def import_torch() -> ModuleType:
    try:
        return importlib.import_module("torch")
    except ImportError:
        raise FanyiError(
            f"That model has only {PICKLED}, which needs the `import` extra: in Fanyi's folder, "
            "run pip install '.[import]'."
        ) from None


def copy_checkpoint(source: Path, staging: Path) -> None:
    if not (source / WEIGHTS).exists() and (source / PICKLED).exists():
        torch = import_torch()
        try:
            # weights_only: a pickle could otherwise run any code.
            stored = torch.load(source / PICKLED, map_location="cpu", weights_only=True)
            weights = {
                name: tensor.float().contiguous().numpy()
                for name, tensor in stored.items()
                if "embed_positions" not in name
            }
        except Exception:  # unpickling can raise anything
            raise CheckpointError(source, f"{PICKLED} is damaged, or holds code") from None
        (staging / WEIGHTS).write_bytes(save(weights, {"format": "pt"}))
    for name in [*FILES, TOKENIZER]:
        if (source / name).is_file():
            shutil.copyfile(source / name, staging / name)


def languages_of(folder: Path) -> list[Language]:
    """By its target tokens, else by what its tokenizer says."""
    if languages := MarianVocabulary(folder).languages:
        return languages
    try:
        return [LANGUAGE_CODES[json.loads((folder / TOKENIZER).read_bytes())["target_lang"]]]
    except (OSError, ValueError, KeyError, TypeError):
        raise FanyiError(
            "The model doesn't say that it writes English or Chinese; use --to."
        ) from None


def import_model(
    source: str, name: str, to: Language | None, store: ModelStore, threads: int
) -> Manifest:
    store.check_is_free(name)
    with plain_write_errors(store.root):
        store.root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=store.root) as workspace:
            folder, staging = Path(source), Path(workspace, name)
            if not folder.is_dir():
                folder = download(source, Path(workspace, ".download"))
            staging.mkdir()
            try:
                if is_firefox_folder(folder):
                    convert(folder, staging)
                    to = to or language_written(folder)
                else:
                    copy_checkpoint(folder, staging)
                read_config(staging)
                manifest = prepare(staging, source, [to] if to else languages_of(staging), threads)
                for into in manifest.languages:
                    compare(staging, manifest, into, serving_folder(store, into), threads)
            except CheckpointError as error:
                raise CheckpointError(Path(source), error.reason) from None
            write_manifest(staging, manifest)
            store.add(name, staging)
    return manifest


def prepare(staging: Path, origin: str, languages: list[Language], threads: int) -> Manifest:
    """Makes a Transformer's checkpoint fit to be served."""
    start_paddle(threads)
    from model.networks.transformer.inference.calibration import calibrate

    calibrate(staging, languages, threads)
    manifest = Manifest(architecture=Architecture.TRANSFORMER, languages=languages, origin=origin)
    seal(staging, manifest)
    model = load_sentence_translator(staging, threads)
    manifest.keeps_placeholders = (
        min(share_kept(model, into) for into in languages) >= TRUSTED_SHARE
    )
    write_manifest(staging, manifest)
    return manifest
