"""Translates chunks and assembles the file, in a worker or in the command's own process."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from model.errors import FanyiError
from model.language import Target
from model.text.glossary import Term
from model.text.masks import MASK
from model.text.memory.entries import MemoryEntry
from model.translation import Request, Translate, Unchanged
from worker.formats.bundle import Bundle
from worker.formats.document import Passage
from worker.formats.tables.rows import write_rows
from worker.queues.bulk.job import Inputs, JobRecord
from worker.queues.bulk.summary import Summary
from worker.tasks.bulk.plan import open_input

log = logging.getLogger(__name__)

REMEMBERED_SENTENCES = 20_000  # for sentences that recur in different passages


class Result(NamedTuple):
    text: str
    doubtful: bool
    unchanged: bool


def left_as_written(texts: Iterable[str]) -> dict[str, Result]:
    return {text: Result(text, doubtful=True, unchanged=False) for text in texts}


def translate_chunk(
    texts: list[str],
    target: Target,
    glossary: tuple[Term, ...],
    memory: tuple[MemoryEntry, ...],
    translate: Translate,
) -> dict[str, Result]:
    """A text that makes the translator fail costs only itself."""
    try:
        translations = translate([Request(text, target, glossary, memory) for text in texts])
    except FanyiError:
        raise
    except Exception:
        if len(texts) == 1:
            log.exception("A segment could not be translated")
            return left_as_written(texts)
        first, second = (
            translate_chunk(half, target, glossary, memory, translate)
            for half in (texts[::2], texts[1::2])
        )
        return first | second
    return {
        text: Result(t.text, t.doubtful, t.unchanged not in (None, Unchanged.NO_WORDS))
        for text, t in zip(texts, translations, strict=True)
    }


class Outcome(NamedTuple):
    output: bytes
    summary: Summary
    review: bytes  # empty unless it was asked for


def assemble(
    record: JobRecord,
    target: Target,
    inputs: Inputs,
    results: dict[str, Result],
    translate: Translate,
) -> Outcome:
    used: list[tuple[Passage, Result]] = []

    def replace(passage: Passage) -> str:
        if passage.text not in results:  # the release that queued the job cut the file otherwise
            results.update(translate_chunk([passage.text], target, inputs.glossary, (), translate))
        used.append((passage, results[passage.text]))
        return results[passage.text].text

    document = open_input(record, inputs)
    output, is_bundle = document.rewrite(target, replace), isinstance(document, Bundle)
    doubtful = [(passage, result.text) for passage, result in used if result.doubtful]
    lines: dict[str, set[int]] = defaultdict(set)
    for passage, _ in doubtful:
        lines[passage.file].add(passage.line)
    by_file, findings = {name: sorted(own) for name, own in lines.items()}, document.findings
    summary = Summary(
        segments=len(used),
        doubtful=len(doubtful),
        doubtful_lines=[] if is_bundle else by_file.get(record.name, []),
        unchanged=sum(result.unchanged for _, result in used),
        data_values=findings.data_values,
        changes=findings.changes,
        files=findings.files if is_bundle else None,
        doubtful_files=by_file if is_bundle else {},
        skipped=findings.skipped,
    )
    return Outcome(output, summary, review_table(doubtful) if record.options.review else b"")


def review_table(doubtful: list[tuple[Passage, str]]) -> bytes:
    """Once corrected, it is a memory. Hidden markup is written as <x1/>, which matches any."""
    rows: dict[str, tuple[str, ...]] = {}
    for passage, translation in doubtful:
        tags = {mask: f"<x{n}/>" for n, mask in enumerate(MASK.findall(passage.text), 1)}
        source, target = (
            text.translate(str.maketrans(tags)) for text in (passage.text, translation)
        )
        rows.setdefault(source, (source, target, passage.file, str(passage.line)))
    return write_rows([("source", "target", "file", "line"), *rows.values()])
