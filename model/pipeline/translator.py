"""The one path that every text takes."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from model.decoding.sentence_translator import SentenceTranslator
from model.language import Language
from model.pipeline.attempts import Attempt, Attempts
from model.pipeline.checks import Fault
from model.pipeline.draft import Draft, Segment
from model.pipeline.fallbacks import around_masks, by_clause
from model.pipeline.term_forms import inflect_terms
from model.text.glossary import Glossary
from model.text.masks import MASK
from model.text.memory.memory import Memory
from model.translation import Pause, Request, Translation, no_pause

WORTH_SPLITTING = {Fault.SHORT, Fault.NUMBER_INVENTED, Fault.NEGATION}

compile_glossary = lru_cache(maxsize=64)(Glossary)

# Gives the model that writes a language, for a sentence with placeholders or without.
Choose = Callable[[Language, bool], SentenceTranslator]


class Translator:
    """Not for two threads at once: the network's buffers are shared."""

    def __init__(self, choose: Choose) -> None:
        self.choose = choose

    @classmethod
    def using(cls, only: SentenceTranslator) -> "Translator":
        return cls(lambda into, has_placeholders: only)

    def translate(self, requests: Sequence[Request], pause: Pause = no_pause) -> list[Translation]:
        # Looking a glossary up hashes all its terms, so it is done once for those that share it.
        shared = {id(request.glossary): request.glossary for request in requests}
        glossaries = {key: compile_glossary(terms) for key, terms in shared.items()}
        entries = {id(request.memory): request.memory for request in requests}
        memories = {key: Memory(own) for key, own in entries.items()}
        drafts = [
            self.draft(r, glossaries[id(r.glossary)], memories[id(r.memory)], pause)
            for r in requests
        ]
        while segments := [segment for draft in drafts for segment in draft.waiting]:
            for draft in drafts:
                draft.waiting = []
            attempts: dict[Segment, Attempt] = {}
            for writer, own in self.by_model(segments):
                attempts |= Attempts(writer, pause).run(own)
            for segment in segments:
                pause()
                settle(segment, attempts.get(segment))
        return [finish(draft) for draft in drafts]

    def by_model(self, segments: list[Segment]) -> list[tuple[SentenceTranslator, list[Segment]]]:
        groups: dict[int, tuple[SentenceTranslator, list[Segment]]] = {}
        for segment in segments:
            writer = self.choose(segment.draft.into, bool(MASK.search(segment.source)))
            groups.setdefault(id(writer), (writer, []))[1].append(segment)
        return list(groups.values())

    def draft(self, request: Request, glossary: Glossary, memory: Memory, pause: Pause) -> Draft:
        return Draft(request.text, request.target, glossary, pause, memory)


def settle(segment: Segment, attempt: Attempt | None) -> None:
    """Takes the attempt, or queues easier segments in this one's place."""
    draft, sentence = segment.draft, segment.sentence
    draft.sentence = sentence
    is_poor = attempt is None or attempt.faults & WORTH_SPLITTING
    if is_poor and draft.budget.allows_splitting:
        easier = by_clause(segment) or (None if attempt else around_masks(segment))
        if easier is not None:
            draft.masks[segment.mask].text = easier
            return
    if attempt is None:
        sentence.has_fault = True  # the source's own words are shown: wrong ones would be worse
        return
    output = attempt.prompt.restore(attempt.candidate.text)
    inflect_terms(draft.masks.ungroup(segment.source), output, draft.masks)
    draft.accept(segment, output)
    sentence.has_fault |= bool(attempt.faults)
    # Copying a placeholder is easy, and would lift the mean of a wrong sentence.
    hypothesis = attempt.candidate.hypothesis
    steps = max(1, hypothesis.steps - len(attempt.prompt.mask_of))
    sentence.add(steps, hypothesis.log_probability, attempt.doubt_below)


def finish(draft: Draft) -> Translation:
    doubts = [sentence for sentence in draft.sentences if sentence.is_doubtful]
    return Translation(
        draft.assemble(),
        draft.target,
        min(filter(None, (sentence.confidence for sentence in draft.sentences)), default=None),
        tuple(draft.written(sentence.mask).strip() for sentence in doubts),
        draft.assemble_with_marks() if 0 < len(doubts) < len(draft.sentences) else None,
        draft.unchanged,
    )
