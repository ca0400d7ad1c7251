"""How many of a Markdown specification's examples keep their structure when they are translated.

python -m benchmarks.markdown_spec SPEC.txt

SPEC.txt is the GitHub Flavored Markdown spec's source. GitHub's own cmark-gfm renders each example.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from cmarkgfm import Options as Rendering
from cmarkgfm import github_flavored_markdown_to_html

from model.language import Target
from model.networks.checkpoint import BUNDLED
from model.store.loading import load_translator
from model.translation import Request
from worker.formats.document import Document, Passage
from worker.queues.bulk.options import Options

EXAMPLE = re.compile(r"(?ms)^`{32} example[^\n]*\n(.*?)^\.\n")


def structure(markdown: str) -> Counter[str]:
    """Its tags with their addresses, and its code, in any order: words change theirs."""
    html = github_flavored_markdown_to_html(markdown, Rendering.CMARK_OPT_UNSAFE)
    return Counter(re.findall(r"(?s)<code.*?</code>|<[^<>]*>", re.sub(' alt="[^"]*"', "", html)))


def main(path: Path) -> None:
    translator = load_translator(BUNDLED, 1)

    def translate(passage: Passage) -> str:
        return translator.translate([Request(passage.text, Target.SIMPLIFIED)])[0].text

    examples, kept = [text.replace("→", "\t") for text in EXAMPLE.findall(path.read_text())], 0
    for number, example in enumerate(examples, 1):
        document = Document("example.md", example.encode(), Options())
        output = document.rewrite(Target.SIMPLIFIED, translate).decode()
        if structure(output) == structure(example):
            kept += 1
        else:
            print(f"{number}: {example!r} became {output!r}")
    print(f"{kept} of {len(examples)} keep their structure ({kept / len(examples):.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
