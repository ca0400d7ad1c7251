"""`fanyi status`."""

import json

from cli.local_queue import require_queue
from cli.options import JsonOption
from model.language import Language
from worker.queues.app import CHAT
from worker.queues.bulk.client import JobClient
from worker.queues.chat.client import QUEUE_FULL
from worker.queues.connection import plain_errors
from worker.queues.heartbeats import alive, serving_models
from worker.settings import load_settings


@plain_errors(QUEUE_FULL)
def status(as_json: JsonOption = False) -> None:
    """Show what is running, what waits, and which models serve."""
    settings = load_settings()
    jobs = JobClient(require_queue(settings), settings)
    redis = jobs.ledger.redis
    models = serving_models(redis)
    facts = {
        "workers": len(models),
        "trainers": len(alive(redis, "trainer")),
        "bots": len(alive(redis, "bot")),
        "messages_waiting": redis.llen(CHAT.name),
        "unfinished_jobs": jobs.count_unfinished(),
        **{
            f"model_into_{into}": ", ".join(sorted({own[into] for own in models}))
            for into in Language
        },
    }
    lines = (
        f"{name.replace('_', ' ').capitalize()}: {fact if fact != '' else 'none'}"
        for name, fact in facts.items()
    )
    print(json.dumps(facts) if as_json else "\n".join(lines))
