"""Whether the trainer should start an upgrade by itself. docs/models.md gives the format."""

import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from model.files import plain_write_errors, write_atomically
from model.networks.checkpoint import BUNDLED
from model.store.store import ModelStore

FILE = "upgrade.json"
RETRY_SECONDS = 86_400


class UpgradeRecord(BaseModel):
    version: Literal[1] = 1
    is_settled: bool = False  # an upgrade has run to its end, or the operator has cancelled one
    not_before: float = 0


def read_record(home: Path) -> UpgradeRecord:
    try:
        return UpgradeRecord.model_validate_json((home / FILE).read_bytes())
    except FileNotFoundError:
        return UpgradeRecord()
    except (OSError, ValidationError):  # in doubt, nothing is downloaded
        return UpgradeRecord(is_settled=True)


def write_record(home: Path, record: UpgradeRecord) -> None:
    with plain_write_errors(home / FILE):
        home.mkdir(parents=True, exist_ok=True)
        write_atomically(home / FILE, record.model_dump_json().encode())


def is_due(store: ModelStore) -> bool:
    record = read_record(store.home)
    if record.is_settled or time.time() < record.not_before or store.default != BUNDLED:
        return False
    return not store.read_history().operator_has_chosen


def postpone(home: Path) -> None:
    if not read_record(home).is_settled:
        write_record(home, UpgradeRecord(not_before=time.time() + RETRY_SECONDS))


def settle(home: Path) -> None:
    write_record(home, UpgradeRecord(is_settled=True))
