"""The failure that people are shown."""


class FanyiError(Exception):
    """A failure whose message is one plain sentence, fit to show to the user."""

    exit_code = 1
