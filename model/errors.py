"""The failure that people are shown."""

from model.wording import Phrase, phrase


class FanyiError(Exception):
    """A failure whose message is one plain sentence, fit to show to the user."""

    exit_code = 1

    def __init__(self, message: str | Phrase, /, **arguments: object) -> None:
        self.phrase = phrase(message, **arguments)
        super().__init__(str(self.phrase))


def line_error(name: str, line: int, reason: str, /, **arguments: object) -> FanyiError:
    """Says what is wrong with one line of a file."""
    why = phrase(reason, **arguments)
    return FanyiError("{name}, line {line}: {reason}.", name=name, line=line, reason=why)
