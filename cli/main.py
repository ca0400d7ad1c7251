"""The commands and their options. Each imports its own parts, so that `--help` is quick."""

import io
import sys
from enum import StrEnum
from typing import Annotated, cast

import typer

from cli.job_commands import bulk, jobs_app
from cli.model_commands import evaluate, models_app, train
from cli.options import GlossaryOption, JsonOption, ModelOption, TargetOption
from model.errors import FanyiError
from worker.logs import start_logging
from worker.settings import load_settings

app = typer.Typer(
    help="A self-hosted English and Chinese translator for Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class Service(StrEnum):
    WORKER = "worker"
    TRAINER = "trainer"
    BOT = "bot"


@app.command()
def translate(
    text: Annotated[str | None, typer.Argument(help="Without it, each line of stdin.")] = None,
    to: TargetOption = None,
    glossary: GlossaryOption = None,
    model: ModelOption = None,
    pinyin: Annotated[bool, typer.Option("--pinyin", help="Add the Chinese in pinyin.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Translate one message, or each line of stdin."""
    from cli.translate import checked_argument, open_translator, show, stdin_lines
    from model.translation import Request
    from worker.formats.glossary_file import read_glossary

    terms = read_glossary(glossary) if glossary else ()
    only = None if text is None else Request(checked_argument(text), to, terms)
    with open_translator(load_settings(), model) as translate_all:
        if only:
            show(only.text, translate_all([only])[0], as_json, pinyin, None)
            return
        number = 0
        for lines in stdin_lines():
            results = translate_all([Request(line, to, terms) for line in lines])
            for line, result in zip(lines, results, strict=True):
                number += 1
                show(line, result, as_json, pinyin, number)


app.command()(bulk)
app.add_typer(jobs_app, name="jobs")
app.command()(train)
app.command()(evaluate)
app.add_typer(models_app, name="models")


@app.command()
def up() -> None:
    """Run and supervise the queue, a worker, the trainer and the bot."""
    from cli.up import run_everything

    start_logging("up")
    run_everything(load_settings())


@app.command()
def worker() -> None:
    """Run one translation worker."""
    from cli.local_queue import require_queue
    from worker.tasks.chat.service import run_worker

    start_logging("worker")
    settings = load_settings()
    raise typer.Exit(run_worker(settings, require_queue(settings)))


@app.command()
def trainer() -> None:
    """Run the service that carries out retrains."""
    from cli.local_queue import require_queue
    from worker.tasks.retrain.service import run_trainer

    start_logging("trainer")
    settings = load_settings()
    run_trainer(settings, require_queue(settings))


@app.command()
def bot() -> None:
    """Run the Discord bot."""
    from bot.service import run_bot
    from cli.local_queue import require_queue

    start_logging("bot")
    settings = load_settings()
    run_bot(settings, require_queue(settings))


@app.command()
def doctor() -> None:
    """Check the model, Redis, the workers and the token."""
    from cli.doctor import examine

    raise typer.Exit(0 if examine(load_settings()) else 1)


@app.command()
def health(service: Service) -> None:
    """Succeed only if that service is alive on this host. For health checks."""
    from redis import RedisError

    from cli.local_queue import require_queue
    from worker.queues.connection import connect
    from worker.queues.heartbeats import alive_on_this_host

    try:
        if not alive_on_this_host(connect(require_queue(load_settings())), service.value):
            raise FanyiError(f"No {service} is alive on this host.")
    except RedisError:
        raise FanyiError("Redis doesn't answer.") from None


def main() -> None:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app(prog_name="fanyi")
    except FanyiError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
