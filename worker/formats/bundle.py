"""A zip of files as one job. The output mirrors it, with what can be translated translated."""

import stat
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

import regex

from model.archives import Archive, write_zip
from model.errors import FanyiError
from model.files import check_size
from model.language import Target
from model.wording import translatable
from worker.formats.context import TargetStatedError
from worker.formats.document import Document, Findings, Passage, check_segments, is_mostly_chinese
from worker.formats.kinds import MARKDOWN, SUFFIXES, suffix_of
from worker.formats.locales.names import LocalePath
from worker.formats.prose.anchors import linked_anchors
from worker.queues.bulk.options import Options
from worker.queues.bulk.summary import UNKNOWN_KIND

OTHER_LANGUAGE = translatable("It is another language's file.")
CATALOGUES = (".po", ".xlf", ".xliff")
UNSAFE = regex.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)|\p{Cc}")
HIDDEN = regex.compile(r"(?:^|/)(?:\.[^/]|__MACOSX/)")
# Tools read these by name, and a licence holds only as it was written.
NOT_FOR_READERS = regex.compile(
    r"(?i)(?:^|/)(?:(?:licen[cs]e|copying|requirements|robots|cmakelists|package|tsconfig|gradle"
    r"|docker-compose|pnpm-lock)(?:-[\w-]+)?\.\w+$|node_modules/|meta-inf/)"
)


class Bundle:
    def __init__(
        self,
        name: str,
        content: bytes,
        options: Options,
        previous: bytes | None = None,
        previous_source: bytes | None = None,
    ) -> None:
        self.name, self.options = name, options
        limit = options.max_unpacked_mebibytes
        self.archive = Archive(content, name, limit)
        self.previous = None if previous is None else Archive(previous, name, limit)
        self.previous_source = (
            None if previous_source is None else Archive(previous_source, name, limit)
        )
        self.paths = {
            path: LocalePath.of(path) for path in self.archive.entries if path[-1:] != "/"
        }
        self.families: dict[str, list[LocalePath]] = defaultdict(list)
        for path in self.paths.values():
            self.families[path.family].append(path)
        self.findings = Findings()

    def survey(self) -> tuple[Target, list[Passage]]:
        """English files go to Chinese, if any is named as English. Otherwise the passages vote."""
        target = self.options.to or self.options.script
        passages = self.passages(target)
        named = {path.target for path in self.paths.values()}
        is_open = not self.options.to and Target.ENGLISH not in named
        if is_open and (is_mostly_chinese(passages) or (named - {None} and not passages)):
            passages = self.passages(target := Target.ENGLISH)
        if not self.findings.files:
            reasons = (why for why in self.findings.skipped.values() if why.id != UNKNOWN_KIND)
            raise FanyiError(
                "{name} has no file that can be translated. {why}",
                name=self.name,
                why=next(reasons, ""),
            )
        return target, passages

    def passages(self, target: Target) -> list[Passage]:
        found: list[Passage] = []
        for _, _, passages in self.documents(target):
            found += passages
            check_segments(self.name, len(found), self.options)
        return found

    def rewrite(self, target: Target, replace: Callable[[Passage], str]) -> bytes:
        written: dict[str, tuple[zipfile.ZipInfo, bytes]] = {}
        translated = set()
        for document, new_path, _ in self.documents(target):
            header = self.archive.header(document.name, new_path)
            written[new_path] = header, document.rewrite(target, replace)
            translated.add(document.name)
        # What an earlier translation has is never replaced by a copy of the source.
        for archive in filter(None, (self.previous, self.archive)):
            for path in archive.entries:
                is_renamed = archive is self.archive and path in translated
                if path not in written and not is_renamed and is_safe(archive.entries[path]):
                    written[path] = archive.header(path), archive.read(path)
        return write_zip(written.values())

    def documents(self, target: Target) -> Iterator[tuple[Document, str, list[Passage]]]:
        """Each file that can be translated, its new path and its passages. It notes the others."""
        self.findings = findings = Findings(files=0)
        new_paths = []
        for path in self.paths.values():
            try:
                new_path = self.new_path(path, target)
                document = self.open(path.path, new_path)
                passages = self.passages_of(document, target)
                if not passages and not document.findings.changes:
                    raise document.nothing_to_translate()
            except FanyiError as error:
                findings.skipped[path.path] = error.phrase
                continue
            findings.files += 1
            findings.data_values += document.findings.data_values
            findings.memory += document.findings.memory
            if changes := document.findings.changes:
                findings.changes = changes.plus(findings.changes)
            yield document, new_path, passages
            new_paths.append(new_path)
        for updated in new_paths:
            findings.skipped.pop(updated, None)

    def passages_of(self, document: Document, target: Target) -> list[Passage]:
        try:
            return document.passages(target, is_target_open=not self.options.to)
        except TargetStatedError as stated:
            if stated.target is not target:
                raise FanyiError(OTHER_LANGUAGE) from None
        return document.passages(target)

    def new_path(self, path: LocalePath, target: Target) -> str:
        """Raises the reason if the file is to be skipped."""
        if not is_safe(self.archive.entries[path.path]):
            raise FanyiError("It is a link, or its path leads outside, so it is left out.")
        if suffix_of(path.path) not in SUFFIXES:
            raise FanyiError(UNKNOWN_KIND)
        if HIDDEN.search(path.path) or NOT_FOR_READERS.search(path.path):
            raise FanyiError("It is hidden, a licence, or a file for a tool.")
        family = self.families[path.family]
        if suffix_of(path.path) in CATALOGUES:  # the target's own holds its sources too
            family = [own for own in family if own.target is target] or family
            if path.target is target:
                return path.path
        sources = [
            own for own in family if own.target and own.target.language is not target.language
        ]
        sources.sort(key=lambda own: not regex.search("(?i)^..$|us|cn", own.codes[-1][0]))
        source = next(iter(sources or [own for own in family if not own.codes]), None)
        if source is not path and (source or path.target or path not in family):
            raise FanyiError(OTHER_LANGUAGE)
        existing = (own.path for own in family if own.target is target and path.codes)
        return regex.sub(r"(?i)\.pot$", ".po", next(existing, path.renamed(target)))

    def open(self, path: str, new_path: str) -> Document:
        """A translation that lies beside its source is updated, not replaced."""
        content = self.archive.read(path)
        check_size(path, len(content), self.options.max_mebibytes)
        previous = read_if_there(self.previous, new_path)
        if previous is None and new_path != path:
            previous = read_if_there(self.archive, new_path)
        source = read_if_there(self.previous_source, path) if previous else None
        document = Document(path, content, self.options, previous, source)
        document.anchors = self.anchors
        return document

    @cached_property
    def anchors(self) -> frozenset[str]:
        pages = (self.archive.read(path) for path in self.paths if suffix_of(path) in MARKDOWN)
        return frozenset().union(*(linked_anchors(page.decode(errors="ignore")) for page in pages))


def is_safe(entry: zipfile.ZipInfo) -> bool:
    return not UNSAFE.search(entry.filename) and not stat.S_ISLNK(entry.external_attr >> 16)


def read_if_there(archive: Archive | None, path: str) -> bytes | None:
    return archive.read(path) if archive and path in archive.entries else None
