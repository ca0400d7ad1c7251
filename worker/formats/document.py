"""A file in any format that we know: its passages, and itself with those translated."""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from model.errors import FanyiError, line_error
from model.files import decode_text
from model.language import Language, Target
from model.text.direction import language_of
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.translation import MAX_CHARACTERS
from model.wording import phrase, translatable
from worker.formats import csv, json, markdown, po, subtitles, txt
from worker.formats.context import Context
from worker.queues.bulk.options import Options

FORMATS = {
    ".txt": txt,
    ".md": markdown,
    ".markdown": markdown,
    ".srt": subtitles,
    ".vtt": subtitles,
    ".csv": csv,
    ".tsv": csv,
    ".json": json,
    ".po": po,
    ".pot": po,
}
DIRECTION_SAMPLE = 500
BYTE_ORDER_MARK = "\ufeff"
ANY_LETTER = regex.compile(r"\p{L}")
# Lines are counted before parsing. A cue takes five; Markdown, slow to parse, is allowed one.
LINES_PER_SEGMENT = 5
ENCODING_ADVICE = translatable(
    "save it as UTF-8, or name its encoding (such as GB18030) in the encoding option"
)


class Passage(NamedTuple):
    text: str
    line: int


class Document:
    def __init__(self, name: str, content: bytes, options: Options) -> None:
        self.name, self.options = name, options
        suffix = PurePosixPath(name).suffix.lower()
        if suffix not in FORMATS:
            raise FanyiError(
                "{name} is not a kind of file that Fanyi reads: {formats}.",
                name=name,
                formats=" ".join(FORMATS),
            )
        self.format = FORMATS[suffix]
        if options.column and self.format is not csv:
            raise FanyiError("The column option is only for .csv and .tsv files.")
        if options.bilingual and self.format is not subtitles:
            raise FanyiError("The bilingual option is only for .srt and .vtt files.")
        self.text = decode_text(content, name, encoding=options.encoding, advice=ENCODING_ADVICE)
        if "\0" in self.text:
            advice = phrase(ENCODING_ADVICE)
            raise FanyiError(
                "{name} is not {encoding} text; {advice}.",
                name=name,
                encoding=options.encoding,
                advice=advice,
            )
        self.has_mark = content.startswith(BYTE_ORDER_MARK.encode())

    def survey(self, max_segments: int) -> tuple[Target, list[Passage]]:
        """One direction holds for the whole file, so that a stray line is not turned around."""
        max_lines = max_segments * (1 if self.format is markdown else LINES_PER_SEGMENT)
        if max(self.text.count("\n"), self.text.count("\r")) > max_lines:
            raise FanyiError(
                "{name} has more than the limit of {limit:,} lines.",
                name=self.name,
                limit=max_lines,
            )
        stated = self.options.to or (po.stated_target(self.text) if self.format is po else None)
        target = stated or self.options.script
        passages = self.passages(target, max_segments)
        if not stated and is_mostly_chinese(passages):
            target = Target.ENGLISH
            if self.format is po:  # the one format whose passages depend on the target
                passages = self.passages(target, max_segments)
        if not passages:
            raise FanyiError("{name} has no text to translate.", name=self.name)
        return target, passages

    def passages(self, target: Target, limit: float = float("inf")) -> list[Passage]:
        found: list[Passage] = []

        def collect(passage: Passage) -> str:
            if len(passage.text) > MAX_CHARACTERS:
                raise line_error(
                    self.name,
                    passage.line,
                    "this passage has more than the limit of {limit:,} characters",
                    limit=MAX_CHARACTERS,
                )
            if len(found) >= limit:
                raise FanyiError(
                    "{name} has more than the limit of {limit:,} segments.",
                    name=self.name,
                    limit=limit,
                )
            found.append(passage)
            return passage.text

        self.rewrite(target, collect)
        return found

    def rewrite(self, target: Target, replace: Callable[[Passage], str]) -> bytes:
        def translate(text: str, line: int) -> str:
            if not ANY_LETTER.search(text):
                return text
            before, words, after = text.partition(text.strip())
            return before + replace(Passage(words, line)) + after

        text: str = self.format.rewrite(
            self.text, Context(self.name, self.options, target, translate)
        )
        if self.has_mark and not text.startswith(BYTE_ORDER_MARK):
            text = BYTE_ORDER_MARK + text
        # Only a JSON escape can hold half a surrogate pair, and this writes it as that escape.
        return text.encode(errors="backslashreplace")


def is_mostly_chinese(passages: list[Passage]) -> bool:
    sample = random.Random(0).sample(passages, min(len(passages), DIRECTION_SAMPLE))
    votes = Counter(language_of(mask_markup(text[:500], Masks())) for text, _ in sample)
    return votes[Language.CHINESE] > votes[Language.ENGLISH]
