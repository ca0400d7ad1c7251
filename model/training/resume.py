"""How far a run has come, and the checkpoint that lets it go on from there."""

from pathlib import Path

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from model.decoding.protocols import Floats
from model.files import write_atomically

Arrays = dict[str, dict[str, Floats]]  # by part: weights, optimiser, best


class Progress(BaseModel):
    epoch: int = 0  # those that are finished
    batch: int = 0  # in this epoch
    step: int = 0
    seconds: float = 0
    train_loss: list[tuple[float, float]] = []  # by epoch, with its fraction
    dev_loss: list[tuple[float, float]] = []
    best_accuracy: float = -1
    best_epoch: int = 0


def write_checkpoint(path: Path, progress: Progress, arrays: Arrays) -> None:
    flat = {f"{part}/{name}": a for part, group in arrays.items() for name, a in group.items()}
    write_atomically(path, save(flat, {"progress": progress.model_dump_json()}))


def read_checkpoint(path: Path) -> tuple[Progress, Arrays]:
    """With none, or a damaged one, the run starts from the beginning."""
    arrays: Arrays = {}
    try:
        with safe_open(path, "numpy") as file:
            for key in file.keys():  # noqa: SIM118 (it is no dict)
                part, name = key.split("/", 1)
                arrays.setdefault(part, {})[name] = file.get_tensor(key)
            return Progress.model_validate_json(file.metadata()["progress"]), arrays
    except (FileNotFoundError, SafetensorError, ValidationError):
        return Progress(), {}
