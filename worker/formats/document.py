"""A file in any format that we know: its passages, and itself with those translated."""

import codecs
import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from model.archives import Archive, write_zip
from model.errors import FanyiError, line_error
from model.files import decode_text
from model.language import Language, Target
from model.text.chinese.conversion import is_traditional
from model.text.direction import language_of
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.text.memory.entries import MemoryEntry
from model.text.script import HAN
from model.translation import MAX_CHARACTERS
from model.wording import Phrase, phrase, translatable
from worker.formats.context import Context, TargetStatedError
from worker.formats.entries import Entries, Entry, Recorder, Updater
from worker.formats.kinds import MARKDOWN, OFFICE_FORMATS, TEXT_FORMATS, suffix_of
from worker.queues.bulk.options import Options
from worker.queues.bulk.summary import Changes

DIRECTION_SAMPLE = 500
BYTE_ORDER_MARK = "\ufeff"
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
ANY_LETTER = regex.compile(r"\p{L}")
# Lines are counted before parsing. A cue takes five; Markdown, slow to parse, is allowed one.
LINES_PER_SEGMENT = 5
ENCODING_ADVICE = translatable(
    "save it as UTF-8, or name its encoding (such as GB18030) in the encoding option"
)


class Passage(NamedTuple):
    text: str
    line: int
    file: str


@dataclass
class Findings:
    """What a rewrite came across, besides passages."""

    data_values: int = 0
    changes: Changes | None = None
    memory: list[MemoryEntry] = field(default_factory=list)  # the translations that it had
    files: int = 1
    skipped: dict[str, Phrase] = field(default_factory=dict)


class Document:
    def __init__(
        self,
        name: str,
        content: bytes,
        options: Options,
        previous: bytes | None = None,
        previous_source: bytes | None = None,
    ) -> None:
        self.name, self.content, self.options = name, content, options
        self.previous, self.previous_source = previous, previous_source
        self.anchors: frozenset[str] = frozenset()
        self.findings = Findings()  # of the latest rewrite

    def survey(self) -> tuple[Target, list[Passage]]:
        """One direction holds for the whole file, so that a stray line is not turned around."""
        target, passages = self.options.to or self.options.script, None
        if not self.options.to:
            try:
                alone = Document(self.name, self.content, self.options)
                passages, self.findings = alone.passages(target, True), alone.findings
                if is_mostly_chinese(passages):
                    target, passages = Target.ENGLISH, None
                elif self.previous:
                    target, passages = self.previous_script() or target, None
            except TargetStatedError as stated:
                target = stated.target
        passages = self.passages(target) if passages is None else passages
        if not passages and not self.findings.changes:
            raise self.nothing_to_translate()
        return target, passages

    def nothing_to_translate(self) -> FanyiError:
        if count := self.findings.data_values:
            return FanyiError(
                "{name} has no text to translate, only {count:,} values that look like data; "
                "the keys option can name some.",
                name=self.name,
                count=count,
            )
        return FanyiError("{name} has no text to translate.", name=self.name)

    def previous_script(self) -> Target | None:
        for script in (Target.TRADITIONAL, Target.SIMPLIFIED):
            with suppress(FanyiError):  # a table has a column for one script only
                wordings = (entry.wording for entry in self.earlier(self.previous, script) or [])
                if sample := list(filter(HAN.search, wordings))[:DIRECTION_SAMPLE]:
                    is_mostly = 3 * sum(map(is_traditional, sample)) > len(sample)
                    return Target.TRADITIONAL if is_mostly else Target.SIMPLIFIED
        return None

    def passages(self, target: Target, is_target_open: bool = False) -> list[Passage]:
        found: list[Passage] = []

        def collect(passage: Passage) -> str:
            if len(passage.text) > MAX_CHARACTERS:
                raise line_error(
                    self.name,
                    passage.line,
                    "this passage has more than the limit of {limit:,} characters",
                    limit=MAX_CHARACTERS,
                )
            found.append(passage)
            check_segments(self.name, len(found), self.options)
            return passage.text

        self.rewrite(target, collect, is_target_open)
        return found

    def rewrite(
        self, target: Target, replace: Callable[[Passage], str], is_target_open: bool = False
    ) -> bytes:
        def translate(text: str, line: int) -> str:
            if not ANY_LETTER.search(text):
                return text
            before, words, after = text.partition(text.strip())
            return before + replace(Passage(words, line, self.name)) + after

        old = self.earlier(self.previous, target)
        # A format that holds both languages has its previous source in itself.
        has_own = old and all(entry.translation is not None for entry in old)
        old_source = None if has_own else self.earlier(self.previous_source, target, is_source=True)
        entries = Entries() if old is None else Updater(self.name, old, old_source)
        context = Context(
            self.name, self.options, target, translate, entries, is_target_open, self.anchors
        )
        output = rewrite_content(self.content, suffix_of(self.name), context)
        self.findings = Findings(context.data_values, None, entries.memory)
        if isinstance(entries, Updater):
            entries.check()
            self.findings.changes = Changes(
                kept=entries.kept, new=entries.new, dropped=entries.dropped
            )
        return output

    def earlier(
        self, content: bytes | None, target: Target, is_source: bool = False
    ) -> list[Entry] | None:
        if content is None:
            return None
        options = (
            self.options if is_source else self.options.model_copy(update={"encoding": "UTF-8"})
        )
        context = Context(self.name, options, target, lambda text, _: text, recorder := Recorder())
        try:
            if content.strip():
                rewrite_content(content, suffix_of(self.name), context)
        except FanyiError as error:
            if is_source:
                raise FanyiError(
                    "The previous source can't be read. {why}", why=error.phrase
                ) from None
            raise FanyiError(
                "The earlier translation can't be read. {why}", why=error.phrase
            ) from None
        return recorder.entries


def check_segments(name: str, count: int, options: Options) -> None:
    if count > options.max_segments:
        raise FanyiError(
            "{name} has more than the limit of {limit:,} segments.",
            name=name,
            limit=options.max_segments,
        )


def rewrite_content(content: bytes, suffix: str, context: Context) -> bytes:
    if suffix in OFFICE_FORMATS:
        archive = Archive(content, context.name, context.options.max_unpacked_mebibytes)
        changed = OFFICE_FORMATS[suffix](archive, context)
        return write_zip(
            (
                archive.header(path),
                changed[path].encode() if path in changed else archive.read(path),
            )
            for path in archive.entries
        )
    text = TEXT_FORMATS[suffix](checked_text(content, suffix, context), context)
    if content.startswith(MARKS) and not text.startswith(BYTE_ORDER_MARK):
        text = BYTE_ORDER_MARK + text
    # Only a JSON escape can hold half a surrogate pair, and this writes it as that escape.
    return text.encode(errors="backslashreplace")


def checked_text(content: bytes, suffix: str, context: Context) -> str:
    name, options = context.name, context.options
    text = decode_text(content, name, encoding=options.encoding, advice=ENCODING_ADVICE)
    if "\0" in text:
        raise FanyiError(
            "{name} is not {encoding} text; {advice}.",
            name=name,
            encoding=options.encoding,
            advice=phrase(ENCODING_ADVICE),
        )
    max_lines = options.max_segments * (1 if suffix in MARKDOWN else LINES_PER_SEGMENT)
    if max(text.count("\n"), text.count("\r")) > max_lines:
        raise FanyiError(
            "{name} has more than the limit of {limit:,} lines.", name=name, limit=max_lines
        )
    return text


def is_mostly_chinese(passages: list[Passage]) -> bool:
    sample = random.Random(0).sample(passages, min(len(passages), DIRECTION_SAMPLE))
    votes = Counter(language_of(mask_markup(passage.text[:500], Masks())) for passage in sample)
    return votes[Language.CHINESE] > votes[Language.ENGLISH]
