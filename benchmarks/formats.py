"""How reading and rewriting a file grows with awkward input, as ratios within one run.

python -m benchmarks.formats
"""

from contextlib import suppress
from functools import partial

from benchmarks.text import cpu_seconds
from model.errors import FanyiError
from model.language import Target
from worker.formats.document import Document
from worker.queues.bulk.options import Options

SIZES = (10_000, 40_000)
CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
FRAMES = {
    "txt": "@",
    "md": "[r]: /u\n\n@",
    "srt": f"{CUE}@",
    "csv": "id,text\n1,@",
    "json": '["@"]',
    "po": 'msgid "@"\nmsgstr ""\n',
}
UNITS = [
    *'a [ ] < ` $ { \\ " , # - | : @ [a] [a][r] ]( <a> </a> <!-- <pre> {a,plural, {\\ $t('.split(),
    *["a ", " ", "\n", "a\n", "[a\n", "> a\n", "- a\n", "[r]: /u\n", "`a ``", "<code>", "a|\n-|\n"],
    *["a wrapped line that is more than forty columns wide\n", '"\n"', '","', f"\n\n{CUE}a"],
]


def rewrite(kind: str, unit: str, size: int) -> None:
    content = FRAMES[kind].replace("@", f"go {unit * (size // len(unit))} on").encode()
    with suppress(FanyiError):
        document = Document(f"file.{kind}", content, Options())
        document.survey(size)
        document.rewrite(Target.SIMPLIFIED, lambda passage: passage.text.swapcase())


def main() -> None:
    print(f"The slowest inputs: ms at {SIZES[1]:,} characters, and its ratio to {SIZES[0]:,}")
    for kind in FRAMES:
        times = {
            unit: [cpu_seconds(partial(rewrite, kind, unit, size), 1) for size in SIZES]
            for unit in UNITS
        }
        for unit in sorted(UNITS, key=lambda unit: -times[unit][1])[:4]:
            short, long = times[unit]
            print(f"{kind:5}{unit[:16]!r:24}{long * 1000:8.0f}{long / short:6.1f} (linear: 4)")


if __name__ == "__main__":
    main()
