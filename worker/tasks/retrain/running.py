"""Carries out a request, on the trainer or in the command's own process."""

from collections.abc import Callable

from model.store.manifest import CURVE
from model.training import upgrade_record
from model.training.request import RetrainRequest
from model.training.retrain import Retrain
from model.wording import Phrase
from worker.settings import Settings


def carry_out(
    request: RetrainRequest,
    corpus: bytes | None,
    settings: Settings,
    report: Callable[[Phrase], None],
) -> tuple[Phrase, bytes]:
    """Returns the report, and the loss curve if there is one."""
    store, threads = settings.store, settings.fanyi_threads
    if request.is_upgrade:
        from model.training.upgrade import Upgrade  # slow to import, and seldom needed

        summary = Upgrade(request, store, threads, settings.fanyi_models_url, report).run_to_end()
        upgrade_record.settle(store.home)
        return summary, b""
    summary = Retrain(request, store, threads, settings.fanyi_corpus_url, report).run_to_end(corpus)
    return summary, (store.folder(request.name) / CURVE).read_bytes()
