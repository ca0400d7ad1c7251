"""The training loop, the same for every network."""

import math
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional

from model.decoding.protocols import Example, Floats
from model.errors import FanyiError
from model.training.recipes import Recipe
from model.training.resume import Progress, read_checkpoint, write_checkpoint
from model.wording import Phrase, phrase

FIRST_CHECKPOINT_SECONDS, CHECKPOINT_SECONDS = 4.0, 60.0
PATIENCE_EPOCHS = 3
FEWEST_DEV_PAIRS = 100  # fewer are too noisy to stop by
POINTS_PER_EPOCH = 20
NEW_ROWS_RATE = 20  # times that of the other weights
TRAINING_PER_SAVING = 30  # a large model's checkpoints are further apart, to keep this ratio


def as_arrays(tensors: dict[str, Tensor]) -> dict[str, Floats]:
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def gold_tokens(batch: list[Example]) -> Tensor:
    return paddle.to_tensor(np.concatenate([target for _, target in batch]).astype(np.int64))


class Trainer:
    def __init__(
        self, recipe: Recipe, epochs: int, checkpoint: Path, report: Callable[[Phrase], None]
    ) -> None:
        self.recipe, self.epochs, self.checkpoint, self.report = recipe, epochs, checkpoint, report
        self.weights = recipe.network.weights
        self.optimiser = paddle.optimizer.Adam(
            recipe.learning_rate,
            beta2=0.98 if recipe.warmup_steps else 0.999,
            parameters=[weight for weight in self.weights.values() if not weight.stop_gradient],
            grad_clip=paddle.nn.ClipGradByGlobalNorm(1.0),
        )
        self.progress, saved = read_checkpoint(checkpoint)
        self.best = saved.get("best", {})
        if saved:
            for name, weight in self.weights.items():
                weight.set_value(saved["weights"][name])
            self.optimiser.set_state_dict(
                {name: paddle.to_tensor(array) for name, array in saved["optimiser"].items()}
            )
            report(phrase("resuming after step {step:,}", step=self.progress.step))
        self.saved_at, self.pause = time.monotonic(), FIRST_CHECKPOINT_SECONDS
        dev_pairs = sum(map(len, recipe.dev))
        self.stops_early = not recipe.warmup_steps and dev_pairs >= FEWEST_DEV_PAIRS

    def fit(self) -> tuple[dict[str, Floats], Progress]:
        progress = self.progress
        # The optimiser numbers its state as it makes it, and a checkpoint's names must match.
        with paddle.utils.unique_name.guard():
            while progress.epoch < self.epochs and not self.has_levelled_off():
                self.run_epoch()
                progress.epoch, progress.batch = progress.epoch + 1, 0
                self.check_on_dev()
        return self.best or as_arrays(self.weights), progress

    def has_levelled_off(self) -> bool:
        stale = self.progress.epoch - self.progress.best_epoch
        return self.stops_early and stale >= PATIENCE_EPOCHS

    def run_epoch(self) -> None:
        progress, losses = self.progress, []
        chance = random.Random(progress.epoch)  # a resumed run sees the same batches
        batches = self.recipe.batches(chance)
        chance.shuffle(batches)
        for batch in batches[progress.batch :]:
            if progress.seconds > self.recipe.seconds:
                return
            start = time.monotonic()
            losses.append(self.learn(batch, progress.epoch + progress.batch / len(batches)))
            progress.batch += 1
            progress.step += 1
            progress.seconds += time.monotonic() - start
            share = min(
                1, max(progress.batch / len(batches), progress.seconds / self.recipe.seconds)
            )
            if share == 1 or len(losses) * POINTS_PER_EPOCH >= len(batches):
                progress.train_loss.append((progress.epoch + share, sum(losses) / len(losses)))
                losses = []
            self.report(self.status(share))
            if time.monotonic() - self.saved_at > self.pause:
                self.save()

    def status(self, share: float) -> Phrase:
        epoch, losses = self.progress.epoch + 1, self.progress.train_loss
        status = phrase(
            "epoch {epoch}/{epochs}, {share:.0%}", epoch=epoch, epochs=self.epochs, share=share
        )
        return (
            phrase("{status}, loss {loss:.2f}", status=status, loss=losses[-1][1])
            if losses
            else status
        )

    def learn(self, batch: list[Example], epochs_done: float) -> float:
        recipe, step = self.recipe, self.progress.step
        share = max(epochs_done / self.epochs, self.progress.seconds / recipe.seconds)
        if recipe.warmup_steps:
            warmth = min(1, (step + 1) / recipe.warmup_steps)
            self.optimiser.set_lr(recipe.learning_rate * warmth * min(1, 2 * (1 - share)))
        paddle.seed(step)
        logits, gold = recipe.network.logits(batch), gold_tokens(batch)
        loss = objective = functional.cross_entropy(logits, gold)
        if recipe.smoothing:  # the same as smoothed labels, without a matrix of them
            of_gold = paddle.index_sample(logits, gold.unsqueeze(1)).mean()
            objective = loss + recipe.smoothing * (of_gold - logits.mean())
        objective.backward()
        self.step()
        self.optimiser.clear_grad(set_to_zero=False)
        if not math.isfinite(value := float(loss)):
            raise FanyiError("Training diverged: its loss is no longer a number.")
        return value

    def step(self) -> None:
        """Adam has one rate for a whole table, so the change to its new rows is multiplied."""
        new_rows = [(self.weights[name], rows) for name, rows in self.recipe.new_rows.items()]
        with paddle.no_grad():
            before = [table[rows].clone() for table, rows in new_rows]
            self.optimiser.step()
            for (table, rows), old in zip(new_rows, before, strict=True):
                table[rows] = old + NEW_ROWS_RATE * (table[rows] - old)

    def check_on_dev(self) -> None:
        """Keeps the weights that guess the most tokens: the loss turns up before BLEU does."""
        network, progress = self.recipe.network, self.progress
        total = right = tokens = 0.0
        with paddle.no_grad():
            for batch in self.recipe.dev:
                logits, gold = network.logits(batch), gold_tokens(batch)
                total += float(functional.cross_entropy(logits, gold, reduction="sum"))
                right += float((logits.argmax(axis=1) == gold).sum())
                tokens += len(gold)
        if tokens:
            progress.dev_loss.append((progress.epoch, total / tokens))
        if self.stops_early and right / tokens > progress.best_accuracy:
            progress.best_accuracy, progress.best_epoch = right / tokens, progress.epoch
            self.best = as_arrays(self.weights)

    def save(self) -> None:
        start = time.monotonic()
        parts = {"weights": self.weights, "optimiser": self.optimiser.state_dict()}
        arrays = {part: as_arrays(tensors) for part, tensors in parts.items()}
        write_checkpoint(self.checkpoint, self.progress, arrays | {"best": self.best})
        self.saved_at = time.monotonic()
        least = TRAINING_PER_SAVING * (self.saved_at - start)
        self.pause = max(min(2 * self.pause, CHECKPOINT_SECONDS), least)
