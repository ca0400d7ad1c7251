"""Scores other systems' Chinese, a line for each pair, without holding punctuation against them.

python -m benchmarks.peers PAIRS.tsv OUTPUT.txt...
"""

import sys
from pathlib import Path

import regex

from model.language import Language
from model.training.corpus import read_corpus
from model.training.evaluation import score

FULL_WIDTH = str.maketrans(",.:;!?()", "，。：；！？（）")
# Not the marks within 3.5, 1,000, 9:30 or U.S.
PUNCTUATION = regex.compile(r"[;!?()]|(?<![0-9A-Za-z])[,.:]|[,.:](?![0-9A-Za-z])")


def widen(line: str) -> str:
    line = regex.sub(r'"([^"]*)"', r"“\1”", line)
    return PUNCTUATION.sub(lambda mark: mark[0].translate(FULL_WIDTH), line)


def main(pairs: Path, outputs: list[Path]) -> None:
    references = [pair.chinese for pair in read_corpus(pairs).pairs]
    for path in outputs:
        lines = [widen(line) for line in path.read_text("utf-8").splitlines()]
        if len(lines) != len(references):
            sys.exit(f"{path} has {len(lines)} lines, for {len(references)} pairs.")
        scores = score(lines, references, Language.CHINESE)
        print(f"{path.stem}: BLEU {scores.bleu:.1f}, chrF {scores.chrf:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
