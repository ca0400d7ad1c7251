"""Trains a network, and writes it out as a model that can be served. It imports Paddle."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model.language import Language
from model.networks.checkpoint import write_weights
from model.networks.runtime import training_device
from model.networks.transformer.inference.calibration import calibrate
from model.store.manifest import Architecture
from model.training.corpus import Pair
from model.training.loop import Trainer
from model.training.recipes import lstm_recipe, transformer_recipe
from model.training.request import RetrainRequest
from model.training.resume import Progress
from model.wording import Phrase, phrase


@dataclass(frozen=True)
class TrainedModel:
    folder: Path
    languages: list[Language]
    progress: Progress
    too_long: int  # pairs that were left out


def train_candidate(
    request: RetrainRequest,
    base: Path | None,
    train: list[Pair],
    dev: list[Pair],
    folder: Path,
    threads: int,
    report: Callable[[Phrase], None],
) -> TrainedModel:
    """Fine-tunes `base`, if there is one. It resumes from a checkpoint in `folder`."""
    is_transformer, staging = request.architecture is Architecture.TRANSFORMER, folder / "model"
    staging.mkdir(parents=True, exist_ok=True)
    report(phrase("preparing the network"))
    with training_device():
        if is_transformer:
            recipe = transformer_recipe(base, train, dev, staging)
        else:
            recipe = lstm_recipe(request.architecture, train, dev, staging)
        trainer = Trainer(recipe, request.epochs or recipe.epochs, folder / "checkpoint", report)
        weights, progress = trainer.fit()
    # A folder of its own, so that a crash from here on finds the files as training left them.
    candidate = folder / "candidate"
    shutil.rmtree(candidate, ignore_errors=True)
    shutil.copytree(staging, candidate)
    write_weights(candidate, weights, recipe.prefix)
    if is_transformer:
        report(phrase("measuring it for 8 bits"))
        calibrate(candidate, recipe.languages, threads)
    return TrainedModel(candidate, recipe.languages, progress, recipe.too_long)
