"""Parts of the sentences that people are shown."""

from collections.abc import Sequence


def abridged(items: Sequence[object], most: int, separator: str = ", ") -> str:
    """Lists the first `most` items, with an ellipsis if there are more."""
    shown = [str(item) for item in items[:most]]
    return separator.join([*shown, "…"] if len(items) > most else shown)
