"""Which checks fire on the first pass, and how many segments each retry mends.

python -m benchmarks.retries PAIRS.tsv...
"""

import sys
import time
from collections import Counter
from pathlib import Path

from model.language import Language, Target
from model.networks.checkpoint import BUNDLED
from model.pipeline.attempts import Attempts
from model.pipeline.checks import find_faults
from model.pipeline.draft import Draft, Segment
from model.store.loading import load_sentence_translator
from model.text.glossary import Glossary
from model.training.corpus import read_corpus
from model.translation import no_pause


class CountedAttempts(Attempts):
    def try_sources(self, sources: dict[Segment, str], width: int) -> list[Segment]:
        start = time.process_time()
        failed = super().try_sources(sources, width)
        seconds = time.process_time() - start
        print(
            f"  width {width}: {len(sources) - len(failed)} of {len(sources)} pass, {seconds:.1f} s"
        )
        return failed

    def first_faults(self, segments: list[Segment]) -> Counter[str]:
        counts, vocabulary = Counter[str](), self.translator.vocabulary
        for segment in segments:
            draft, prompt = segment.draft, segment.prompt(vocabulary)
            for found in self.translator.decode([(prompt.text, draft.into)])[0]:
                faults = find_faults(prompt, found.text, found.hypothesis.finished, draft.into)
                counts.update(fault.name for fault in faults)
        return counts


def main(paths: list[Path]) -> None:
    translator = load_sentence_translator(BUNDLED, 1, memory_size=10**6)
    for path in paths:
        for into in Language:
            texts = [pair.towards(into)[0] for pair in read_corpus(path).pairs]
            drafts = [Draft(text, Target(into), Glossary()) for text in texts]
            segments = [segment for draft in drafts for segment in draft.waiting]
            print(f"{path.name} into {into}: greedy, a beam, a beam with masks")
            attempts = CountedAttempts(translator, no_pause)
            attempts.run(segments)
            print(f"  first faults: {attempts.first_faults(segments).most_common()}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
