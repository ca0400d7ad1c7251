"""What is stored about a job. docs/architecture.md lists the keys."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel

from model.language import Target
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from model.wording import Phrase, phrase, progress_bar, translatable, verbatim
from worker.queues.bulk.file_names import safe_name
from worker.queues.bulk.options import Options
from worker.queues.bulk.summary import Summary
from worker.settings import Settings

TERMINAL = "terminal"  # the owner of jobs from the command line; Discord's are user ids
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
    server: int | None = None  # whose memory it uses
    is_folder: bool = False  # then its input and its output are that folder, zipped


@dataclass(frozen=True)
class Inputs:
    """What a job is given. It is stored until the job ends."""

    content: bytes
    glossary: tuple[Term, ...] = ()
    memory: Sequence[MemoryEntry] = ()
    previous: bytes | None = None  # an earlier translation
    previous_source: bytes | None = None  # what that was made from


def new_record(
    owner: str,
    name: str,
    options: Options,
    settings: Settings,
    locale: str = "en-US",
    server: int | None = None,
    is_folder: bool = False,
) -> JobRecord:
    limits = {
        "max_nesting": settings.fanyi_file_nesting,
        "max_segments": settings.fanyi_file_segments,
        "max_mebibytes": settings.fanyi_file_mib,
    }
    return JobRecord(
        id=secrets.token_hex(5),
        owner=owner,
        name=safe_name(name),
        options=options.model_copy(update=limits),
        locale=locale,
        server=server,
        is_folder=is_folder,
    )


class Plan(BaseModel, frozen=True):
    """What a worker found when it read the file."""

    target: Target
    output_name: str
    segments: int
    chunks: int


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
