"""The commands. Paddle and discord.py are imported only by those that need them."""

from importlib.metadata import version
from typing import Annotated

import typer

from cli.commands import (
    backup,
    bot,
    bulk,
    doctor,
    evaluate,
    health,
    jobs,
    models,
    status,
    train,
    trainer,
    translate,
    up,
    worker,
)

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
app.command()(status.status)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(health.health)
app.add_typer(jobs.jobs_app, name="jobs")
app.add_typer(models.models_app, name="models")


def show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"Fanyi {version('fanyi')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass
