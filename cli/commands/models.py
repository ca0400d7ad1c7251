"""`fanyi models`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import JsonOption
from model.language import Language
from model.networks.checkpoint import BUNDLED, CheckpointError
from model.store.manifest import Manifest, verify
from worker.settings import load_settings

models_app = typer.Typer(help="List, choose, import and delete models.")

Name = Annotated[str, typer.Argument(help="As `fanyi models list` shows it.")]


def summary(manifest: Manifest) -> str:
    scores = [
        f"{part} → {into} chrF {found.chrf:.1f}"
        for part, sheet in manifest.scores.items()
        for into, found in sheet.items()
        if into in manifest.languages
    ]
    parts = [manifest.architecture, f"from {manifest.origin}", ", ".join(scores), manifest.verdict]
    return "; ".join(filter(None, parts))


@models_app.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, as_json: JsonOption = False) -> None:
    if not context.invoked_subcommand:
        list_models(as_json)


@models_app.command("list")
def list_models(as_json: JsonOption = False) -> None:
    """One line for each model. A star marks the chosen one."""
    store = load_settings().store
    chosen = store.lineage()[0]
    for name in store.names():
        folder, manifest, problem = store.folder(name), None, None
        try:
            manifest = None if folder == BUNDLED else verify(folder)
        except CheckpointError as error:
            problem = error.reason
        if as_json:
            facts = manifest.model_dump(mode="json", exclude={"files"}) if manifest else {}
            print(
                json.dumps({"name": name, "chosen": folder == chosen, "damage": problem, **facts})
            )
        else:
            about = summary(manifest) if manifest else f"unusable: {problem}" if problem else ""
            print(f"{'*' if folder == chosen else ' '} {name}  {about}".rstrip())


@models_app.command()
def use(name: Name) -> None:
    """Make this model the one that serves. Workers change over by themselves."""
    load_settings().store.use(name)
    print(f"{name} serves now.")


@models_app.command()
def rollback() -> None:
    """Go back to the model that served before."""
    print(f"{load_settings().store.rollback().name} serves now.")


@models_app.command()
def delete(name: Name) -> None:
    """Delete a model that does not serve."""
    load_settings().store.delete(name)


@models_app.command("import")
def import_marian(
    source: Annotated[str, typer.Argument(help="A Marian folder, or a Hugging Face name.")],
    name: Annotated[str | None, typer.Option(help="By default, the source's last part.")] = None,
    to: Annotated[
        Language | None, typer.Option(case_sensitive=False, help="The one language it writes.")
    ] = None,
) -> None:
    """Copy a Marian model into the store, and score it. It serves only after `use`."""
    from model.store.importing import import_model

    settings, name = load_settings(), name or Path(source).resolve().name
    manifest = import_model(source, name, to, settings.store, settings.fanyi_threads)
    print(f"{name}  {summary(manifest)}")
    print(f"To serve it: fanyi models use {name}", file=sys.stderr)
