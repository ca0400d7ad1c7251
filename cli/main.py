"""The commands and their options. Each imports its own parts, so that `--help` is quick."""

import dataclasses
import io
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast

import typer

from cli.job_commands import bulk, jobs_app
from cli.options import GlossaryOption, JsonOption, ModelOption, TargetOption
from model.corpus import Split
from model.errors import FanyiError
from model.language import Language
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
    from model.glossary_file import read_glossary
    from model.translation import Request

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


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help="English, a tab and Chinese on each line.")],
    split: Annotated[Split | None, typer.Option(help="Score only this share of the file.")] = None,
    to: Annotated[Language, typer.Option(case_sensitive=False)] = Language.CHINESE,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score the model on sentence pairs: BLEU and chrF, by sacreBLEU."""
    from model import evaluation
    from model.corpus import read_corpus, split_of
    from model.loading import load_decoder
    from model.translator import Translator

    corpus = read_corpus(file)
    if bad := corpus.bad_lines:
        numbers = ", ".join(map(str, bad[:10])) + (", …" if len(bad) > 10 else "")
        print(f"Lines skipped for lack of two columns: {len(bad)} ({numbers}).", file=sys.stderr)
    pairs = [pair for pair in corpus.pairs if split is None or split_of(pair.english) is split]
    if not pairs:
        raise FanyiError(f"{file} has no line in the {split} share.")
    settings = load_settings()
    translator = Translator(load_decoder(model or settings.fanyi_model, settings.fanyi_threads))
    scores = evaluation.evaluate(translator, pairs, to)
    if as_json:
        print(json.dumps({"to": to.value, **dataclasses.asdict(scores)}))
    else:
        print(f"BLEU {scores.bleu:.1f}, chrF {scores.chrf:.1f} on {scores.lines:,} lines into {to}")


@app.command()
def up() -> None:
    """Run and supervise the queue, a worker and the bot."""
    from cli.up import run_everything

    start_logging("up")
    run_everything(load_settings())


@app.command()
def worker() -> None:
    """Run one translation worker."""
    from cli.local_queue import require_queue
    from worker.service import run_worker

    start_logging("worker")
    settings = load_settings()
    raise typer.Exit(run_worker(settings, require_queue(settings)))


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
    from worker.connection import connect
    from worker.presence import alive_on_this_host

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
