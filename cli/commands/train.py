"""`fanyi train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import CancelOption, DetachOption, LanguageOption, StatusOption
from cli.training import show_or_cancel, start
from model.files import read_bytes
from model.store.manifest import Architecture
from model.training.corpus import MAX_MEBIBYTES, corpus_from_bytes
from model.training.request import new_request
from worker.settings import load_settings


def train(
    corpus: Annotated[
        Path | None, typer.Argument(help="Pairs, or a zip of them. Default: Tatoeba's cmn.txt.")
    ] = None,
    arch: Annotated[Architecture, typer.Option(case_sensitive=False)] = Architecture.TRANSFORMER,
    epochs: Annotated[int | None, typer.Option(help="The most passes over the corpus.")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Learn a new vocabulary and weights.")
    ] = False,
    to: LanguageOption = None,
    detach: DetachOption = False,
    status: StatusOption = False,
    cancel: CancelOption = False,
) -> None:
    """Train a model, and promote it if it beats the one that serves."""
    settings = load_settings()
    if status or cancel:
        show_or_cancel(cancel, settings)
        return
    request = new_request(arch, epochs, from_scratch, corpus.name if corpus else None, to)
    content = read_bytes(corpus, MAX_MEBIBYTES) if corpus else None
    if content is not None:
        for complaint in corpus_from_bytes(content, str(corpus)).complaints:
            print(complaint, file=sys.stderr)
    start(request, content, detach, settings)
