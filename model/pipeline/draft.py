"""One message on its way through translation: cut into segments, then put together again."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from model.decoding.protocols import Vocabulary
from model.language import Language, Target
from model.pipeline.budget import Budget, work
from model.pipeline.doubt import Sentence
from model.pipeline.literals import mask_literals
from model.pipeline.placeholders import Prompt
from model.text import splitting
from model.text.chinese.conversion import respell
from model.text.direction import is_third_script, language_of
from model.text.english.menus import ARROW, MENU_PATH
from model.text.english.words import ENGLISH_GRAMMAR
from model.text.glossary import Glossary
from model.text.markup.parser import mask_markup
from model.text.markup.tokens import mask_leftovers
from model.text.masks import MASK, MASK_RANGE, Kind, Masks, splice
from model.text.memory.memory import Memory
from model.text.normalise import for_network, narrow, tidy_typing
from model.text.script import HAN, LETTER
from model.text.typography import typeset
from model.translation import DOUBT_MARK, Pause, Unchanged, no_pause

# The network learnt from sentences of under 128 pieces, and from few long ones without commas.
MAX_SENTENCE_BYTES = 420
RUN_CHARACTERS = {Language.ENGLISH: 110, Language.CHINESE: 30}
SPOILER = "||"
HAN_RUN = regex.compile(r"\p{Han}(?:[\p{Han}，、]*\p{Han})?")
EDGES = regex.compile(r"(?s)([ ,;:，；：、.。!！?？]*+)(.*?)((?<![ ,;:，；：、])[ ,;:，；：、]*+|)")


@dataclass(frozen=True, eq=False)
class Segment:
    """What the network is given in one go. It stands in its draft as a group, until replaced."""

    draft: "Draft"
    mask: str
    source: str
    continues: bool  # it does not start a sentence
    sentence: Sentence

    def prompt(self, vocabulary: Vocabulary, reworded: str | None = None) -> Prompt:
        language = self.draft.source
        text = for_network(reworded or self.source, language, vocabulary)
        return Prompt.of(text, language, self.draft.masks)


class Draft:
    def __init__(
        self,
        message: str,
        target: Target | None,
        glossary: Glossary,
        pause: Pause = no_pause,
        memory: Memory | None = None,
    ) -> None:
        self.message, self.pause = message, pause
        self.budget = Budget(0)
        self.masks = Masks()
        self.waiting: list[Segment] = []
        self.sentences: list[Sentence] = []
        self.sentence = Sentence()  # the one that new segments belong to
        self.unchanged: Unchanged | None = None

        text = tidy_typing(mask_markup(message, self.masks))
        tidy = self.masks.unmask(text)
        language = language_of(text)
        self.target = target or (
            Target.ENGLISH if language is Language.CHINESE else Target.SIMPLIFIED
        )
        self.into = self.target.language
        self.source = self.into.other
        self.lines: list[str] = []
        self.menu_paths: set[str] = set()
        if is_third_script(text):
            self.unchanged = Unchanged.THIRD_SCRIPT
            return
        if memory and (recalled := memory.mask(text, self.target, self.masks)) != text:
            text = recalled
            self.sentences.append(Sentence())  # so that a doubt is not taken to be about all of it
        text = glossary.mask(text, self.target, self.masks)
        if self.into is Language.CHINESE:
            text = MENU_PATH.sub(self.hold_menu_path, text)
        text = mask_leftovers(text, self.masks)
        self.lines = [
            self.plan_line(line) for line in splitting.at_masks(text, self.masks, Kind.WALL)
        ]
        self.budget = Budget(sum(work(segment.source) for segment in self.waiting))
        if not self.waiting and self.assemble() == tidy:
            in_target = language is self.into
            self.unchanged = Unchanged.ALREADY_TRANSLATED if in_target else Unchanged.NO_WORDS

    def hold_menu_path(self, path: regex.Match[str]) -> str:
        """It moves as one, and its steps are planned with its sentence."""
        self.menu_paths.add(mask := self.masks.add(Kind.GROUP, path[0]))
        return mask

    def plan_menu_path(self, mask: str) -> None:
        self.masks[mask].text = "".join(
            self.masks.add(Kind.WALL, part)
            if ARROW.fullmatch(part)
            else self.plan(mask_leftovers(part, self.masks), continues=False)
            for part in ARROW.split(self.masks[mask].text)
        )

    def plan_line(self, line: str) -> str:
        """Takes the text between two walls. If none of it changes, not even its spacing does."""
        self.pause()
        if not self.has_work(line) and Kind.TERM not in map(self.masks.kind, line):
            return line if self.masks.kind(line) is Kind.WALL else self.keep(line)
        return "".join(map(self.begin_sentence, splitting.into_sentences(line, self.masks)))

    def begin_sentence(self, text: str) -> str:
        self.sentence = Sentence()
        self.sentences.append(self.sentence)
        for mask in MASK.findall(text):
            if mask in self.menu_paths:
                self.plan_menu_path(mask)
        self.sentence.mask = self.masks.add(Kind.GROUP, self.plan_sentence(text))
        return self.sentence.mask

    def has_work(self, text: str) -> bool:
        if self.into is Language.ENGLISH:
            return bool(HAN.search(text))
        sentences = splitting.into_sentences(text, self.masks) if HAN.search(text) else [text]
        return Language.ENGLISH in map(language_of, sentences)

    def keep(self, text: str) -> str:
        return self.masks.add(Kind.ATOM, self.masks.unmask(respell(text, self.target)))

    def plan_sentence(self, sentence: str) -> str:
        language = language_of(sentence)
        if language is self.into is Language.CHINESE:
            return self.keep(sentence)
        if language is self.into:  # English that quotes some Chinese
            return HAN_RUN.sub(lambda m: self.plan(m[0], continues=True), sentence)
        sentence = narrow(sentence)
        if self.into is Language.CHINESE:
            sentence = HAN_RUN.sub(lambda m: self.keep(m[0]), sentence)
        clauses = splitting.into_clauses(sentence)
        size = RUN_CHARACTERS[self.source]
        if len(sentence.encode()) > MAX_SENTENCE_BYTES or max(map(len, clauses)) > 2.5 * size:
            return self.plan_runs(regroup(clauses, 2 * size), size * 3 // 2, continues=False)
        return self.plan(sentence, continues=False)

    def plan_runs(self, clauses: list[str], size: int, continues: bool) -> str:
        """Cuts each long clause further, with a comma at each cut."""
        pieces = []
        for clause in clauses:
            *runs, last = splitting.into_runs(clause, size)
            pieces += [*(f"{run.rstrip()}, " for run in runs), last]
        return self.plan_each(pieces, continues)

    def plan_each(self, pieces: Iterable[str], continues: bool) -> str:
        planned = []
        for piece in pieces:
            planned.append(self.plan(piece, continues))
            continues = continues or bool(LETTER.search(piece))
        return "".join(planned)

    def plan(self, text: str, continues: bool) -> str:
        """Queues the words in `text` as segments, and returns it with groups in their place."""
        self.pause()
        if not LETTER.search(text):
            return text
        pieces = splitting.at_unpaired_marks(text, self.masks)
        if len(pieces) > 1:
            return self.plan_each(pieces, continues)
        edges = EDGES.fullmatch(text)
        assert edges
        before, core, after = edges.groups()
        while self.masks.kind(core[0]) is Kind.OPEN and self.masks[core[0]].partner == core[-1]:
            before, core, after = before + core[0], core[1:-1].strip(), core[-1] + after
        # The network never sees a spoiler's words beside the others, so it can't uncover them.
        core = self.group_atoms(self.group_pairs(core, only_spoilers=True), " ")
        if LETTER.search(core):
            mask = self.masks.add(Kind.GROUP, core)
            self.waiting.append(Segment(self, mask, core, continues, self.sentence))
            core = mask
        return before + core + after

    def group_pairs(self, text: str, only_spoilers: bool) -> str:
        """Makes atoms of marked phrases, each translated apart, and of marks around no word."""
        edits, done = [], 0
        for mark in MASK.finditer(text):
            span = self.masks[mark[0]]
            if mark.start() < done or span.kind is not Kind.OPEN:
                continue
            end = text.index(span.partner, mark.end())
            if only_spoilers and span.text != SPOILER and LETTER.search(text, mark.end(), end):
                continue
            inside = self.plan(text[mark.end() : end], continues=True)
            group = self.masks.add(Kind.GROUP, mark[0] + inside + span.partner)
            done = end + 1
            edits.append((mark.start(), done, group))
        return splice(text, edits)

    def group_atoms(self, text: str, separators: str) -> str:
        """Makes one atom of neighbouring ones, so that they use one placeholder."""
        atoms = MASK.sub(lambda m: "\0" if self.masks[m[0]].partner else m[0], text)
        runs = regex.finditer(rf"[{MASK_RANGE}](?:[{separators}]*+[{MASK_RANGE}])+", atoms)
        spans = (run.span() for run in runs)
        return splice(text, [(a, b, self.masks.add(Kind.GROUP, text[a:b])) for a, b in spans])

    def mask_literals(self, text: str) -> str:
        return self.group_atoms(mask_literals(text, self.target, self.masks), " ")

    def accept(self, segment: Segment, translation: str) -> None:
        if not regex.search(r"[.。!！?？…]", segment.source[-3:]):
            translation = regex.sub(r"(?<![A-Z.])[.。，,]$", "", translation)
        first_word = translation.split(" ", 1)[0].lower()
        if segment.continues and first_word in ENGLISH_GRAMMAR - {"i", "i'm"}:
            translation = translation[0].lower() + translation[1:]
        self.masks[segment.mask].text = f" {translation} "

    def assemble(self) -> str:
        if self.unchanged:
            return self.message
        return self.written("".join(self.lines))

    def assemble_with_marks(self) -> str:
        """With a mark before each doubtful sentence."""
        doubtful = {sentence.mask for sentence in self.sentences if sentence.is_doubtful}
        mark = self.masks.add(Kind.TERM, DOUBT_MARK)
        return self.written(
            MASK.sub(lambda m: mark * (m[0] in doubtful) + m[0], "".join(self.lines))
        )

    def written(self, masked: str) -> str:
        self.pause()
        return self.masks.unmask(typeset(self.masks.ungroup(masked), self.target, self.masks))


def regroup(pieces: list[str], size: int) -> list[str]:
    """Joins neighbours for as long as they stay within `size` characters."""
    groups = [""]
    for piece in pieces:
        if groups[-1] and len(groups[-1]) + len(piece) > size:
            groups.append("")
        groups[-1] += piece
    return groups
