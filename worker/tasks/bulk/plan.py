"""Reads a job's file under a time limit, and cuts it into chunks."""

import random
from collections import Counter

from model.errors import FanyiError
from worker.formats.document import Document
from worker.processes import TimeLimitError, processor_time_limit
from worker.queues.bulk.file_names import output_name
from worker.queues.bulk.job import JobRecord, Plan

CHUNK_BYTES = 16_000  # a few seconds' work: full batches, and little to redo after a crash
# Processor time, so that a busy host refuses no file. Real files need a fraction of it.
PARSE_SECONDS, PARSE_SECONDS_PER_MIB = 10, 10

Chunk = dict[str, int]  # each text, and how often the file has it


def plan_job(record: JobRecord, content: bytes) -> tuple[Plan, list[Chunk]]:
    seconds = PARSE_SECONDS + PARSE_SECONDS_PER_MIB * len(content) / 2**20
    try:
        with processor_time_limit(seconds):
            document = Document(record.name, content, record.options)
            target, passages = document.survey(record.options.max_segments)
    except TimeLimitError:
        raise FanyiError(
            "{name} takes more than the limit of {seconds:.0f} s to read; split it, or nest "
            "its lists and quotes less deeply.",
            name=record.name,
            seconds=seconds,
        ) from None
    chunks = cut_into_chunks(Counter(passage.text for passage in passages))
    name = output_name(record.name, target)
    return Plan(target=target, output_name=name, segments=len(passages), chunks=len(chunks)), chunks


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
