"""What a finished run leaves for people: a text and a loss curve."""

from pathlib import Path

from matplotlib.figure import Figure

from model.store.manifest import CURVE, REPORT
from model.training.promotion import Comparison
from model.training.resume import Progress
from model.wording import Phrase, joined, phrase


def write_report(
    folder: Path, name: str, notes: list[Phrase], progress: Progress, comparison: Comparison
) -> Phrase:
    """Returns the report, which the file has in English."""
    minutes = progress.seconds / 60
    lines: list[Phrase | str] = [phrase("Model {name}", name=name), comparison.verdict, *notes]
    lines.append(
        phrase("Epochs: {epoch}, in {minutes:.1f} min.", epoch=progress.epoch, minutes=minutes)
    )
    for part, sheet in comparison.after.items():
        for into, after in sheet.items():
            before = comparison.before[part][into]
            lines.append(
                f"{part} → {into} ({after.lines}): BLEU {before.bleu:.1f} → {after.bleu:.1f}, "
                f"chrF {before.chrf:.1f} → {after.chrf:.1f}"
            )
    for source, reference, output in comparison.examples:
        lines += ["", f"Source:    {source}", f"Reference: {reference}", f"Output:    {output}"]
    report = joined([*lines, ""])
    (folder / REPORT).write_text(str(report), "utf-8")

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*progress.train_loss, strict=True), label="training")
    if progress.dev_loss:
        axes.plot(*zip(*progress.dev_loss, strict=True), "o-", label="dev share")
    axes.set(title=name, xlabel="epoch", ylabel="loss for each token")
    axes.legend()
    figure.savefig(folder / CURVE)
    return report
