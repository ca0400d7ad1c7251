"""The one path that every text takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from model.decoding.sentence_translator import Candidate, SentenceTranslator
from model.pipeline.checks import FATAL, Fault, find_faults
from model.pipeline.doubt import confidence_of, is_unsure
from model.pipeline.draft import Draft, Segment
from model.pipeline.fallbacks import around_masks, by_clause
from model.pipeline.placeholders import Prompt
from model.text.glossary import Glossary
from model.text.normalise import for_network
from model.translation import Request, Translation

BEAM_WIDTH = 4

compile_glossary = lru_cache(maxsize=64)(Glossary)


@dataclass(frozen=True)
class Attempt:
    prompt: Prompt
    candidate: Candidate
    faults: set[Fault]


class Translator:
    """Not for two threads at once: the network's buffers are shared."""

    def __init__(self, *decoders: SentenceTranslator) -> None:
        """Each language is written by the first decoder that can."""
        self.decoders = {into: d for d in reversed(decoders) for into in d.languages}

    def forget(self) -> None:
        for decoder in self.decoders.values():
            decoder.memory.clear()

    def translate(self, requests: Sequence[Request]) -> list[Translation]:
        # Looking a glossary up hashes all its terms, so it is done once for those that share it.
        shared = {id(request.glossary): request.glossary for request in requests}
        glossaries = {key: compile_glossary(terms) for key, terms in shared.items()}
        drafts = [self.draft(request, glossaries[id(request.glossary)]) for request in requests]
        while segments := [segment for draft in drafts for segment in draft.waiting]:
            for draft in drafts:
                draft.waiting = []
            attempts: dict[Segment, Attempt] = {}
            for decoder in {id(d): d for d in self.decoders.values()}.values():
                own = [s for s in segments if self.decoders[s.draft.into] is decoder]
                attempts |= best_attempts(decoder, own)
            for segment in segments:
                settle(segment, attempts.get(segment))
        return [finish(draft) for draft in drafts]

    def draft(self, request: Request, glossary: Glossary) -> Draft:
        return Draft(request.text, request.target, glossary)


def best_attempts(decoder: SentenceTranslator, segments: list[Segment]) -> dict[Segment, Attempt]:
    """Greedy for all; beam search for what fails a check; then with numbers masked too."""
    best: dict[Segment, Attempt] = {}
    sources = {segment: segment.source for segment in segments}
    try_sources(decoder, sources, 1, best)
    sources = {s: s.source for s in segments if s not in best or best[s].faults}
    try_sources(decoder, sources, BEAM_WIDTH, best)
    sources = {
        s: s.draft.mask_literals(s.source) for s in sources if s not in best or best[s].faults
    }
    try_sources(
        decoder, {s: text for s, text in sources.items() if text != s.source}, BEAM_WIDTH, best
    )
    return best


def try_sources(
    decoder: SentenceTranslator,
    sources: dict[Segment, str],
    width: int,
    best: dict[Segment, Attempt],
) -> None:
    """Records in `best` each output that is fit to show and has fewer faults than the last."""
    vocabulary, prompts = decoder.vocabulary, {}
    for segment, source in sources.items():
        language, masks = segment.draft.source, segment.draft.masks
        prompt = Prompt.of(for_network(source, language, vocabulary), language, masks)
        if prompt.fits(vocabulary):
            prompts[segment] = prompt
    decoded = decoder.decode([(p.text, s.draft.into) for s, p in prompts.items()], width)
    for (segment, prompt), candidates in zip(prompts.items(), decoded, strict=True):
        for candidate in candidates:
            finished = candidate.hypothesis.finished
            faults = find_faults(prompt, candidate.text, finished, segment.draft.into)
            fewer = segment not in best or len(faults) < len(best[segment].faults)
            if fewer and not faults & FATAL:
                best[segment] = Attempt(prompt, candidate, faults)


def settle(segment: Segment, attempt: Attempt | None) -> None:
    """Takes the attempt, or queues easier segments in this one's place."""
    draft = segment.draft
    if attempt is None or attempt.faults & {Fault.SHORT, Fault.NUMBER_INVENTED}:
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
    unsure = is_unsure(confidence, draft.into)
    return Translation(
        draft.assemble(), draft.target, confidence, draft.doubtful or unsure, draft.unchanged
    )
