"""Whether a retrained model is better than those that serve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from model.language import Language
from model.pipeline.translator import Translator
from model.store.loading import load_translator
from model.store.manifest import ScoreSheet
from model.training.corpus import Pair
from model.training.evaluation import score_ignoring_case, translate_pairs
from model.training.gate import MOST_CHRF_LOST, SET_NAMES, verdict
from model.training.shipped import dev_sets
from model.wording import Phrase, phrase

FEWEST_DEV_PAIRS = 10
EXAMPLES = 10

Models = Mapping[Language, Path]


@dataclass(frozen=True)
class Comparison:
    before: ScoreSheet
    after: ScoreSheet
    examples: list[tuple[str, str, str]]  # source, reference, output
    winners: list[Language]  # those into which it is promoted
    verdict: Phrase


def score_sheet(
    translator: Translator, sets: dict[str, list[Pair]], languages: list[Language]
) -> ScoreSheet:
    return {
        name: {
            into: score_ignoring_case(*translate_pairs(translator, pairs, into), into)
            for into in languages
        }
        for name, pairs in sets.items()
        if pairs
    }


def decide(serving: ScoreSheet, original: ScoreSheet, candidate: ScoreSheet) -> tuple[bool, Phrase]:
    """`original` is of the models as they were before any retrain."""
    lines = min((scores.lines for scores in candidate.get("dev", {}).values()), default=0)
    if lines < FEWEST_DEV_PAIRS:
        return False, phrase(
            "its dev share has {lines} pairs, and judging takes {limit}",
            lines=lines,
            limit=FEWEST_DEV_PAIRS,
        )
    before, after = (mean(s.chrf for s in sheet["dev"].values()) for sheet in (serving, candidate))
    on_dev = phrase(
        "chrF on the dev share is {after:.2f}, against the serving model's {before:.2f}",
        after=after,
        before=before,
    )
    if after <= before:
        return False, on_dev
    for name, set_name in SET_NAMES.items():
        for into, scores in candidate[name].items():
            # Not against the serving model, or each retrain could lose a little more.
            if (lost := round(original[name][into].chrf - scores.chrf, 2)) > MOST_CHRF_LOST:
                return False, phrase(
                    "on {set} into {into} it is {lost:.2f} chrF behind the model "
                    "before any retrain",
                    set=set_name,
                    into=into,
                    lost=lost,
                )
    return True, on_dev


def only_into(sheet: ScoreSheet, languages: list[Language]) -> ScoreSheet:
    return {name: {into: scores[into] for into in languages} for name, scores in sheet.items()}


def choose_languages(
    languages: list[Language], serving: ScoreSheet, original: ScoreSheet, candidate: ScoreSheet
) -> tuple[list[Language], Phrase]:
    """A model that falls short in one direction may still win the other."""
    sheets = serving, original, candidate
    promoted, reason = decide(*sheets)
    if promoted:
        return languages, verdict(True, reason)
    alone = {into: decide(*(only_into(sheet, [into]) for sheet in sheets)) for into in languages}
    for into, (wins, _) in alone.items():
        if wins:
            return [into], phrase(
                "Promoted into {into}, but not into {other}: {reason}.",
                into=into,
                other=into.other,
                reason=alone[into.other][1],
            )
    return [], verdict(False, reason)


def compare(
    candidate: Path,
    serving: Models,
    originals: Models,
    dev: list[Pair],
    threads: int,
    report: Callable[[Phrase], None],
) -> Comparison:
    """In the languages that `serving` has."""
    shipped, languages = dev_sets(), list(serving)
    report(phrase("scoring the serving model"))
    before = original = score_sheet(
        load_translator(serving, threads), {"dev": dev} | shipped, languages
    )
    if serving != originals:
        report(phrase("scoring the model before any retrain"))
        original = score_sheet(load_translator(originals, threads), shipped, languages)
    report(phrase("scoring the new model"))
    translator = load_translator(candidate, threads)
    after = score_sheet(translator, {"dev": dev} | shipped, languages)
    shown = dev[:: max(1, len(dev) // EXAMPLES)][:EXAMPLES]
    into = Language.CHINESE if Language.CHINESE in languages else Language.ENGLISH
    outputs, _ = translate_pairs(translator, shown, into)
    examples = [(*p.towards(into), found.text) for p, found in zip(shown, outputs, strict=True)]
    return Comparison(
        before, after, examples, *choose_languages(languages, before, original, after)
    )
