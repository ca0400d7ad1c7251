"""How text handling grows with hostile input and with the glossary, as ratios within one run.

python -m benchmarks.text PAIRS.tsv
"""

import itertools
import string
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from model.networks.checkpoint import BUNDLED
from model.pipeline.draft import Draft
from model.pipeline.translator import Translator
from model.store.loading import load_sentence_translator
from model.text.glossary import Glossary, Term
from model.training.corpus import read_corpus
from model.translation import Request

HOSTILE = [
    *"* [ < ` _ | ~ ( { % \\ / : @ . - a A 1 好 ， 😀".split(),
    *["*a ", "**a*", "[a ", "](", "[a](", "<a ", "<a b=", "`` a`", "||a ", "a. ", "a.", "a/", "a_"],
    *["a@", "a-", "1,", "1.", "> ", " ", "\n", "https://a(", "C:\\a ", "<b>a ", '"a ', "a <@1>"],
    *[
        "&a",
        "&ax&r",
        "$(",
        "\\C[",
        "a[",
        "a(",
        "a, ",
        "A > ",
        "A ",
        "A a 好",
        "《",
        "5 kg ",
        "一",
        "%a",
    ],
    *["#好", "a´", "a\xad", "{%", "<%", "a*", "Lv. 1 ", "(^", "a:", "1-", "A<A", "я a ", "'", "a)"],
]


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def parse(text: str) -> None:
    Draft(text, None, Glossary()).assemble()


def report_parsing() -> None:
    print("unit          ms at 6,000   time at 24,000 / time at 6,000 (linear: 4)")
    for unit in HOSTILE:
        short, long = (f"go {unit * (size // len(unit))} on" for size in (6000, 24_000))
        first, second = cpu_seconds(partial(parse, short)), cpu_seconds(partial(parse, long))
        print(f"{unit!r:14}{first * 1000:8.1f}{second / first:10.1f}")


def report_glossary(path: Path) -> None:
    translator = Translator.using(load_sentence_translator(BUNDLED, 1))
    words = itertools.product(string.ascii_lowercase, repeat=3)
    terms = tuple(
        Term("".join(letters) + "qx" * (1 + n % 8), f"术语{n}")
        for n, letters in zip(range(5000), words, strict=False)
    )
    texts = [pair.english for pair in read_corpus(path).pairs[:100]]

    def one_by_one(glossary: tuple[Term, ...]) -> None:
        for text in texts:
            translator.translate([Request(text, None, glossary)])

    without, with_terms = (cpu_seconds(partial(one_by_one, g)) for g in ((), terms))
    print(f"Time for a message with 5,000 terms / with none: {with_terms / without:.2f}")
    print(f"Compiling them, once: {cpu_seconds(partial(Glossary, terms)) * 1000:.0f} ms")


if __name__ == "__main__":
    report_parsing()
    report_glossary(Path(sys.argv[1]))
