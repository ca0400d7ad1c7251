"""`fanyi translate`: through the queue if there is one, else in this process."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, cast

import typer

from cli.local_queue import find_queue
from cli.options import (
    GlossaryOption,
    JsonOption,
    MemoryOption,
    ModelOption,
    ServerOption,
    TargetOption,
)
from cli.servers import server_terms
from model.errors import FanyiError
from model.files import decode_text
from model.language import Language
from model.store.loading import load_translator
from model.text.memory.memory import Memory
from model.translation import MAX_CHARACTERS, Request, Translate, Translation
from worker.formats.tables.glossary_file import read_glossary
from worker.formats.tables.memory_file import read_memory
from worker.queues.chat.client import ChatClient
from worker.settings import Settings, load_settings

READ_BYTES = 2**16
# Chat shares the worker, so the queue is given about a second's work at a time.
QUEUE_CHUNK_CHARACTERS = 3000


def translate(
    text: Annotated[str | None, typer.Argument(help="Without it, each line of stdin.")] = None,
    to: TargetOption = None,
    glossary: GlossaryOption = None,
    memory: MemoryOption = None,
    server: ServerOption = None,
    model: ModelOption = None,
    pinyin: Annotated[bool, typer.Option("--pinyin", help="Add the Chinese in pinyin.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Translate one message, or each line of stdin."""

    settings, known = load_settings(), Memory(read_memory(memory) if memory else ())
    terms = (read_glossary(glossary) if glossary else ()) + server_terms(
        server, settings, bool(model)
    )

    def requests(texts: list[str]) -> list[Request]:
        entries = known.entries_for(text for text in texts if len(text) <= MAX_CHARACTERS)
        return [Request(text, to, terms, entries) for text in texts]

    only = None if text is None else requests([checked_argument(text)])[0]
    with open_translator(settings, model, server) as translate_all:
        if only:
            show(only.text, translate_all([only])[0], as_json, pinyin, None)
            return
        number = 0
        for lines in stdin_lines():
            results = translate_all(requests(lines))
            for line, result in zip(lines, results, strict=True):
                number += 1
                show(line, result, as_json, pinyin, number)


@contextmanager
def open_translator(
    settings: Settings, model: Path | None, server: int | None
) -> Iterator[Translate]:
    url = None if model else find_queue(settings)
    if not url:
        yield load_translator(settings.store.locate(model), settings.fanyi_threads).translate
        return
    with ChatClient(url, settings.fanyi_queue_limit) as queue:
        yield lambda requests: [
            translation
            for texts in in_chunks([request.text for request in requests])
            for translation in queue.submit(
                texts, requests[0].target, requests[0].glossary, None, requests[0].memory, server
            ).result()
        ]


def in_chunks(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for index, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= QUEUE_CHUNK_CHARACTERS or index == len(texts):
            yield texts[start:index]
            start, size = index, 0


def checked_argument(text: str) -> str:
    """Python smuggles an argument's undecodable bytes in as surrogates."""
    return decode_text(os.fsencode(text), "TEXT")


def stdin_lines() -> Iterator[list[str]]:
    """Yields the lines that have arrived so far, so a file is batched and a pipe is not held up."""
    stdin, unfinished, count = cast(io.BufferedReader, sys.stdin.buffer), b"", 0
    while (block := stdin.read1(READ_BYTES)) or unfinished:
        *complete, unfinished = (unfinished + (block or b"\n")).split(b"\n")
        if len(unfinished) > 4 * MAX_CHARACTERS:
            complete.append(b"." * len(unfinished))  # refused below, without reading on
        lines: list[str] = []
        try:
            for content in complete:
                count += 1
                line = decode_text(content.removesuffix(b"\r"), "The input", first_line=count)
                if len(line) > MAX_CHARACTERS:
                    raise FanyiError(f"Line {count} has over {MAX_CHARACTERS:,} characters.")
                lines.append(line)
        except FanyiError:
            yield lines  # what came before a bad line is still translated
            raise
        yield lines


def show(source: str, result: Translation, as_json: bool, pinyin: bool, line: int | None) -> None:
    from model.text.chinese.pinyin import to_pinyin  # its dictionary is slow to load

    chinese = result.text if result.target.language is Language.CHINESE else source
    if as_json:
        record = {
            "text": result.text,
            "to": result.target.value,
            "confidence": result.confidence and round(result.confidence, 3),
            "doubtful": result.doubtful,
            "doubtful_sentences": result.doubtful_sentences,
            "unchanged": result.unchanged and result.unchanged.value,
            **({"pinyin": to_pinyin(chinese)} if pinyin else {}),
        }
        print(json.dumps(record, ensure_ascii=False), flush=True)
        return
    columns = [result.text, to_pinyin(chinese)] if pinyin else [result.text]
    print(*columns, sep="\t" if line else "\n", flush=True)
    notices = [result.notice] if result.notice and source.strip() else []
    if result.marked:  # stdout gets the text with no marks in it
        notices = [f"Unsure of this sentence: {text}" for text in result.doubtful_sentences]
    for notice in notices:
        print(f"Line {line}: {notice}" if line else notice, file=sys.stderr)
