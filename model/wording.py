"""Sentences for people, kept as an id and arguments until their reader's language is known.

An id is the English sentence, with `{name}` for each argument. The bot looks it up with gettext.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from gettext import NullTranslations

ENGLISH = NullTranslations()
BAR_CELLS = 16


@dataclass(frozen=True)
class Phrase:
    id: str
    arguments: "dict[str, Phrase | str | int | float]" = field(default_factory=dict)
    plural: str | None = None  # the id of the plural, chosen by the argument `count`

    def render(self, catalogue: NullTranslations) -> str:
        """Only the ids are translated, never a name or a text among the arguments."""
        count = self.arguments.get("count")
        if self.plural and isinstance(count, int):
            template = catalogue.ngettext(self.id, self.plural, count)
        else:
            template = self.id and catalogue.gettext(self.id)  # the empty id is gettext's header
        values = {
            name: value.render(catalogue) if isinstance(value, Phrase) else value
            for name, value in self.arguments.items()
        }
        return template.format_map(values) if values else template

    def __str__(self) -> str:
        return self.render(ENGLISH)


def translatable(message_id: str) -> str:
    """Marks a constant, so that Babel finds it for the catalogue."""
    return message_id


def phrase(message: str | Phrase, /, **arguments: object) -> Phrase:
    if isinstance(message, Phrase):
        return message
    values = {
        name: value if isinstance(value, Phrase | int | float) else str(value)
        for name, value in arguments.items()
    }
    return Phrase(message, values)


def counted(singular: str, plural: str, count: int, /, **arguments: object) -> Phrase:
    return Phrase(singular, phrase(singular, count=count, **arguments).arguments, plural)


def verbatim(text: str) -> Phrase:
    """A text that is already in its reader's language, or that a user wrote."""
    return Phrase("{text}", {"text": text})


def joined(parts: Sequence[Phrase | str], separator: Phrase | str = "\n") -> Phrase:
    """A part that is a string is kept as it is."""
    named = {f"part{number}": part for number, part in enumerate(parts)}
    template = "{separator}".join(f"{{{name}}}" for name in named)
    return Phrase(template, {**named, "separator": separator})


def progress_bar(done: int, total: int) -> str:
    filled = BAR_CELLS * done // max(1, total)
    return f"{'█' * filled}{'░' * (BAR_CELLS - filled)} {done:,}/{total:,}"


def abridged(items: Sequence[object], most: int, separator: str = ", ") -> str:
    """Lists the first `most` items, with an ellipsis if there are more."""
    shown = [str(item) for item in items[:most]]
    return separator.join([*shown, "…"] if len(items) > most else shown)
