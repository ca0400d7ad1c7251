"""What a worker does with one piece of a job."""

import logging
from contextlib import suppress

from redis import RedisError

from model.errors import FanyiError
from model.translation import Translate
from model.wording import phrase, translatable
from worker.queues.bulk.ledger import Ledger
from worker.queues.connection import OutageError
from worker.tasks.bulk.piece import ASSEMBLY, PLAN, Piece, WithdrawnError, begin
from worker.tasks.bulk.plan import plan_job
from worker.tasks.bulk.work import assemble, left_as_written, translate_chunk

log = logging.getLogger(__name__)

MAX_DEATHS = 5  # a piece that has outlived so many workers is given up, or it would kill them all
FAILED = translatable("Something went wrong while translating that file.")


def run_piece(ledger: Ledger, job_id: str, name: str, model: str, translate: Translate) -> None:
    """`model` is the fingerprint of the one behind `translate`. The plan needs neither."""
    with suppress(RedisError):  # as when it is full; the piece is queued again later
        if piece := begin(ledger, job_id, name, "" if name == PLAN else model):
            serve(piece, translate)
            ledger.send_next(piece.job.record.owner)


def serve(piece: Piece, translate: Translate) -> None:
    try:
        work_on(piece, translate)
    except (WithdrawnError, RedisError, OutageError):
        piece.run("give_back")
    except FanyiError as error:
        piece.fail(error.phrase)
    except Exception:
        log.exception("Job %s failed", piece.job.record.id)
        piece.fail(phrase(FAILED))


def work_on(piece: Piece, translate: Translate) -> None:
    record, plan, given_up = piece.job.record, piece.job.plan, piece.deaths >= MAX_DEATHS
    if given_up and piece.name in (PLAN, ASSEMBLY):
        raise FanyiError(FAILED)
    if not plan:
        piece.store_plan(*plan_job(record, piece.inputs(), piece.server_entries))
    elif piece.name == ASSEMBLY:
        piece.finish(assemble(record, plan.target, piece.inputs(), piece.results(plan), translate))
    elif given_up:
        log.warning("Chunk %s of job %s is left as written", piece.name, record.id)
        chunk = piece.chunk()
        piece.store_results(chunk, left_as_written(chunk.counts))
    else:
        chunk, glossary = piece.chunk(), piece.glossary()
        results = translate_chunk(
            list(chunk.counts), plan.target, glossary, chunk.memory, translate
        )
        piece.store_results(chunk, results)
