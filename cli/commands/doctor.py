"""`fanyi doctor`: checks each part, and says what to do about one that fails."""

import asyncio
from collections.abc import Callable

import typer
from redis import RedisError
from redis.exceptions import AuthenticationError

from cli.local_queue import require_queue
from model.errors import FanyiError
from model.store.loading import load_translator
from model.translation import Request
from worker.queues.chat.client import ChatClient
from worker.queues.connection import connect
from worker.queues.heartbeats import alive
from worker.settings import Settings, load_settings

SAMPLE = "Thank you."


def doctor() -> None:
    """Check the model, Redis, the workers and the token."""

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


def check_workers(settings: Settings) -> str:
    try:
        url = require_queue(settings)
        workers = alive(connect(url), "worker")
    except (FanyiError, RedisError):
        raise FanyiError("They can't be checked until Redis answers.") from None
    if not workers:
        raise FanyiError("None is running: start one with `fanyi worker`.")
    with ChatClient(url, settings.fanyi_queue_limit) as queue:
        (translation,) = queue.submit([SAMPLE], None).result()
    return f"{len(workers)} running; through the queue, {SAMPLE} → {translation.text}"


def check_discord(settings: Settings) -> str:
    from bot.service import check_token, require_token
    from bot.token import invite_link

    token = require_token(settings)
    link = invite_link(token, settings.fanyi_read_messages)
    return f"it belongs to {asyncio.run(check_token(token))}; invite it with {link}"


CHECKS: dict[str, Callable[[Settings], str]] = {
    "Model": check_model,
    "Redis": check_redis,
    "Workers": check_workers,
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
