"""What the mark of doubt catches, at the bundled model's thresholds and around them.

python -m benchmarks.doubt

labels.tsv has the bundled model's translations of two lines in three of the chat set. A language
model labelled each by whether a reader could act on it, without seeing its confidence.
"""

import csv
import sys
from dataclasses import replace
from pathlib import Path
from statistics import mean

from model.decoding.sentence_translator import SentenceTranslator
from model.language import Language
from model.networks.checkpoint import BUNDLED
from model.pipeline.translator import Translator
from model.store.loading import load_sentence_translator
from model.training.evaluation import translate_pairs
from model.training.shipped import dev_sets

LABELS = Path(__file__).with_name("labels.tsv")
LEAST_UNCHANGED = 0.8  # 8-bit products differ a little between processors
CACHED_SENTENCES = 10_000  # so only the first threshold runs the network


def report(decoder: SentenceTranslator, into: Language, rows: list[dict[str, str]]) -> None:
    chat = dev_sets()["chat"]
    pairs = [chat[int(row["line"]) - 1] for row in rows]
    usable = sum(row["label"] == "usable" for row in rows)
    print(f"Into {into}: {usable} of {len(rows)} are usable")
    for step in range(-8, 9, 2):
        threshold = decoder.doubt_below[into] + step / 100
        marks: dict[str, list[bool]] = {"unusable": [], "usable": []}
        translator = Translator.using(replace(decoder, doubt_below={into: threshold}))
        translations, _ = translate_pairs(translator, pairs, into)
        for row, translation in zip(rows, translations, strict=True):
            if translation.text == row["translation"]:
                marks[row["label"]].append(translation.doubtful)
        if (count := sum(map(len, marks.values()))) < LEAST_UNCHANGED * len(rows):
            sys.exit(f"Only {count} translations are those that were labelled. Label them again.")
        shares = ", ".join(f"{mean(found):.0%} of the {label}" for label, found in marks.items())
        print(f"  {'*' if step == 0 else ' '} under {threshold:.2f} marks {shares}")


def main() -> None:
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    decoder = load_sentence_translator(BUNDLED, 1, CACHED_SENTENCES)
    for into in Language:
        report(decoder, into, [row for row in rows if row["into"] == into])


if __name__ == "__main__":
    main()
