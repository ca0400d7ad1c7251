"""`fanyi evaluate`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import JsonOption, ModelOption
from model.errors import FanyiError
from model.language import Language
from model.store.loading import load_translator
from model.training.corpus import Split, read_corpus, split_of
from worker.settings import load_settings


def evaluate(
    file: Annotated[Path, typer.Argument(help="English, a tab and Chinese on each line.")],
    split: Annotated[Split | None, typer.Option(help="Score only this share of the file.")] = None,
    to: Annotated[Language, typer.Option(case_sensitive=False)] = Language.CHINESE,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score the model on sentence pairs: BLEU and chrF, by sacreBLEU."""
    from model.training import evaluation

    corpus = read_corpus(file)
    for complaint in corpus.complaints:
        print(complaint, file=sys.stderr)
    pairs = [pair for pair in corpus.pairs if split is None or split_of(pair.english) is split]
    if not pairs:
        raise FanyiError(f"{file} has no line in the {split} share.")
    settings = load_settings()
    translator = load_translator(settings.store.locate(model), settings.fanyi_threads)
    scores = evaluation.evaluate(translator, pairs, to)
    if as_json:
        print(json.dumps({"to": to.value, **scores.model_dump()}))
    else:
        print(f"BLEU {scores.bleu:.1f}, chrF {scores.chrf:.1f} on {scores.lines:,} lines into {to}")
