"""`fanyi doctor`: checks each part, and says what to do about one that fails."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import typer
from redis import RedisError
from redis.exceptions import AuthenticationError

from cli.local_queue import require_queue
from model.errors import FanyiError
from model.store.loading import load_translator
from model.translation import Request
from worker.queues.chat.client import ChatClient
from worker.queues.connection import connect
from worker.queues.heartbeats import Role, alive
from worker.settings import Settings, load_settings

SAMPLE = "Thank you."


def doctor() -> None:
    """Check the model, Redis, the workers, the trainer, the token and its intent."""

    raise typer.Exit(0 if examine(load_settings()) else 1)


def check_model(settings: Settings) -> str:
    translator = load_translator(settings.store.locate(None), settings.fanyi_threads)
    return f"{SAMPLE} → {translator.translate([Request(SAMPLE)])[0].text}"


def check_redis(settings: Settings) -> str:
    try:
        info = connect(require_queue(settings)).info()
    except AuthenticationError:
        raise FanyiError("Redis refused the password: correct it in REDIS_URL.") from None
    except RedisError:
        raise FanyiError("Redis doesn't answer: start it, or correct REDIS_URL.") from None
    append_only = "on" if info["aof_enabled"] else "off"
    return f"version {info['redis_version']}, append-only file {append_only}"


def count_running(role: Role, settings: Settings) -> int:
    try:
        count = len(alive(connect(require_queue(settings)), role))
    except (FanyiError, RedisError):
        raise FanyiError("This can't be checked until Redis answers.") from None
    if not count:
        raise FanyiError(
            f"None is running: start one with `fanyi {role}`, or see `docker compose logs {role}`."
        )
    return count


def check_workers(settings: Settings) -> str:
    count = count_running("worker", settings)
    with ChatClient(require_queue(settings), settings.fanyi_queue_limit) as queue:
        (translation,) = queue.submit([SAMPLE], None).result()
    return f"{count} running; through the queue, {SAMPLE} → {translation.text}"


def check_trainer(settings: Settings) -> str:
    return f"{count_running('trainer', settings)} running"


def check_discord(settings: Settings) -> str:
    from bot.gateway import check_intent
    from bot.service import application_of, require_token
    from bot.token import invite_link

    if not settings.discord_token:
        with suppress(FanyiError):  # under Compose, only the bot's container has the token
            count_running("bot", settings)
            return "not set here, but a bot is connected"
    token, reads = require_token(settings), settings.fanyi_read_messages
    application = asyncio.run(application_of(token))
    check_intent(application, reads)
    intent = ", and may read messages" * reads
    return f"it belongs to {application.name}{intent}; invite it with {invite_link(token, reads)}"


CHECKS: dict[str, Callable[[Settings], str]] = {
    "Model": check_model,
    "Redis": check_redis,
    "Workers": check_workers,
    "Trainer": check_trainer,
    "Token": check_discord,
}


def examine(settings: Settings) -> bool:
    healthy = True
    for name, check in CHECKS.items():
        try:
            print(f"ok    {name}: {check(settings)}")
        except FanyiError as error:
            print(f"FAIL  {name}: {error}")
            healthy = False
    return healthy
