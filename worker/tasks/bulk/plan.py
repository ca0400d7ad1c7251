"""Reads a job's file under a time limit, and cuts it into chunks."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from model.archives import SIGNATURES, Archive
from model.errors import FanyiError
from model.text.memory.entries import MemoryEntry, in_sentences
from model.text.memory.memory import Memory
from worker.formats.bundle import Bundle
from worker.formats.document import Document
from worker.formats.kinds import check_options, suffix_of
from worker.processes import TimeLimitError, processor_time_limit
from worker.queues.bulk.file_names import output_name
from worker.queues.bulk.job import Inputs, JobRecord, Plan

CHUNK_BYTES = 16_000  # a few seconds' work: full batches, and little to redo after a crash
# Processor time, so that a busy host refuses no file. Real files need a fraction of it.
PARSE_SECONDS, PARSE_SECONDS_PER_MIB = 10, 10
MOST_PARSE_SECONDS = 500  # under the time limit of a piece

FindEntries = Callable[[Iterable[str]], tuple[MemoryEntry, ...]]


class Chunk(NamedTuple):
    counts: dict[str, int]  # each text, and how often the file has it
    memory: tuple[MemoryEntry, ...] = ()  # the entries that those may use


def open_input(record: JobRecord, inputs: Inputs) -> Document | Bundle:
    if not (is_zip := suffix_of(record.name) == ".zip" or record.is_folder):
        check_options(record.name, record.options)
    kind = Bundle if is_zip else Document
    return kind(
        record.name, inputs.content, record.options, inputs.previous, inputs.previous_source
    )


def parse_seconds(record: JobRecord, inputs: Inputs) -> float:
    limit, size = record.options.max_unpacked_mebibytes, 0
    for content in filter(None, (inputs.content, inputs.previous, inputs.previous_source)):
        is_packed = content.startswith(SIGNATURES)
        size += Archive(content, record.name, limit).size if is_packed else len(content)
    return min(PARSE_SECONDS + PARSE_SECONDS_PER_MIB * size / 2**20, MOST_PARSE_SECONDS)


def plan_job(
    record: JobRecord, inputs: Inputs, server_entries: FindEntries = lambda _: ()
) -> tuple[Plan, list[Chunk]]:
    seconds = parse_seconds(record, inputs)
    try:
        with processor_time_limit(seconds):
            document = open_input(record, inputs)
            target, passages = document.survey()
    except TimeLimitError:
        raise FanyiError(
            "{name} takes more than the limit of {seconds:.0f} s to read; split it, or nest "
            "its lists and quotes less deeply.",
            name=record.name,
            seconds=seconds,
        ) from None
    # The later an entry, the more it counts: the file's own, the server's, then the one given.
    own = Memory(part for entry in document.findings.memory for part in in_sentences(entry))
    sources = (own.entries_for, server_entries, Memory(inputs.memory).entries_for)
    chunks = [
        Chunk(counts, tuple(entry for entries_for in sources for entry in entries_for(counts)))
        for counts in cut_into_chunks(Counter(passage.text for passage in passages)) or [{}]
    ]
    name = f"{record.name}.{target}" if record.is_folder else output_name(record.name, target)
    return Plan(target=target, output_name=name, segments=len(passages), chunks=len(chunks)), chunks


def cut_into_chunks(counts: Counter[str]) -> list[dict[str, int]]:
    """Texts of like length go together, since a batch is padded to its longest."""
    chunks: list[dict[str, int]] = []
    room = 0
    for text in sorted(counts, key=len):
        if room <= 0:
            chunks.append({})
            room = CHUNK_BYTES
        chunks[-1][text] = counts[text]
        room -= len(text.encode(errors="surrogatepass"))
    random.Random(0).shuffle(chunks)  # so that the pace so far tells the time left
    return chunks
