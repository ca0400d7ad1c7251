"""What a job looks like in Discord."""

from dataclasses import dataclass

import discord

from bot.locale.catalogue import say
from bot.ui.rendering import as_file, plain
from model.archives import write_zip
from model.wording import Phrase, joined, phrase, translatable
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import Job
from worker.queues.bulk.summary import LISTED_LINES

CANCELLED = translatable("The job was cancelled, and its text deleted.")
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


def for_owner(job: Job, message: Phrase) -> str:
    return say(discord.Locale(job.record.locale), message)


def title(job: Job) -> Phrase:
    name = f"`{job.record.name}` → {job.target}" if job.target else f"`{job.record.name}`"
    return phrase("{name} (job `{id}`)", name=name, id=job.record.id)


def titled(job: Job, *lines: Phrase) -> str:
    return for_owner(job, joined([title(job), *lines]))


def progress_text(job: Job) -> str:
    hint = phrase("-# If this message stops changing, the result comes by DM. `/jobs` has it too.")
    return titled(job, job.status, hint)


def outcome(job: Job, jobs: JobClient, upload_bytes: int) -> list[Part]:
    """Blocks, to fetch and perhaps compress the file."""
    if job.error:
        heading, reason = titled(job, phrase("The job failed.")), for_owner(job, job.error)
        return [Part(f"{heading} {plain(reason)}")]
    output = jobs.output(job)
    assert job.plan and job.summary
    files = fit(job.plan.output_name, output, upload_bytes - UPLOAD_MARGIN_BYTES)
    notes = [job.summary.sentence]
    if len(files) > 1:
        notes.append(
            phrase(
                "It comes in {count} parts: save them all, and open the first with 7-Zip.",
                count=len(files),
            )
        )
    parts = [Part(titled(job, *notes) if n == 0 else "", *file) for n, file in enumerate(files)]
    if len(lines := job.summary.doubtful_lines) > LISTED_LINES:
        listing = "".join(f"{line}\n" for line in lines).encode()
        heading = for_owner(job, phrase("All the doubtful lines:"))
        parts.append(Part(heading, "doubtful-lines.txt", listing))
    if details := job.summary.details:
        listing = "".join(f"{for_owner(job, line)}\n" for line in details).encode()
        parts.append(Part(for_owner(job, phrase("File by file:")), "summary.txt", listing))
    if job.record.options.review and job.summary.doubtful:
        heading = for_owner(job, phrase("Correct these, and give the file to `/memory import`:"))
        listed = fit("review.csv", jobs.output(job, "review"), upload_bytes - UPLOAD_MARGIN_BYTES)
        parts += [Part(heading, *file) for file in listed]
    return parts


def fit(name: str, content: bytes, limit: int) -> list[tuple[str, bytes]]:
    """The file as it is; else zipped; else that zip in numbered parts."""
    if len(content) <= limit:
        return [(name, content)]
    zipped = write_zip([(name, content)])
    if len(zipped) <= limit:
        return [(f"{name}.zip", zipped)]
    return [
        (f"{name}.zip.{number:03}", zipped[start : start + limit])
        for number, start in enumerate(range(0, len(zipped), limit), 1)
    ]
