"""The `fanyi` command. Paddle and discord.py are imported only by the commands that need them."""

import io
import sys
from typing import cast

import typer

from cli.commands import (
    bot,
    bulk,
    doctor,
    evaluate,
    health,
    jobs,
    models,
    train,
    trainer,
    translate,
    up,
    worker,
)
from model.errors import FanyiError

app = typer.Typer(
    help="A self-hosted English and Chinese translator for Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(translate.translate)
app.command()(bulk.bulk)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(up.up)
app.command()(worker.worker)
app.command()(trainer.trainer)
app.command()(bot.bot)
app.command()(doctor.doctor)
app.command()(health.health)
app.add_typer(jobs.jobs_app, name="jobs")
app.add_typer(models.models_app, name="models")


def main() -> None:
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app(prog_name="fanyi")
    except FanyiError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
