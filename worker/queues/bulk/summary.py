"""What a finished job says of itself."""

from pydantic import BaseModel

from model.wording import Phrase, abridged, counted, joined, phrase, translatable

LISTED_LINES = 15
UNKNOWN_KIND = translatable("It is not a kind of file that Fanyi reads.")


class Changes(BaseModel, frozen=True):
    """Against an earlier translation, in entries."""

    kept: int
    new: int
    dropped: int

    def plus(self, other: "Changes | None") -> "Changes":
        return Changes(**{name: count + getattr(other, name, 0) for name, count in self})


class Summary(BaseModel, frozen=True):
    segments: int
    doubtful: int
    doubtful_lines: list[int]
    unchanged: int  # already in the target language, or in neither
    data_values: int = 0
    changes: Changes | None = None
    # These are for a folder or a zip, which has no `doubtful_lines`.
    files: int | None = None
    doubtful_files: dict[str, list[int]] = {}
    skipped: dict[str, Phrase] = {}

    @property
    def sentence(self) -> Phrase:
        sentences = [self.of_segments]
        if self.files is not None:
            files = phrase(
                "Files translated: {count:,}; skipped: {skipped:,}.",
                count=self.files,
                skipped=len(self.skipped),
            )
            sentences.insert(0, files)
        if self.data_values:
            sentences.append(
                counted(
                    "{count:,} value left as data.",
                    "{count:,} values left as data.",
                    self.data_values,
                )
            )
        if self.changes:
            sentences.append(
                phrase(
                    "Entries: {kept:,} kept, {new:,} new, {dropped:,} dropped.",
                    **dict(self.changes),
                )
            )
        return joined(sentences, " ")

    @property
    def of_segments(self) -> Phrase:
        segments = counted("{count:,} segment", "{count:,} segments", self.segments)
        if self.unchanged:
            segments = phrase(
                "{segments}, {unchanged:,} left as written (already translated, or another script)",
                segments=segments,
                unchanged=self.unchanged,
            )
        if not self.doubtful:
            return phrase("{segments}; none doubtful.", segments=segments)
        if not self.doubtful_lines:
            return phrase(
                "{segments}; {doubtful:,} doubtful.", segments=segments, doubtful=self.doubtful
            )
        return counted(
            "{segments}; {doubtful:,} doubtful (line {lines}).",
            "{segments}; {doubtful:,} doubtful (lines {lines}).",
            len(self.doubtful_lines),
            segments=segments,
            doubtful=self.doubtful,
            lines=abridged(self.doubtful_lines, LISTED_LINES),
        )

    @property
    def details(self) -> list[Phrase]:
        """A line for each file that was skipped, or has doubtful passages."""
        skipped = [
            phrase("Skipped {name}: {why}", name=printable(name), why=why)
            for name, why in self.skipped.items()
        ]
        return skipped + [
            phrase(
                "Doubtful in {name}: {lines}",
                name=printable(name),
                lines=abridged(lines, LISTED_LINES),
            )
            for name, lines in self.doubtful_files.items()
        ]

    def __str__(self) -> str:
        return "\n".join(map(str, [self.sentence, *self.details]))


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "_" for character in name)
