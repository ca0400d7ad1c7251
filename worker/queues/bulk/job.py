"""What is stored about a job. docs/architecture.md lists the keys."""

from enum import StrEnum

from pydantic import BaseModel

from model.language import Target
from worker.formats.context import Options

VERSION = 1  # of everything under a job's keys; ledger.lua leaves other versions alone
TERMINAL = "terminal"  # the owner of jobs from the command line; Discord's are user ids
LISTED_LINES = 15
BAR_CELLS = 16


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
    output_name: str
    options: Options
    target: Target
    segments: int
    chunks: int
    locale: str = "en-US"  # of its owner on Discord


class Summary(BaseModel, frozen=True):
    segments: int
    doubtful: int
    doubtful_lines: list[int]
    unchanged: int  # already in the target language, or in neither

    def __str__(self) -> str:
        text = f"{self.segments:,} segment{'s' * (self.segments != 1)}"
        if self.unchanged:
            text += f", {self.unchanged:,} left as written (already translated, or another script)"
        if not self.doubtful:
            return f"{text}; none doubtful."
        lines = self.doubtful_lines
        listed = ", ".join(map(str, lines[:LISTED_LINES])) + ", …" * (len(lines) > LISTED_LINES)
        return f"{text}; {self.doubtful:,} doubtful (line{'s' * (len(lines) > 1)} {listed})."


class Job(BaseModel, frozen=True):
    """A job as it stands now."""

    record: JobRecord
    state: JobState
    created: float
    segments_done: int = 0
    chunks_done: int = 0
    seconds_running: float = 0
    seconds_kept: float
    summary: Summary | None = None
    error: str | None = None

    @property
    def has_ended(self) -> bool:
        return self.state in (JobState.DONE, JobState.FAILED)

    @property
    def status(self) -> str:
        if self.state is JobState.WAITING:
            return "waiting for a worker"
        if self.has_ended:
            return f"{self.state}, kept for {duration(self.seconds_kept)}"
        record = self.record
        share = self.chunks_done / record.chunks
        return progress(self.segments_done, record.segments, share, self.seconds_running)


def progress(done: int, total: int, share_of_work: float, seconds: float) -> str:
    filled = BAR_CELLS * done // total
    text = f"{'█' * filled}{'░' * (BAR_CELLS - filled)} {done:,}/{total:,}"
    if not 0 < share_of_work < 1:
        return text
    return f"{text}, about {duration(seconds / share_of_work - seconds)} left"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{round(seconds / size)} {unit}"
    return f"{max(1, round(seconds))} s"
