"""Scores a downloaded or imported model on the shipped sets, and says whether it may serve."""

from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from sacrebleu.metrics.chrf import CHRF

from model.language import Language
from model.store.loading import load_translator
from model.store.manifest import Manifest, Scores
from model.training.evaluation import score_ignoring_case, translate_pairs
from model.training.shipped import dev_sets
from model.wording import Phrase, phrase

MOST_CHRF_LOST = 1.0
# A line under this chrF counts as poor. The bundled model has as many poor lines as marked ones.
POOR_CHRF = {Language.CHINESE: 15.0, Language.ENGLISH: 40.0}
LEAST_MARKED, MOST_MARKED = 0.02, 0.98
SET_NAMES = {"chat": phrase("chat"), "prose": phrase("prose")}


@dataclass(frozen=True)
class Measurement:
    scores: dict[str, Scores]  # by set
    doubt_below: float

    @property
    def average(self) -> float:
        return mean(scores.chrf for scores in self.scores.values())


def measure(folder: Path, into: Language, threads: int) -> Measurement:
    """Its threshold of doubt marks as many lines as it translated poorly, the least sure ones."""
    translator, chrf = load_translator(folder, threads), CHRF(lowercase=True)
    scores, confidences, poor = {}, [], 0
    for name, pairs in dev_sets().items():
        translations, references = translate_pairs(translator, pairs, into)
        scores[name] = score_ignoring_case(translations, references, into)
        for found, reference in zip(translations, references, strict=True):
            # The bundled model may have written a line with placeholders.
            if found.confidence and "<" not in reference:
                confidences.append(found.confidence)
                poor += chrf.sentence_score(found.text, [reference]).score < POOR_CHRF[into]
    if not confidences:
        return Measurement(scores, MOST_MARKED)
    share = min(max(poor / len(confidences), LEAST_MARKED), MOST_MARKED)
    threshold = sorted(confidences)[int(share * len(confidences))]
    return Measurement(scores, min(max(round(threshold, 3), 0.001), 0.999))


def decide(serving: Measurement, candidate: Measurement) -> tuple[bool, Phrase]:
    averages = phrase(
        "its chrF on chat and prose averages {after:.2f}, against the serving model's {before:.2f}",
        after=candidate.average,
        before=serving.average,
    )
    if candidate.average <= serving.average:
        return False, averages
    for name, scores in candidate.scores.items():
        if (lost := round(serving.scores[name].chrf - scores.chrf, 2)) > MOST_CHRF_LOST:
            return False, phrase(
                "on {set} it is {lost:.2f} chrF behind the serving model",
                set=SET_NAMES[name],
                lost=lost,
            )
    return True, averages


def verdict(promoted: bool, reason: Phrase) -> Phrase:
    if promoted:
        return phrase("Promoted: {reason}.", reason=reason)
    return phrase("Kept, but not used: {reason}.", reason=reason)


def compare(
    folder: Path, manifest: Manifest, into: Language, serving: Path, threads: int
) -> tuple[Measurement, Measurement]:
    """Measures the serving model and the one in `folder`, and notes both in its manifest."""
    before, after = measure(serving, into, threads), measure(folder, into, threads)
    manifest.compared_with[into], manifest.doubt_below[into] = serving.name, after.doubt_below
    for sheet, measured in ((manifest.compared_scores, before), (manifest.scores, after)):
        for name, scores in measured.scores.items():
            sheet.setdefault(name, {})[into] = scores
    return before, after
