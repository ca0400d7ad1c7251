"""Checks a file, and cuts it into chunks. Nothing that fails here reaches the queue."""

import random
import secrets
from collections import Counter
from dataclasses import dataclass

from model.text.glossary import Term
from worker.formats.context import Options
from worker.formats.document import Document, output_name, safe_name
from worker.queues.bulk.job import JobRecord
from worker.settings import Settings

CHUNK_BYTES = 16_000  # a few seconds' work: full batches, and little to redo after a crash

Chunk = dict[str, int]  # each text, and how often the file has it


@dataclass(frozen=True)
class Plan:
    record: JobRecord
    content: bytes
    glossary: tuple[Term, ...]
    chunks: list[Chunk]


def plan_job(
    owner: str,
    name: str,
    content: bytes,
    options: Options,
    glossary: tuple[Term, ...],
    settings: Settings,
) -> Plan:
    name = safe_name(name)
    options = options.model_copy(update={"max_nesting": settings.fanyi_file_nesting})
    target, passages = Document(name, content, options).survey(settings.fanyi_file_segments)
    chunks = cut_into_chunks(Counter(passage.text for passage in passages))
    record = JobRecord(
        id=secrets.token_hex(5),
        owner=owner,
        name=name,
        output_name=output_name(name, target),
        options=options,
        target=target,
        segments=len(passages),
        chunks=len(chunks),
    )
    return Plan(record, content, glossary, chunks)


def cut_into_chunks(counts: Counter[str]) -> list[Chunk]:
    """Texts of like length go together, since a batch is padded to its longest."""
    chunks: list[Chunk] = []
    room = 0
    for text in sorted(counts, key=len):
        if room <= 0:
            chunks.append({})
            room = CHUNK_BYTES
        chunks[-1][text] = counts[text]
        room -= len(text.encode(errors="surrogatepass"))
    random.Random(0).shuffle(chunks)  # so that the pace so far tells the time left
    return chunks
