"""Translates chunks and assembles the file, in a worker or in the command's own process."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

from model.errors import FanyiError
from model.language import Target
from model.text.glossary import Term
from model.translation import Request, Translate, Unchanged
from worker.formats.document import Document, Passage
from worker.queues.bulk.job import JobRecord, Summary

log = logging.getLogger(__name__)

REMEMBERED_SENTENCES = 20_000  # for sentences that recur in different passages


class Result(NamedTuple):
    text: str
    doubtful: bool
    unchanged: bool


def left_as_written(texts: Iterable[str]) -> dict[str, Result]:
    return {text: Result(text, doubtful=True, unchanged=False) for text in texts}


def translate_chunk(
    texts: list[str], target: Target, glossary: tuple[Term, ...], translate: Translate
) -> dict[str, Result]:
    """A text that makes the translator fail costs only itself."""
    try:
        translations = translate([Request(text, target, glossary) for text in texts])
    except FanyiError:
        raise
    except Exception:
        if len(texts) == 1:
            log.exception("A segment could not be translated")
            return left_as_written(texts)
        first, second = (
            translate_chunk(half, target, glossary, translate) for half in (texts[::2], texts[1::2])
        )
        return first | second
    return {
        text: Result(t.text, t.doubtful, t.unchanged not in (None, Unchanged.NO_WORDS))
        for text, t in zip(texts, translations, strict=True)
    }


def assemble(
    record: JobRecord,
    target: Target,
    content: bytes,
    results: dict[str, Result],
    glossary: tuple[Term, ...],
    translate: Translate,
) -> tuple[bytes, Summary]:
    used: list[tuple[int, Result]] = []

    def replace(passage: Passage) -> str:
        if passage.text not in results:  # the release that queued the job cut the file otherwise
            results.update(translate_chunk([passage.text], target, glossary, translate))
        used.append((passage.line, results[passage.text]))
        return results[passage.text].text

    output = Document(record.name, content, record.options).rewrite(target, replace)
    doubtful = [line for line, result in used if result.doubtful]
    return output, Summary(
        segments=len(used),
        doubtful=len(doubtful),
        doubtful_lines=sorted(set(doubtful)),
        unchanged=sum(result.unchanged for _, result in used),
    )
