"""A long message gives way to others between any two of its sentences."""

from collections import Counter

import pytest

from model.pipeline import attempts
from model.pipeline.checks import Fault
from model.pipeline.draft import Draft
from model.pipeline.translator import Translator
from model.translation import Request

STEPS = [
    (Draft, "mask_literals"),
    (Draft, "written"),
    (attempts, "open_terms"),
    (attempts, "find_faults"),
]


@pytest.mark.parametrize(("owner", "name"), STEPS)
def test_no_step_runs_over_all_the_sentences_without_a_pause(decoder, monkeypatch, owner, name):
    # Every sentence fails a check, so it takes every step however good the model is.
    monkeypatch.setattr(attempts, "find_faults", lambda *_: {Fault.UNTRANSLATED})
    step, pauses, calls_by_turn = getattr(owner, name), [], Counter()

    def counted(*arguments):
        calls_by_turn[len(pauses)] += 1
        return step(*arguments)

    monkeypatch.setattr(owner, name, counted)
    message = "Bring 5 kg 71 kg 9 kg 13 kg 5 kg 28 kg 5 kg 64 kg 5 kg 33 kg of it.\n" * 12
    Translator.using(decoder).translate([Request(message)], lambda: pauses.append(None))
    assert calls_by_turn.total() >= 12
    assert max(calls_by_turn.values()) <= attempts.BEAM_WIDTH
