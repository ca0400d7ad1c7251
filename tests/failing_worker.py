"""`fanyi worker`, except that a text with "explode" in it raises an error that quotes the text."""

import sys

from cli.main import main
from model.translator import Translator

draft = Translator.draft


def failing_draft(self, request, glossary):
    if "explode" in request.text:
        raise ValueError(request.text)
    return draft(self, request, glossary)


Translator.draft = failing_draft
sys.argv[1:] = ["worker"]
main()
