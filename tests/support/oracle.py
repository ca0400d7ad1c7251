"""Greedy decoding by transformers, the reference for our own network. Needs the `oracle` extra.

python tests/support/oracle.py MODEL_FOLDER < cases.json > cases-with-outputs.json
"""

import json
import sys

import torch
from sentencepiece import SentencePieceProcessor
from transformers import MarianMTModel

folder = sys.argv[1]
network = MarianMTModel.from_pretrained(folder, dtype=torch.float32).eval()
pieces = SentencePieceProcessor(model_file=f"{folder}/source.spm")
with open(f"{folder}/vocab.json") as file:  # noqa: PTH123
    ids = json.load(file)

cases = json.load(sys.stdin)
for case in cases:
    target = {"zh": ">>cmn_Hans<<", "en": ">>eng<<"}[case["to"]]
    source = [ids[piece] for piece in [target, *pieces.encode(case["text"], out_type=str), "</s>"]]
    output = network.generate(
        torch.tensor([source]),
        num_beams=1,
        do_sample=False,
        max_new_tokens=2 * len(source) + 8,
        forced_eos_token_id=None,
    )
    case["ids"] = [token for token in output[0, 1:].tolist() if token != ids["</s>"]]
print("[\n" + ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases) + "\n]")
