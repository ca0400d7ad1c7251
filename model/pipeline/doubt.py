"""How sure the network is of a translation, and when its reader is warned."""

import math

# Set on the dev sets for the bundled weights; docs/model-card.md says how.
DOUBT_BELOW = 0.35


def confidence_of(log_probability: float, steps: int) -> float | None:
    """The geometric mean of the pieces' probabilities. None if the network wrote nothing."""
    return math.exp(log_probability / steps) if steps else None


def is_unsure(confidence: float | None) -> bool:
    return confidence is not None and confidence < DOUBT_BELOW
