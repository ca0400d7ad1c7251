"""`fanyi worker`, but "explode" raises an error that quotes the text, and "poison" kills it."""

import os
import signal
import sys

from cli.main import main
from model.pipeline.translator import Translator

draft = Translator.draft


def failing_draft(self, request, glossary):
    if "explode" in request.text:
        raise ValueError(request.text)
    if "poison" in request.text:
        os.kill(os.getpid(), signal.SIGKILL)
    return draft(self, request, glossary)


Translator.draft = failing_draft
sys.argv[1:] = ["worker"]
main()
