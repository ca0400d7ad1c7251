"""What a job looks like in Discord."""

import io
import zipfile
from dataclasses import dataclass

import discord

from bot.locale.catalogue import say
from bot.ui.rendering import as_file, plain
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import LISTED_LINES, Job, JobState

CANCELLED = "The job was cancelled, and its text deleted."
DEFAULT_UPLOAD_BYTES = 10 * 2**20
UPLOAD_MARGIN_BYTES = 2**14  # the limit counts the request's other parts too


@dataclass(frozen=True)
class Part:
    """One message. It makes its file anew for each try, since sending one uses it up."""

    text: str
    name: str = ""
    content: bytes = b""

    @property
    def files(self) -> list[discord.File]:
        return [as_file(self.content, self.name)] if self.name else []


def for_owner(job: Job, text: str) -> str:
    return say(discord.Locale(job.record.locale), text)


def title(job: Job, locale: discord.Locale) -> str:
    return say(locale, f"`{job.record.name}` → {job.record.target} (job `{job.record.id}`)")


def titled(job: Job, text: str) -> str:
    return f"{title(job, discord.Locale(job.record.locale))}\n{for_owner(job, text)}"


def progress_text(job: Job) -> str:
    hint = "-# If this message stops changing, the result comes by DM. `/jobs` has it too."
    return titled(job, f"{job.status}\n{hint}")


def outcome(job: Job, jobs: JobClient, upload_bytes: int) -> list[Part]:
    """Blocks, to fetch and perhaps compress the file."""
    if job.state is JobState.FAILED:
        return [Part(f"{titled(job, 'The job failed.')} {plain(for_owner(job, job.error or ''))}")]
    files = fit(job.record.output_name, jobs.output(job), upload_bytes - UPLOAD_MARGIN_BYTES)
    assert job.summary
    text = str(job.summary)
    if len(files) > 1:
        text += f"\nIt comes in {len(files)} parts: save them all, and open the first with 7-Zip."
    parts = [Part(titled(job, text) if n == 0 else "", *file) for n, file in enumerate(files)]
    if len(lines := job.summary.doubtful_lines) > LISTED_LINES:
        listing = "".join(f"{line}\n" for line in lines).encode()
        parts.append(Part(for_owner(job, "All the doubtful lines:"), "doubtful-lines.txt", listing))
    return parts


def fit(name: str, content: bytes, limit: int) -> list[tuple[str, bytes]]:
    """The file as it is; else zipped; else that zip in numbered parts."""
    if len(content) <= limit:
        return [(name, content)]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    zipped = buffer.getvalue()
    if len(zipped) <= limit:
        return [(f"{name}.zip", zipped)]
    return [
        (f"{name}.zip.{number:03}", zipped[start : start + limit])
        for number, start in enumerate(range(0, len(zipped), limit), 1)
    ]
