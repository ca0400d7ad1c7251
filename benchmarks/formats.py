"""How the time and memory of reading and rewriting a file grow with it, as ratios within one run.

python -m benchmarks.formats
"""

import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from benchmarks.text import cpu_seconds
from model.archives import write_zip
from model.errors import FanyiError
from model.language import Target
from worker.queues.bulk.job import TERMINAL, Inputs, JobRecord
from worker.queues.bulk.options import Options
from worker.tasks.bulk.plan import open_input

USUAL_ENTRIES = 1000
AWKWARD_CHARACTERS = 2000
CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
# What stands before the entries, one entry with ¶ for its text and № for its number, and the end.
FRAMES = {
    "txt": ("", "¶\n", ""),
    "md": ("[r]: /u\n\n", "¶\n\n", ""),
    "html": ("<body>", "<p>¶</p>\n", ""),
    "srt": ("", f"{CUE}¶\n\n", ""),
    "ass": ("[Events]\n", "Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,¶\n", ""),
    "csv": ("id,text\n", "№,¶\n", ""),
    "json": ("{", '"k№": "¶",\n', "}"),
    "yml": ("", "k№: '¶'\n", ""),
    "properties": ("", "k№=¶\n", ""),
    "lang": ("", "k№=¶\n", ""),
    "po": ("", 'msgid "¶"\nmsgstr ""\n\n', ""),
    "xml": ("<resources>", '<string name="k№">¶</string>\n', "</resources>"),
    "resx": ("<root>", '<data name="k№"><value>¶</value></data>\n', "</root>"),
    "xlf": (
        "<xliff><file>",
        '<trans-unit id="№"><source>¶</source></trans-unit>',
        "</file></xliff>",
    ),
    "docx": ("<document>", "<p><r><t>¶</t></r></p>", "</document>"),
    "xlsx": ("<sheet>", '<row><c t="inlineStr"><is><t>¶</t></is></c></row>', "</sheet>"),
    "zip": ("", "¶\n", ""),
}
WORKBOOK = {
    "xl/workbook.xml": b'<workbook xmlns:r="r"><sheet name="a" r:id="1"/></workbook>',
    "xl/_rels/workbook.xml.rels": b'<all><Relationship Id="1" Target="a.xml"/></all>',
}
UNITS = [
    *'a [ ] < ` $ { \\ " , # - | : @ [a] [a][r] ]( <a> </a> <!-- <pre> {a,plural, {\\ $t('.split(),
    *["a ", " ", "\n", "a\n", "[a\n", "> a\n", "- a\n", "[r]: /u\n", "`a ``", "<code>", "a|\n-|\n"],
    *["a wrapped line that is more than forty columns wide\n", '"\n"', '","', f"\n\n{CUE}a"],
    *["*a ", "!!! a\n", "<a b=", "<b>a</b>", "a\\N", "&amp;", "''", "+a", "{%", "<%", "<?", "\\("],
]


def file_of(kind: str, texts: list[str]) -> bytes:
    head, entry, tail = FRAMES[kind]
    entries = [entry.replace("№", str(n)).replace("¶", text) for n, text in enumerate(texts)]
    content = "".join([head, *entries, tail]).encode()
    if kind == "zip":
        return write_zip((f"{n}.txt", own.encode()) for n, own in enumerate(entries))
    parts = {"docx": {"word/document.xml": content}, "xlsx": WORKBOOK | {"xl/a.xml": content}}
    return write_zip(parts[kind].items()) if kind in parts else content


def rewrite(kind: str, content: bytes) -> None:
    record = JobRecord(id="", owner=TERMINAL, name=f"file.{kind}", options=Options())
    document = open_input(record, Inputs(content))
    document.survey()
    document.rewrite(Target.SIMPLIFIED, lambda passage: passage.text.swapcase())


def rewrite_or_refuse(kind: str, content: bytes) -> None:
    with suppress(FanyiError):
        rewrite(kind, content)


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def report_usual(kind: str) -> None:
    texts = [
        f"The guild has {n} members and they all want to play." for n in range(10 * USUAL_ENTRIES)
    ]
    small, large = (
        partial(rewrite, kind, file_of(kind, own)) for own in (texts[:USUAL_ENTRIES], texts)
    )
    seconds, memory = cpu_seconds(large, 1), peak_bytes(large)
    print(
        f"{kind:11}{seconds:5.1f} s{seconds / cpu_seconds(small, 2):6.1f}x"
        f"{memory / 2**20:6.0f} MiB{memory / peak_bytes(small):6.1f}x"
    )


def report_awkward(kind: str) -> None:
    def seconds(unit: str, size: int) -> float:
        content = file_of(kind, [f"go {unit * (size // len(unit))} on"])
        return cpu_seconds(partial(rewrite_or_refuse, kind, content), 1)

    long, unit = max((seconds(unit, 10 * AWKWARD_CHARACTERS), unit) for unit in UNITS)
    print(f"{kind:11}{long:5.2f} s{long / seconds(unit, AWKWARD_CHARACTERS):6.1f}x  {unit[:16]!r}")


if __name__ == "__main__":
    print(f"{10 * USUAL_ENTRIES:,} entries, and their ratios to a tenth as many (linear: 10)")
    for name in FRAMES:
        report_usual(name)
    print(
        f"The slowest of {len(UNITS)} patterns at {10 * AWKWARD_CHARACTERS:,} characters, likewise"
    )
    for name in FRAMES:
        report_awkward(name)
