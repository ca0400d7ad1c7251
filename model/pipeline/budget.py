"""How much work one message may cost, so that even one that fails every check ends soon."""

PASSES = 2  # each kind of search may read the message this many times
SPARE_BYTES = 3000  # so that a sentence or two get every retry


def work(text: str, beam_width: int = 1) -> int:
    """In bytes, which follow the number of pieces even for rare characters."""
    return len(text.encode()) * beam_width


class Budget:
    """It depends on the message alone, so a result doesn't depend on the clock or on a cache."""

    def __init__(self, first_pass: int) -> None:
        self.greedy = self.beam = PASSES * first_pass + SPARE_BYTES

    def spend(self, text: str, beam_width: int) -> bool:
        """False if a beam search would cost too much. A greedy one is always allowed."""
        if beam_width == 1:
            self.greedy -= work(text)
        elif work(text, beam_width) <= self.beam:
            self.beam -= work(text, beam_width)
        else:
            return False
        return True

    @property
    def allows_splitting(self) -> bool:
        """The parts of a split segment need one more greedy pass."""
        return self.greedy > 0
