"""Whether a candidate is better than the model that serves."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model.language import Language
from model.networks.checkpoint import BUNDLED
from model.pipeline.translator import Translator
from model.store.loading import load_translator
from model.store.manifest import ScoreSheet
from model.training.corpus import CHAT_DEV, Pair, read_corpus
from model.training.evaluation import evaluate, translate_pairs
from model.wording import Phrase, phrase

FEWEST_DEV_PAIRS = 10
MOST_CHRF_LOST = 1.0
EXAMPLES = 10


@dataclass(frozen=True)
class Comparison:
    before: ScoreSheet
    after: ScoreSheet
    examples: list[tuple[str, str, str]]  # source, reference, output
    promoted: bool
    verdict: Phrase


def score_sheet(translator: Translator, sets: dict[str, list[Pair]]) -> ScoreSheet:
    return {
        name: {into: evaluate(translator, pairs, into) for into in Language}
        for name, pairs in sets.items()
        if pairs
    }


def decide(serving: ScoreSheet, bundled: ScoreSheet, candidate: ScoreSheet) -> tuple[bool, Phrase]:
    lines = candidate["dev"][Language.CHINESE].lines if "dev" in candidate else 0
    if lines < FEWEST_DEV_PAIRS:
        return False, phrase(
            "its dev share has {lines} pairs, and judging takes {limit}",
            lines=lines,
            limit=FEWEST_DEV_PAIRS,
        )
    before, after = (
        sum(s.chrf for s in sheet["dev"].values()) / 2 for sheet in (serving, candidate)
    )
    on_dev = phrase(
        "chrF on the dev share is {after:.2f}, against the serving model's {before:.2f}",
        after=after,
        before=before,
    )
    if after <= before:
        return False, on_dev
    for into in Language:
        # Against the bundled model, or each retrain could lose a little more.
        lost = round(bundled["chat"][into].chrf - candidate["chat"][into].chrf, 2)
        if lost > MOST_CHRF_LOST:
            return False, phrase(
                "on chat into {into} it is {lost:.2f} chrF behind the bundled model",
                into=into,
                lost=lost,
            )
    return True, on_dev


def compare(
    candidate: Path, serving: Path, dev: list[Pair], threads: int, report: Callable[[Phrase], None]
) -> Comparison:
    chat = {"chat": read_corpus(CHAT_DEV).pairs}
    report(phrase("scoring the serving model"))
    before = bundled = score_sheet(load_translator(serving, threads), {"dev": dev} | chat)
    if serving != BUNDLED:
        report(phrase("scoring the bundled model"))
        bundled = score_sheet(load_translator(BUNDLED, threads), chat)
    report(phrase("scoring the new model"))
    translator = load_translator(candidate, threads)
    after = score_sheet(translator, {"dev": dev} | chat)
    shown = dev[:: max(1, len(dev) // EXAMPLES)][:EXAMPLES]
    outputs, _ = translate_pairs(translator, shown, Language.CHINESE)
    examples = [(*pair, output.text) for pair, output in zip(shown, outputs, strict=True)]
    promoted, reason = decide(before, bundled, after)
    if promoted:
        verdict = phrase("Promoted: {reason}.", reason=reason)
    else:
        verdict = phrase("Kept, but not used: {reason}.", reason=reason)
    return Comparison(before, after, examples, promoted, verdict)
