"""How well a low confidence picks out bad translations, for setting DOUBT_BELOW.

python -m benchmarks.doubt PAIRS.tsv...
"""

import statistics
import sys
from pathlib import Path

from model.language import Language
from model.networks.checkpoint import BUNDLED
from model.store.loading import load_translator
from model.training.corpus import read_corpus
from model.training.evaluation import score, translate_pairs
from model.translation import Translation


def describe(results: list[tuple[Translation, str]], into: Language) -> str:
    if not results:
        return "none"
    scores = score([result.text for result, _ in results], [ref for _, ref in results], into)
    return f"{scores.lines} lines, BLEU {scores.bleu:.1f}, chrF {scores.chrf:.1f}"


def main(paths: list[Path]) -> None:
    translator = load_translator(BUNDLED, 1)
    for into in Language:
        for path in paths:
            pairs = read_corpus(path).pairs
            results = list(zip(*translate_pairs(translator, pairs, into), strict=True))
            tenth, fifth, *_ = statistics.quantiles(
                (result.confidence or 0 for result, _ in results), n=10
            )
            print(f"{path.name} into {into}: a tenth under {tenth:.2f}, a fifth under {fifth:.2f}")
            for label, doubtful in (("flagged", True), ("others", False)):
                share = [pair for pair in results if pair[0].doubtful is doubtful]
                print(f"  {label}: {describe(share, into)}")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
