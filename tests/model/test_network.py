"""The network and search, against transformers and against each other."""

import gc
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from model.decoding.search import beam, greedy, length_limit
from model.decoding.sentence_translator import (
    BATCH_ROWS,
    BATCH_TOKENS,
    SentenceTranslator,
    batches_by_length,
)
from model.language import Language
from model.networks.checkpoint import BUNDLED, CheckpointError
from model.networks.transformer.inference.ranges import read_ranges
from model.pipeline.translator import Translator
from model.store.loading import describe, load_sentence_translator
from model.training.corpus import read_corpus
from model.training.shipped import CHAT_DEV
from model.translation import Request
from tests.support.paths import FIXTURES, SUPPORT

ORACLE = json.loads((FIXTURES / "oracle.json").read_text())


def decoded_ids(decoder, cases):
    results = decoder.decode([(case["text"], Language(case["to"])) for case in cases])
    return [best.hypothesis.ids for (best,) in results]


@pytest.fixture
def sources(decoder):
    return [decoder.vocabulary.encode(case["text"], Language(case["to"])) for case in ORACLE]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


@pytest.fixture(scope="module")
def exact():
    return load_sentence_translator(BUNDLED, 1, exact=True)


def test_a_mixed_batch_gives_what_transformers_gave(exact):
    assert decoded_ids(exact, ORACLE) == [case["ids"] for case in ORACLE]


def test_each_sentence_alone_gives_the_same(decoder):
    cases = [{"to": "zh", "text": pair.english} for pair in read_corpus(CHAT_DEV).pairs[:60]]
    assert [decoded_ids(decoder, [case])[0] for case in cases] == decoded_ids(decoder, cases)


def test_8_bits_stay_close_to_float32(decoder, exact, sources):
    assert read_ranges(BUNDLED)
    tokens = np.full(len(sources), exact.network.start_id)
    networks = decoder.network, exact.network
    first, second = (n.output(n.encode(sources).advance(tokens)) for n in networks)
    assert 0 < np.abs(first - second).sum(axis=1).mean() < 0.15


def test_a_row_keeps_its_own_history_however_the_rows_are_rearranged(exact):
    """There are sources for several runs of the encoder, and steps to outgrow the buffers."""
    network, random = exact.network, np.random.default_rng(0)
    sources = [random.integers(50, 9000, random.integers(9, 17)).tolist() for _ in range(60)]
    state, histories = network.encode(sources), [(source, []) for source in sources]
    for count in [60, 55, 70, 33, 32, 9, 17, 16, 2, 1, *random.integers(1, 6, 25), 4]:
        rows = random.integers(0, len(histories), count)
        tokens = random.integers(50, 9000, count)
        histories = [(histories[r][0], [*histories[r][1], tokens[i]]) for i, r in enumerate(rows)]
        state.keep(rows)
        together = state.advance(tokens).copy()
        if len(histories[0][1]) in (1, 3, 8, 36):
            source, written = histories[-1]
            alone = network.encode([source])
            for token in written:
                expected = alone.advance(np.array([token]))
            np.testing.assert_allclose(together[-1], expected[0], atol=1e-4)


@pytest.mark.parametrize("instructions", ["AVX2", "ALL"])
def test_8_bits_do_not_overflow_with_or_without_vnni(host, exact, instructions):
    """It is held against float32, so it can fail on any processor."""
    texts = [pair.english for pair in read_corpus(CHAT_DEV).pairs[:40]]
    stdin = "\n".join(texts).encode()
    done = host.run("translate", "--json", stdin=stdin, ONEDNN_MAX_CPU_ISA=instructions)
    found = [json.loads(line)["confidence"] for line in done.stdout.splitlines()]
    expected = [t.confidence for t in Translator.using(exact).translate([*map(Request, texts)])]
    assert 0.0005 < np.abs(np.subtract(found, expected)).mean() < 0.02


@pytest.mark.parametrize("in_float32", [False, True])
def test_every_row_gets_probabilities_whatever_size_the_last_batch_had(decoder, exact, in_float32):
    network = (exact if in_float32 else decoder).network
    x = np.random.default_rng(0).normal(size=(128, network.config.d_model)).astype(np.float32)
    expected = np.stack([network.output(row[None])[0].copy() for row in x])
    for rows in (48, 4, 64, 128, 1, 24):
        np.testing.assert_allclose(network.output(x[:rows]), expected[:rows], atol=1e-4)


def test_a_search_that_pauses_for_another_gives_the_same(decoder, sources):
    network, others = decoder.network, []

    def pause():
        others.append(greedy(network, sources[:1]))

    assert greedy(network, sources, pause) == greedy(network, sources)
    assert beam(network, sources[:3], 4, pause) == beam(network, sources[:3], 4)
    assert len(others) > 10
    assert others == [greedy(network, sources[:1])] * len(others)


def test_ranges_measured_on_other_weights_are_not_used(copy):
    weights = load_file(copy / "model.safetensors")
    weights["model.shared.weight"] *= 2
    save_file(weights, copy / "model.safetensors")
    assert read_ranges(copy) == {}


@pytest.mark.skipif("ORACLE_PAIRS" not in os.environ, reason="set ORACLE_PAIRS to a TSV of pairs")
def test_a_whole_file_against_transformers(exact):
    decoder = exact
    pairs = read_corpus(Path(os.environ["ORACLE_PAIRS"])).pairs
    cases = [{"to": "zh", "text": pair.english} for pair in pairs]
    command = [sys.executable, SUPPORT / "oracle.py", BUNDLED]
    expected = json.loads(subprocess.check_output(command, input=json.dumps(cases).encode()))
    batched = decoded_ids(decoder, cases)
    as_oracle = sum(ids == case["ids"] for ids, case in zip(batched, expected, strict=True))
    as_alone = sum(
        [ids] == decoded_ids(decoder, [c]) for ids, c in zip(batched, cases, strict=True)
    )
    print(f"Of {len(cases)}: {as_oracle} as transformers, {as_alone} as when alone")
    assert as_oracle >= 0.99 * len(cases)
    assert as_alone >= 0.995 * len(cases)


def test_decoding_leaves_no_objects_behind(decoder, sources):
    def objects_after(rounds):
        for _ in range(rounds):
            beam(decoder.network, sources[:1], 4)
        gc.collect()
        return sys.getallocatedblocks()

    # A leak shows in every window; caches that fill, and other threads, only in some.
    counts = [objects_after(20) for _ in range(6)]
    assert np.diff(counts).min() < 100  # Paddle's own constructors would leave hundreds


def test_a_beam_of_one_is_greedy(decoder, sources):
    pairs = zip(beam(decoder.network, sources, 1), greedy(decoder.network, sources), strict=True)
    for (by_beam,), by_greedy in pairs:
        assert by_beam.ids == by_greedy.ids
        assert by_beam.score == pytest.approx(by_greedy.score, abs=1e-3)


def test_a_beam_gives_distinct_hypotheses_that_ignore_their_batchmates(decoder, sources):
    for source, found in zip(sources, beam(decoder.network, sources, 4), strict=True):
        assert len({tuple(hypothesis.ids) for hypothesis in found}) == 4
        assert [h.score for h in found] == sorted((h.score for h in found), reverse=True)
        assert found[0].ids == beam(decoder.network, [source], 4)[0][0].ids


def test_finished_rows_leave_the_batch(decoder, sources, monkeypatch):
    state_type, rows = type(decoder.network.encode(sources)), []
    step = state_type.step
    monkeypatch.setattr(state_type, "step", lambda *a: rows.append(len(a[1])) or step(*a))
    results = greedy(decoder.network, sources)
    assert sum(rows) == sum(result.steps for result in results)


def test_a_network_that_never_ends_is_cut_off_by_its_input_length(copy, sources):
    weights = load_file(copy / "model.safetensors")
    weights["final_logits_bias"][0, 0] = -1e4
    save_file(weights, copy / "model.safetensors")
    network = load_sentence_translator(copy, 1).network
    for source, result in zip(sources, greedy(network, sources), strict=True):
        assert (len(result.ids), result.finished) == (length_limit(network, source), False)


def test_a_remembered_sentence_is_not_decoded_again(decoder, monkeypatch):
    rows, encode = [], decoder.network.encode
    monkeypatch.setattr(decoder.network, "encode", lambda s: rows.append(len(s)) or encode(s))
    remembering = SentenceTranslator(
        decoder.network, decoder.vocabulary, decoder.languages, memory_size=2
    )
    cats, dogs, tea = ((text, Language.CHINESE) for text in ("cats", "dogs", "tea"))
    first = remembering.decode([cats, dogs, cats])
    assert remembering.decode([cats, tea])[0] == first[0]
    remembering.decode([cats, tea, dogs])
    assert rows == [2, 1, 1]


def test_a_sentence_too_long_for_the_network_is_not_truncated(decoder):
    assert decoder.decode([("word " * 600, Language.CHINESE)]) == [[]]


@pytest.mark.parametrize("rows_each", [1, 4])
def test_batches_keep_their_budgets_and_lose_nothing(rows_each):
    lengths = dict(enumerate(np.random.default_rng(0).integers(1, 100, 2000).tolist()))
    batches = list(batches_by_length(lengths, rows_each))
    assert sorted(index for batch in batches for index in batch) == list(lengths)
    for batch in batches:
        assert len(batch) * rows_each <= BATCH_ROWS
        assert len(batch) * rows_each * max(lengths[index] for index in batch) <= BATCH_TOKENS


@pytest.mark.parametrize(
    ("name", "damage", "reason"),
    [
        ("model.safetensors", lambda content: content[:5000], "model.safetensors"),
        ("config.json", lambda content: content[:50], "config.json"),
        ("config.json", lambda content: content.replace(b"marian", b"bart"), "model_type"),
        ("config.json", lambda c: c.replace(b'der_layers": ', b'der_layers": 1'), "weights lack"),
        ("config.json", lambda c: c.replace(b'ffn_dim": ', b'ffn_dim": 1'), "another size"),
        ("ranges.json", lambda content: content[:50], "ranges.json"),
        ("vocab.json", lambda content: b"[]", "vocabulary"),
        ("source.spm", lambda content: b"junk", "vocabulary"),
    ],
)
def test_a_damaged_checkpoint_is_refused_with_the_reason(copy, name, damage, reason):
    (copy / name).write_bytes(damage((copy / name).read_bytes()))
    with pytest.raises(CheckpointError, match=reason):
        load_sentence_translator(copy, 1)


def test_a_copy_of_the_bundled_model_keeps_its_thresholds_of_doubt(copy, decoder):
    assert describe(copy).doubt_below == decoder.doubt_below != {}
