"""What a stored model says about itself. docs/models.md gives the format."""

from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from model.files import file_hash, write_atomically
from model.language import Language
from model.networks.checkpoint import CheckpointError

FILE = "manifest.json"
REPORT, CURVE = "report.txt", "loss.png"  # a retrain leaves these beside it


class Architecture(StrEnum):
    TRANSFORMER = "transformer"
    ATTENTION_LSTM = "attention-lstm"
    CHAR_LSTM = "char-lstm"


class Scores(BaseModel, frozen=True):
    lines: int
    bleu: float
    chrf: float


ScoreSheet = dict[str, dict[Language, Scores]]  # by set, then by the language written


class Manifest(BaseModel):
    version: Literal[1, 2] = 2
    architecture: Architecture
    languages: list[Language] = Field(min_length=1)  # those that it writes
    created: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    origin: str
    data_hash: str | None = None
    scores: ScoreSheet = {}
    # What served each language when it was scored, and how that scored.
    compared_with: dict[Language, str] = {}
    compared_scores: ScoreSheet = {}
    doubt_below: dict[Language, Annotated[float, Field(gt=0, lt=1)]] = {}
    keeps_placeholders: bool = True  # False: it has lost too many, or has no pieces for them
    promoted: bool = False
    verdict: str = ""
    files: dict[str, str] = {}  # the SHA-256 of each


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((folder / FILE).read_bytes())
    except OSError as error:
        raise CheckpointError(folder, f"{FILE} can't be read ({error.strerror})") from None
    except ValidationError as error:
        later = error.errors()[0]["loc"] == ("version",)
        reason = "it is from a later release of Fanyi" if later else f"{FILE} is damaged"
        raise CheckpointError(folder, reason) from None


def verify(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    for name, expected in manifest.files.items():
        if not (folder / name).is_file() or file_hash(folder / name) != expected:
            raise CheckpointError(folder, f"{name} is missing or damaged")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / FILE, f"{manifest.model_dump_json(indent=2)}\n".encode())


def seal(folder: Path, manifest: Manifest) -> None:
    """Records the files now in the folder as the model, and writes the manifest beside them."""
    manifest.files = {p.name: file_hash(p) for p in sorted(folder.iterdir()) if p.name != FILE}
    write_manifest(folder, manifest)
