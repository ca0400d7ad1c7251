"""A number with what it counts, a time or a day, as one whole that a translation must keep."""

from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal

from model.language import Language


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    meanings: frozenset[Hashable]  # two quantities that share one are the same
    written: dict[Language, str]  # how to write it without the network's help
    certain: bool = True  # False where it may be an idiom, or something else
    # It is also kept by a translation that matches this pattern and has these figures anywhere.
    evidence: str | None = None
    figures: frozenset[Decimal] = frozenset()


def in_both(english: str, chinese: str) -> dict[Language, str]:
    return {Language.ENGLISH: english, Language.CHINESE: chinese}
