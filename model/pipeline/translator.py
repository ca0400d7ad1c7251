"""The one path that every text takes."""

from collections.abc import Sequence
from functools import lru_cache

from model.decoding.sentence_translator import SentenceTranslator
from model.pipeline.attempts import Attempt, Attempts
from model.pipeline.checks import Fault
from model.pipeline.doubt import confidence_of, is_unsure
from model.pipeline.draft import Draft, Segment
from model.pipeline.fallbacks import around_masks, by_clause
from model.text.glossary import Glossary
from model.translation import Pause, Request, Translation, no_pause

compile_glossary = lru_cache(maxsize=64)(Glossary)


class Translator:
    """Not for two threads at once: the network's buffers are shared."""

    def __init__(self, *writers: SentenceTranslator) -> None:
        """Each language is written by the first one that can."""
        self.writers = {into: w for w in reversed(writers) for into in w.languages}

    def forget(self) -> None:
        for writer in self.writers.values():
            writer.memory.clear()

    def translate(self, requests: Sequence[Request], pause: Pause = no_pause) -> list[Translation]:
        # Looking a glossary up hashes all its terms, so it is done once for those that share it.
        shared = {id(request.glossary): request.glossary for request in requests}
        glossaries = {key: compile_glossary(terms) for key, terms in shared.items()}
        drafts = [
            self.draft(request, glossaries[id(request.glossary)], pause) for request in requests
        ]
        while segments := [segment for draft in drafts for segment in draft.waiting]:
            for draft in drafts:
                draft.waiting = []
            attempts: dict[Segment, Attempt] = {}
            for writer in {id(w): w for w in self.writers.values()}.values():
                own = [s for s in segments if self.writers[s.draft.into] is writer]
                attempts |= Attempts(writer, pause).run(own)
            for segment in segments:
                pause()
                settle(segment, attempts.get(segment))
        return [finish(draft) for draft in drafts]

    def draft(self, request: Request, glossary: Glossary, pause: Pause) -> Draft:
        return Draft(request.text, request.target, glossary, pause)


def settle(segment: Segment, attempt: Attempt | None) -> None:
    """Takes the attempt, or queues easier segments in this one's place."""
    draft = segment.draft
    is_poor = attempt is None or attempt.faults & {Fault.SHORT, Fault.NUMBER_INVENTED}
    if is_poor and draft.budget.allows_splitting:
        easier = by_clause(segment) or (None if attempt else around_masks(segment))
        if easier is not None:
            draft.masks[segment.mask].text = easier
            return
    if attempt is None:
        draft.doubtful = True  # the source's own words are shown: wrong ones would be worse
        return
    draft.accept(segment, attempt.prompt.restore(attempt.candidate.text))
    draft.doubtful |= bool(attempt.faults)
    draft.log_probability += attempt.candidate.hypothesis.log_probability
    draft.steps += attempt.candidate.hypothesis.steps


def finish(draft: Draft) -> Translation:
    confidence = confidence_of(draft.log_probability, draft.steps)
    unsure = is_unsure(confidence)
    return Translation(
        draft.assemble(), draft.target, confidence, draft.doubtful or unsure, draft.unchanged
    )
