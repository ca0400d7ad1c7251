"""BLEU and chrF of a translator, by sacreBLEU."""

from collections.abc import Sequence
from typing import Literal

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from model.language import Language, Target
from model.pipeline.translator import Translator
from model.store.manifest import Scores
from model.training.corpus import Pair
from model.translation import Request, Translation

PAIRS_AT_ONCE = 2000


def score(outputs: Sequence[str], references: Sequence[str], language: Language) -> Scores:
    tokenize: Literal["zh", "13a"] = "zh" if language is Language.CHINESE else "13a"
    bleu = BLEU(tokenize=tokenize).corpus_score(outputs, [references])
    chrf = CHRF().corpus_score(outputs, [references])
    return Scores(lines=len(outputs), bleu=round(bleu.score, 2), chrf=round(chrf.score, 2))


def translate_pairs(
    translator: Translator, pairs: Sequence[Pair], into: Language
) -> tuple[list[Translation], list[str]]:
    """Returns the translations and their references."""
    requests = [Request(pair.towards(into)[0], Target(into.value)) for pair in pairs]
    translations = []
    for start in range(0, len(requests), PAIRS_AT_ONCE):
        translations += translator.translate(requests[start : start + PAIRS_AT_ONCE])
    return translations, [pair.towards(into)[1] for pair in pairs]


def score_ignoring_case(
    translations: Sequence[Translation], references: Sequence[str], into: Language
) -> Scores:
    """For comparing models, since the chat set's English is typed as people type it."""
    outputs = [translation.text.lower() for translation in translations]
    return score(outputs, [reference.lower() for reference in references], into)


def evaluate(translator: Translator, pairs: Sequence[Pair], into: Language) -> Scores:
    translations, references = translate_pairs(translator, pairs, into)
    return score([translation.text for translation in translations], references, into)
