"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from model.language import Language, Target

TargetOption = Annotated[
    Target | None, typer.Option(case_sensitive=False, help="By default, the other language.")
]
GlossaryOption = Annotated[Path | None, typer.Option(help="A CSV of terms: source,target.")]
MemoryOption = Annotated[Path | None, typer.Option(help="Sentences to reuse: a CSV or a TMX.")]
ServerOption = Annotated[
    int | None, typer.Option(metavar="ID", min=1, help="Use that server's glossary and memory.")
]
ReviewOption = Annotated[
    str | None, typer.Option(metavar="OUT.csv", help="List the doubtful segments, to correct.")
]
ModelOption = Annotated[
    Path | None, typer.Option(help="A stored model or a Marian folder, run in this process.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
OutputOption = Annotated[
    str | None,  # a Path would lose the slash of "newdir/"
    typer.Option("--output", "-o", help="A file, a folder, or - for stdout. Default: NAME.zh.EXT"),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite the output file.")]
LanguageOption = Annotated[
    Language | None, typer.Option("--to", case_sensitive=False, help="Only into this language.")
]
DetachOption = Annotated[bool, typer.Option("--detach", help="Queue it, and return.")]
StatusOption = Annotated[bool, typer.Option("--status", help="Show the latest retrain or upgrade.")]
CancelOption = Annotated[bool, typer.Option("--cancel", help="Stop the running one.")]
