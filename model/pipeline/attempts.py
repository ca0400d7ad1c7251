"""Translates segments, and tries again those that fail a check."""

from dataclasses import dataclass

from model.decoding.sentence_translator import Candidate, SentenceTranslator
from model.pipeline.checks import FATAL, Fault, find_faults
from model.pipeline.doubt import DOUBT_BELOW
from model.pipeline.draft import Segment
from model.pipeline.placeholders import Prompt
from model.pipeline.term_forms import open_terms, uses, with_chinese
from model.translation import Pause

# A narrower beam mends less, and loses BLEU. docs/benchmarks.md has what each retry mends.
BEAM_WIDTH = 4


@dataclass(frozen=True)
class Attempt:
    prompt: Prompt
    candidate: Candidate
    faults: set[Fault]
    doubt_below: float  # the threshold of the model that wrote it


class Attempts:
    """For some segments, the output of each that is fit to show and has the fewest faults."""

    def __init__(self, translator: SentenceTranslator, pause: Pause) -> None:
        self.translator, self.pause = translator, pause
        self.best: dict[Segment, Attempt] = {}

    def run(self, segments: list[Segment]) -> dict[Segment, Attempt]:
        """Greedy for all; beam search for what fails; then with numbers and names masked too."""
        self.try_own_words(segments)
        failed = self.try_sources({s: s.source for s in segments if s not in self.best}, 1)
        failed = self.try_sources({segment: segment.source for segment in failed}, BEAM_WIDTH)
        easier = {segment: self.reworded(segment) for segment in failed}
        self.try_sources({s: text for s, text in easier.items() if text != s.source}, BEAM_WIDTH)
        return self.best

    def try_own_words(self, segments: list[Segment]) -> None:
        """Where the model itself chooses a glossary's word, it also gives it the right form."""
        terms = {}
        for segment in segments:
            self.pause()
            if own := open_terms(segment.source, segment.draft.masks):
                terms[segment] = own
        sources = {s: with_chinese(s.source, own, s.draft.masks) for s, own in terms.items()}
        if not sources:
            return
        self.try_sources(sources, 1)
        for segment, attempt in list(self.best.items()):
            self.pause()
            words = (segment.draft.masks[mask].text for mask in terms[segment])
            if attempt.faults or not all(uses(attempt.candidate.text, word) for word in words):
                del self.best[segment]

    def reworded(self, segment: Segment) -> str:
        self.pause()
        source = segment.draft.mask_literals(segment.source)
        faults = self.best[segment].faults if segment in self.best else set()
        # The network takes a label such as "Privacy" for a name, and copies it.
        return source.lower() if Fault.UNTRANSLATED in faults else source

    def try_sources(self, sources: dict[Segment, str], width: int) -> list[Segment]:
        """Returns the segments that still fail a check."""
        vocabulary, prompts = self.translator.vocabulary, {}
        for segment, source in sources.items():
            self.pause()
            prompt = segment.prompt(vocabulary, source)
            if prompt.fits(vocabulary) and segment.draft.budget.spend(source, width):
                prompts[segment] = prompt
        sentences = [(prompt.text, segment.draft.into) for segment, prompt in prompts.items()]
        decoded = self.translator.decode(sentences, width, self.pause)
        for (segment, prompt), candidates in zip(prompts.items(), decoded, strict=True):
            self.pause()
            into = segment.draft.into
            threshold = self.translator.doubt_below.get(into, DOUBT_BELOW[into])
            for candidate in candidates:
                finished = candidate.hypothesis.finished
                faults = find_faults(prompt, candidate.text, finished, into)
                fewer = segment not in self.best or len(faults) < len(self.best[segment].faults)
                if fewer and not faults & FATAL:
                    self.best[segment] = Attempt(prompt, candidate, faults, threshold)
                if not faults:
                    break
        return [s for s in sources if s not in self.best or self.best[s].faults]
