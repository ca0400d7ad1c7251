"""What is stored about a job. docs/architecture.md lists the keys."""

import secrets
from enum import StrEnum

from pydantic import BaseModel

from model.language import Target
from model.wording import Phrase, abridged, counted, phrase, progress_bar, translatable, verbatim
from worker.queues.bulk.file_names import safe_name
from worker.queues.bulk.options import Options
from worker.settings import Settings

TERMINAL = "terminal"  # the owner of jobs from the command line; Discord's are user ids
LISTED_LINES = 15
UNITS = {
    translatable("{count} days"): 86400,
    translatable("{count} h"): 3600,
    translatable("{count} min"): 60,
}


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class JobRecord(BaseModel, frozen=True):
    """What never changes once a job is queued."""

    id: str
    owner: str
    name: str
    options: Options
    locale: str = "en-US"  # of its owner on Discord


def new_record(
    owner: str, name: str, options: Options, settings: Settings, locale: str = "en-US"
) -> JobRecord:
    limits = {
        "max_nesting": settings.fanyi_file_nesting,
        "max_segments": settings.fanyi_file_segments,
    }
    return JobRecord(
        id=secrets.token_hex(5),
        owner=owner,
        name=safe_name(name),
        options=options.model_copy(update=limits),
        locale=locale,
    )


class Plan(BaseModel, frozen=True):
    """What a worker found when it read the file."""

    target: Target
    output_name: str
    segments: int
    chunks: int


class Summary(BaseModel, frozen=True):
    segments: int
    doubtful: int
    doubtful_lines: list[int]
    unchanged: int  # already in the target language, or in neither

    @property
    def sentence(self) -> Phrase:
        segments = counted("{count:,} segment", "{count:,} segments", self.segments)
        if self.unchanged:
            segments = phrase(
                "{segments}, {unchanged:,} left as written (already translated, or another script)",
                segments=segments,
                unchanged=self.unchanged,
            )
        if not self.doubtful:
            return phrase("{segments}; none doubtful.", segments=segments)
        return counted(
            "{segments}; {doubtful:,} doubtful (line {lines}).",
            "{segments}; {doubtful:,} doubtful (lines {lines}).",
            len(self.doubtful_lines),
            segments=segments,
            doubtful=self.doubtful,
            lines=abridged(self.doubtful_lines, LISTED_LINES),
        )

    def __str__(self) -> str:
        return str(self.sentence)


class Job(BaseModel, frozen=True):
    """A job as it stands now."""

    record: JobRecord
    plan: Plan | None  # None until the file has been read
    state: JobState
    created: float
    segments_done: int = 0
    chunks_done: int = 0
    seconds_running: float = 0
    seconds_kept: float
    summary: Summary | None = None
    error: Phrase | None = None

    @property
    def has_ended(self) -> bool:
        return self.state in (JobState.DONE, JobState.FAILED)

    @property
    def was_refused(self) -> bool:
        """Whether its file could not be read."""
        return self.has_ended and not self.plan

    @property
    def target(self) -> Target | None:
        return self.plan.target if self.plan else self.record.options.to

    @property
    def status(self) -> Phrase:
        if self.state is JobState.WAITING:
            return phrase("waiting for a worker")
        if self.state is JobState.DONE:
            return phrase("done, kept for {time}", time=duration(self.seconds_kept))
        if self.state is JobState.FAILED:
            return phrase("failed, kept for {time}", time=duration(self.seconds_kept))
        if not self.plan:
            return phrase("reading the file")
        share = self.chunks_done / self.plan.chunks
        return progress(self.segments_done, self.plan.segments, share, self.seconds_running)


def progress(done: int, total: int, share_of_work: float, seconds: float) -> Phrase:
    bar = progress_bar(done, total)
    if not 0 < share_of_work < 1:
        return verbatim(bar)
    time = duration(seconds / share_of_work - seconds)
    return phrase("{bar}, about {time} left", bar=bar, time=time)


def duration(seconds: float) -> Phrase:
    for unit, size in UNITS.items():
        if seconds >= 1.5 * size:
            return phrase(unit, count=round(seconds / size))
    return phrase("{count} s", count=max(1, round(seconds)))
