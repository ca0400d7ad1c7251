"""One engine in a process of its own, which `benchmarks.speed` asks in JSON lines.

Each runs on one thread, from text to text, and remembers nothing. All but the first only decode
greedily.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor

Engine = Callable[[list[str], int], list[str]]  # takes the batch size
Pieces = list[list[str]]


def whole_path(folder: Path, precision: str) -> Engine:
    """As users get it: with markup, sentence splitting, checks, retries and typography."""
    from model.language import Target
    from model.store.loading import load_translator
    from model.translation import Request

    translate = load_translator(folder, threads=1).translate
    return lambda texts, _: [
        found.text for found in translate([Request(text, Target.SIMPLIFIED) for text in texts])
    ]


def network_alone(folder: Path, precision: str) -> Engine:
    from model.language import Language
    from model.store.loading import load_sentence_translator

    decoder = load_sentence_translator(folder, threads=1, exact=precision == "float32")
    return lambda texts, _: [
        found[0].text for found in decoder.decode([(text, Language.CHINESE) for text in texts])
    ]


def in_batches(folder: Path, run: Callable[[Pieces, int], Pieces]) -> Engine:
    """Gives a peer what ours does for itself: batches of like length, and the same length limit."""
    pieces = SentencePieceProcessor(model_file=str(folder / "source.spm"))

    def translate(texts: list[str], size: int) -> list[str]:
        sources = [[">>cmn_Hans<<", *p, "</s>"] for p in pieces.encode(texts, out_type=str)]
        order, outputs = sorted(range(len(texts)), key=lambda i: len(sources[i])), {}
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            results = run([sources[row] for row in rows], 2 * len(sources[rows[-1]]) + 8)
            for row, result in zip(rows, results, strict=True):
                outputs[row] = pieces.decode_pieces(result[: 2 * len(sources[row]) + 8])
        return [outputs[row] for row in range(len(texts))]

    return translate


def ctranslate2(folder: Path, precision: str) -> Engine:
    # Its converters would import these, which its users need not have.
    unavailable: dict[str, Any] = {"torch": None, "transformers": None}
    sys.modules.update(unavailable)
    from ctranslate2 import Translator

    translator = Translator(str(folder), compute_type=precision, intra_threads=1)

    def run(sources: Pieces, limit: int) -> Pieces:
        results = translator.translate_batch(sources, beam_size=1, max_decoding_length=limit)
        return [result.hypotheses[0] for result in results]

    return in_batches(folder, run)


def transformers(folder: Path, precision: str) -> Engine:
    import torch
    from transformers import MarianMTModel

    torch.set_num_threads(1)
    network: Any = MarianMTModel.from_pretrained(folder, dtype=precision)
    ids = json.loads((folder / "vocab.json").read_bytes())
    names, pad = {number: piece for piece, number in ids.items()}, ids["<pad>"]

    def run(sources: Pieces, limit: int) -> Pieces:
        rows = [torch.tensor([ids[piece] for piece in source]) for source in sources]
        batch = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad)
        written = network.generate(batch, attention_mask=batch != pad, max_new_tokens=limit)
        return [[names[n] for n in row if n not in (pad, ids["</s>"])] for row in written.tolist()]

    return in_batches(folder, run)


def main(name: str, precision: str, folder: str) -> None:
    build = {
        "Fanyi": whole_path,
        "Fanyi network": network_alone,
        "CTranslate2": ctranslate2,
        "transformers": transformers,
    }[name]
    engine = build(Path(folder), precision)
    for line in sys.stdin:
        texts, size = json.loads(line)
        start = time.perf_counter()
        outputs = engine(texts, size)
        seconds = time.perf_counter() - start
        peak = int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
        print(json.dumps([outputs, seconds, peak]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
