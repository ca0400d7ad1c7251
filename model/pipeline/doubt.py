"""How sure the network is of each sentence, and when its reader is warned."""

import math
from dataclasses import dataclass

from model.language import Language

# For a model whose manifest has no thresholds. They suit a smaller network than the bundled one.
DOUBT_BELOW = {Language.CHINESE: 0.40, Language.ENGLISH: 0.38}


@dataclass
class Sentence:
    """What is known of one sentence's translation, which more than one model may have written."""

    mask: str = ""  # the group that it stands as
    has_fault: bool = False
    steps: int = 0
    log_probability: float = 0
    log_threshold: float = 0

    def add(self, steps: int, log_probability: float, doubt_below: float) -> None:
        self.steps += steps
        self.log_probability += log_probability
        self.log_threshold += steps * math.log(doubt_below)

    @property
    def confidence(self) -> float | None:
        """The geometric mean of the pieces' probabilities. None if no network wrote any."""
        return math.exp(self.log_probability / self.steps) if self.steps else None

    @property
    def is_doubtful(self) -> bool:
        return self.has_fault or self.log_probability < self.log_threshold
