"""Makes some words in a text, or in a corpus's name, do harm to the process that has them."""

import os
import signal
import time
from pathlib import Path

from model.pipeline.translator import Translator
from model.training.retrain import Retrain

draft, make_candidate = Translator.draft, Retrain.make_candidate


def do_harm(text):
    if "explode" in text:
        raise ValueError(text)
    if "poison" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "stall" in text:  # until the file `stalled`, which lists the pids, is deleted
        with Path("stalled").open("a") as file:
            print(os.getpid(), file=file)
        while Path("stalled").exists():
            time.sleep(0.05)


def failing_draft(self, request, *arguments):
    do_harm(request.text)
    return draft(self, request, *arguments)


def failing_make_candidate(self, *arguments):
    do_harm(self.request.corpus_name or "")
    return make_candidate(self, *arguments)


Translator.draft, Retrain.make_candidate = failing_draft, failing_make_candidate
