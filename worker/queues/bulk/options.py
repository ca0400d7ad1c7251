"""How a file is to be read and translated."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, model_validator

from model.language import Target


class Options(BaseModel, frozen=True):
    to: Target | None = None  # None: the language that the file is not in
    script: Target = Target.SIMPLIFIED  # of the Chinese, unless `to` or the file itself says
    columns: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    skip_keys: tuple[str, ...] = ()
    bilingual: bool = False
    encoding: str = "UTF-8"
    review: bool = False  # whether to list the doubtful passages
    # The limits are those of whoever queued the job, since workers may have other settings.
    max_nesting: int = 64
    max_segments: int = 200_000
    max_mebibytes: int = 10

    @model_validator(mode="before")
    @classmethod
    def from_one_column(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """Jobs of versions 1 and 2 have one `column`."""
        return {"columns": [stored["column"]], **stored} if stored.get("column") else stored

    @property
    def max_unpacked_mebibytes(self) -> int:
        return 5 * self.max_mebibytes


def split_patterns(given: Iterable[str]) -> tuple[str, ...]:
    """Each may hold several, between commas."""
    return tuple(part.strip() for text in given for part in text.split(",") if part.strip())
