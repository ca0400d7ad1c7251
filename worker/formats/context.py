"""What a format is given, besides the file's text."""

from collections.abc import Callable
from dataclasses import dataclass, field

from model.errors import FanyiError, line_error
from model.language import Target
from worker.formats.entries import Entries, Entry, Recorder
from worker.formats.syntax.shield import MAX_SHIELDED, Shield
from worker.queues.bulk.options import Options


class TargetStatedError(Exception):
    """The file names its own target, so it is read again with that."""

    def __init__(self, target: Target) -> None:
        self.target = target


@dataclass
class Context:
    name: str
    options: Options
    target: Target
    # Takes a passage and its line. A file is rewritten twice: first this only collects the
    # passages and returns each as it is; later it returns their translations.
    translate: Callable[[str, int], str]
    entries: Entries = field(default_factory=Entries)
    is_target_open: bool = False
    anchors: frozenset[str] = frozenset()  # that the other files of a folder link to
    data_values: int = 0

    @property
    def is_recording(self) -> bool:
        """Whether this is an earlier file, which is only read for its entries."""
        return isinstance(self.entries, Recorder)

    def translated(self, entry: Entry, translate: Callable[[str], str]) -> str:
        """What an earlier translation has for the entry; else, unless it is data, a new one."""
        if kept := self.entries.keep(entry):
            return kept.wording
        self.data_values += entry.is_data
        return entry.translation or (entry.text if entry.is_data else translate(entry.text))

    def state_target(self, target: Target) -> None:
        if self.is_target_open:
            raise TargetStatedError(target)

    def refusal(self, line: int, reason: str, /, **arguments: object) -> FanyiError:
        return line_error(self.name, line, reason, **arguments)

    def check_length(self, text: str, line: int) -> None:
        if len(text) > MAX_SHIELDED:
            raise self.refusal(
                line, "this passage has over {limit:,} characters", limit=MAX_SHIELDED
            )

    def shield(self, text: str, line: int) -> Shield:
        self.check_length(text, line)
        return Shield(text)

    def check_nesting(self, depth: int, line: int) -> None:
        if depth > self.options.max_nesting:
            raise self.refusal(
                line, "nesting passes the limit of {limit}", limit=self.options.max_nesting
            )
