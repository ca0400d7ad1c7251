"""`fanyi models`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import CancelOption, DetachOption, JsonOption, LanguageOption, StatusOption
from cli.training import show_or_cancel, start
from model.language import Language
from model.networks.checkpoint import BUNDLED, CheckpointError
from model.store.manifest import Manifest, verify
from model.store.store import ModelStore
from model.training.request import upgrade_request
from worker.settings import load_settings

models_app = typer.Typer(help="List, choose, upgrade, import and delete models.")

Name = Annotated[str, typer.Argument(help="As `fanyi models list` shows it.")]


def summary(manifest: Manifest) -> str:
    scores = []
    for part, sheet in manifest.scores.items():
        for into in (into for into in sheet if into in manifest.languages):
            score = f"{part} → {into} chrF {sheet[into].chrf:.1f}"
            if rival := manifest.compared_scores.get(part, {}).get(into):
                score += f" ({manifest.compared_with[into]}: {rival.chrf:.1f})"
            scores.append(score)
    parts = [manifest.architecture, f"from {manifest.origin}", ", ".join(scores), manifest.verdict]
    return "; ".join(filter(None, parts))


def show_serving(store: ModelStore) -> None:
    names = {into: folder.name for into, folder in store.locate(None).items()}
    chinese, english = names[Language.CHINESE], names[Language.ENGLISH]
    if chinese == english:
        print(f"{chinese} serves now.")
    else:
        print(f"{chinese} serves now into zh, and {english} into en.")


@models_app.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, as_json: JsonOption = False) -> None:
    if not context.invoked_subcommand:
        list_models(as_json)


@models_app.command("list")
def list_models(as_json: JsonOption = False) -> None:
    """One line for each model. A star marks those that serve."""
    store = load_settings().store
    serving = store.locate(None)
    for name in store.names():
        folder, manifest, problem = store.folder(name), None, None
        serves = [into for into, chosen in serving.items() if chosen == folder]
        try:
            manifest = None if folder == BUNDLED else verify(folder)
        except CheckpointError as error:
            problem = error.reason
        if as_json:
            facts = manifest.model_dump(mode="json", exclude={"files"}) if manifest else {}
            print(
                json.dumps(
                    {
                        "name": name,
                        "chosen": bool(serves),
                        "serves": serves,
                        "damage": problem,
                        **facts,
                    }
                )
            )
        else:
            about = summary(manifest) if manifest else f"unusable: {problem}" if problem else ""
            if len(serves) == 1:
                about = f"serves into {serves[0]}; {about}".removesuffix("; ")
            print(f"{'*' if serves else ' '} {name}  {about}".rstrip())


@models_app.command()
def use(name: Name, to: LanguageOption = None) -> None:
    """Make this model serve the languages that it writes. Workers change over by themselves."""
    store = load_settings().store
    store.use(name, [to] if to else [])
    show_serving(store)


@models_app.command()
def rollback(to: LanguageOption = None) -> None:
    """Go back to the model that served before."""
    store = load_settings().store
    store.rollback(to)
    show_serving(store)


@models_app.command()
def upgrade(
    detach: DetachOption = False, status: StatusOption = False, cancel: CancelOption = False
) -> None:
    """Download and adapt Mozilla's models, and use them if they score better."""
    settings = load_settings()
    if status or cancel:
        show_or_cancel(cancel, settings)
    else:
        start(upgrade_request(), None, detach, settings)


@models_app.command()
def delete(name: Name) -> None:
    """Delete a model that does not serve."""
    load_settings().store.delete(name)


@models_app.command("import")
def import_(
    source: Annotated[
        str, typer.Argument(help="A folder of Marian's or Mozilla's files, or a Hugging Face name.")
    ],
    name: Annotated[str | None, typer.Option(help="By default, the source's last part.")] = None,
    to: Annotated[
        Language | None, typer.Option(case_sensitive=False, help="The one language it writes.")
    ] = None,
) -> None:
    """Copy a model into the store, and score it. It serves only after `use`."""
    from model.store.importing import import_model

    settings, name = load_settings(), name or Path(source).resolve().name
    manifest = import_model(source, name, to, settings.store, settings.fanyi_threads)
    print(f"{name}  {summary(manifest)}")
    print(f"To serve it: fanyi models use {name}", file=sys.stderr)
