"""What a format is given, besides the file's text."""

from collections.abc import Callable
from dataclasses import dataclass

from model.errors import FanyiError, line_error
from model.language import Target
from worker.formats.shield import MAX_SHIELDED, Shield
from worker.queues.bulk.options import Options


@dataclass(frozen=True)
class Context:
    name: str
    options: Options
    target: Target
    # Takes a passage and its line. A file is rewritten twice: first this only collects the
    # passages and returns each as it is; later it returns their translations.
    translate: Callable[[str, int], str]

    def refusal(self, line: int, reason: str, /, **arguments: object) -> FanyiError:
        return line_error(self.name, line, reason, **arguments)

    def shield(self, text: str, line: int) -> Shield:
        if len(text) > MAX_SHIELDED:
            raise self.refusal(
                line, "this passage has over {limit:,} characters", limit=MAX_SHIELDED
            )
        return Shield(text)

    def check_nesting(self, depth: int, line: int) -> None:
        if depth > self.options.max_nesting:
            raise self.refusal(
                line, "nesting passes the limit of {limit}", limit=self.options.max_nesting
            )
