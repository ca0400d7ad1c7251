"""Mozilla's network and file format, on the small models of support/small_firefox.py."""

import gzip
import io
import json
import math
import os
import shutil
import struct
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.firefox import full_size
from model.decoding.search import beam
from model.language import Language
from model.networks.checkpoint import CheckpointError, read_config, read_weights
from model.networks.transformer.definition import weight_shapes
from model.store.firefox.binary import FormatError, read_model_file
from model.store.firefox.conversion import OTHER_NAMES, convert
from model.store.importing import prepare
from model.store.loading import load_sentence_translator, load_translator
from model.store.manifest import Scores
from model.training.corpus import Split, read_corpus, split_of
from model.training.gate import Measurement, decide
from model.training.placeholder_score import TRUSTED_SHARE, share_kept
from model.training.shipped import dev_sets
from model.translation import Request
from tests.support.mirror import PAIRS
from tests.support.paths import FIXTURES
from tests.support.small_firefox import ask_oracle

SMALL = FIXTURES / "firefox"
MODEL = "model.enzh.intgemm.alphas.bin"
NEAR_TIE = (
    0.75  # nats; the oracle's 8-bit arithmetic moves the gap between two pieces by about 0.16
)


@pytest.fixture(scope="module", params=list(Language))
def small(request, tmp_path_factory):
    """Into Chinese it has two vocabularies, and into English one."""
    into, folder = request.param, tmp_path_factory.mktemp("small")
    convert(SMALL / PAIRS[into], folder)
    prepare(folder, "small", [into], 1)
    return folder, into


def is_within_near_ties(model, source, text, written=()):
    """Whether the network writes `text` if it may take, at any step, a piece that nearly wins."""
    network, decode = model.network, model.vocabulary.decode
    if written and decode(written) == text and len(written) >= 2 * len(source):
        return True  # the oracle has cut a loop off
    state = network.encode([source])
    for token in [network.start_id, *written]:
        (best,) = state.step(np.array([token]), 8)
    for token in (token for token, score in best if best[0][1] - score < NEAR_TIE):
        if token == network.end_id:
            if decode(written) == text:
                return True
            continue
        fits = text.startswith(decode([*written, token]).rstrip("\ufffd")) and len(written) < 200
        if fits and is_within_near_ties(model, source, text, [*written, token]):
            return True
    return False


def count_identical(small, expected):
    """It also requires that every other output differs only by near ties."""
    folder, into = small
    model = load_sentence_translator(folder, 1, exact=True)
    found = [best.text for (best,) in model.decode([(source, into) for source in expected])]
    differing = [s for s, ours in zip(expected, found, strict=True) if ours != expected[s]]
    for source in differing:
        assert is_within_near_ties(model, model.vocabulary.encode(source, into), expected[source])
    print(f"{len(expected) - len(differing)} of {len(expected)} are identical")
    return len(expected) - len(differing)


def test_greedy_output_is_that_of_fxtranslate_but_for_near_ties(small):
    expected = json.loads((SMALL / f"{PAIRS[small[1]]}.json").read_text())
    assert (len(expected), len({*expected.values()}) > 250) == (300, True)
    assert count_identical(small, expected) >= 270


@pytest.mark.skipif("ORACLE_CORPUS" not in os.environ, reason="set ORACLE_CORPUS to cmn.txt")
def test_greedy_output_on_held_out_sentences_is_that_of_fxtranslate(small):
    pairs = read_corpus(Path(os.environ["ORACLE_CORPUS"])).pairs
    sources = [*{p.towards(small[1])[0]: 0 for p in pairs if split_of(p.english) is Split.TEST}]
    spread = [sources[n * len(sources) // 300] for n in range(300)]
    assert count_identical(small, ask_oracle(PAIRS[small[1]], spread)) >= 240


def test_training_and_serving_compute_the_same(small):
    from model.networks.transformer.eager import EagerTransformer

    folder, into = small
    model, config = load_sentence_translator(folder, 1, exact=True), read_config(folder)
    examples = [model.vocabulary.example(*p.towards(into), into) for p in dev_sets()["chat"][:4]]
    logits = EagerTransformer(config, read_weights(folder, weight_shapes(config)), 0).logits(
        examples
    )
    expected, served = np.exp(logits.numpy()[:, :-1]), []
    for source, target in examples:
        state = model.network.encode([source])
        for token in [model.network.start_id, *target[:-1]]:
            served.append(
                model.network.output(state.advance(np.array([token])))[
                    0, : config.pad_token_id
                ].copy()
            )
    np.testing.assert_allclose(served, expected / expected.sum(axis=1, keepdims=True), atol=1e-4)


def test_a_beam_ignores_its_batchmates_and_other_searches(small):
    folder, into = small
    model = load_sentence_translator(folder, 1)
    sources = [model.vocabulary.encode(p.towards(into)[0], into) for p in dev_sets()["chat"][:9]]
    together = beam(model.network, sources, 4, lambda: beam(model.network, sources[:1], 2))
    alone = [beam(model.network, [source], 4)[0] for source in sources]
    assert [found[0].ids for found in together] == [found[0].ids for found in alone]


def test_sentences_with_placeholders_go_to_the_bundled_model(small, translate):
    folder, into = small
    marked, plain = (
        ("Thanks <@42>!", "The kitchen is very dirty.")
        if into == "zh"
        else ("谢谢<@42>！", "厨房很脏。")
    )
    found = load_translator(folder, 1).translate([Request(marked), Request(plain)])
    assert found[0] == translate(marked)
    assert found[1].confidence != translate(plain).confidence


def adapted(small, folder, monkeypatch, tokens):
    """So small a network needs a far higher rate than a full-size one, and more steps."""
    from model.training import adaptation, loop

    monkeypatch.setattr(adaptation, "TARGET_TOKENS", tokens)
    monkeypatch.setattr(adaptation, "LEARNING_RATE", 2e-3)
    monkeypatch.setattr(loop, "NEW_ROWS_RATE", 3)
    folder.mkdir()
    adaptation.adapt(*small, folder, folder.with_name("checkpoint"), lambda status: None)
    return prepare(folder, "adapted", [small[1]], 1), load_sentence_translator(folder, 1)


def test_a_model_that_has_half_learnt_placeholders_is_not_given_them(
    small, tmp_path, monkeypatch, translate
):
    into, marked = small[1], {"zh": "Thanks <@42>!", "en": "谢谢<@42>！"}[small[1]]
    manifest, model = adapted(small, tmp_path / "model", monkeypatch, 60_000)
    assert 0 == share_kept(load_sentence_translator(small[0], 1), into) < share_kept(model, into)
    assert not manifest.keeps_placeholders
    assert load_translator(tmp_path / "model", 1).translate([Request(marked)]) == [
        translate(marked)
    ]


def test_the_bundled_model_would_be_trusted_with_placeholders(decoder):
    assert min(share_kept(decoder, into) for into in Language) >= TRUSTED_SHARE


@pytest.mark.skipif("SLOW_TESTS" not in os.environ, reason="set SLOW_TESTS; it trains for minutes")
def test_after_adapting_it_keeps_placeholders(small, tmp_path, monkeypatch):
    tokens = {"zh": 2_500_000, "en": 1_200_000}[small[1]]
    manifest, model = adapted(small, tmp_path / "model", monkeypatch, tokens)
    kept, at_once = (share_kept(model, small[1], widths) for widths in [(1, 4), (1,)])
    print(f"Into {small[1]}: {kept:.0%}, and {at_once:.0%} in the first pass")
    assert (kept >= 0.9, manifest.keeps_placeholders) == (True, True)


@pytest.mark.parametrize(("into", "count"), [("zh", 43_536_965), ("en", 43_568_966)])
def test_the_full_size_networks_have_mozillas_numbers_of_parameters(into, count):
    config = full_size(Language(into))
    shapes = weight_shapes(config)
    padding = sum(min(shape) for name, shape in shapes.items() if name in OTHER_NAMES)
    # Mozilla counts a scale for the input of each matrix, and one or two for the output layer.
    scales = 1 + config.share_encoder_decoder_embeddings
    scales += sum(len(shape) == 2 for name, shape in shapes.items() if name not in OTHER_NAMES)
    assert sum(map(math.prod, shapes.values())) - padding + scales == count


def test_packed_files_are_imported_and_each_language_has_its_own_model(host):
    def models(*arguments):
        done = host.run("models", *arguments)
        return done.stdout or done.stderr

    (host.folder / "packed").mkdir()
    for path in (SMALL / "enzh").iterdir():
        (host.folder / "packed" / f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert "prose → zh chrF" in models("import", "packed")
    assert "(bundled: " in models("import", SMALL / "zhen")
    assert models("use", "packed", "--to", "en") == "packed doesn't translate into en.\n"
    models("use", "packed")
    assert models("use", "zhen") == "packed serves now into zh, and zhen into en.\n"
    assert [line[:24] for line in models().splitlines()] == [
        "  bundled",
        "* packed  serves into zh",
        "* zhen  serves into en; ",
    ]
    assert (
        host.run("translate", stdin="I love you.\n我爱你。".encode()).stdout
        == "我爱你。\nI love you.\n"
    )
    assert models("rollback", "--to", "zh") == "bundled serves now into zh, and zhen into en.\n"


def with_number(content, offset, number):
    return content[:offset] + struct.pack("<Q", number) + content[offset + 8 :]


@pytest.mark.parametrize(
    ("name", "damage", "reason"),
    [
        (MODEL, lambda content: content[: len(content) // 2], "cut short"),
        (MODEL, lambda content: b"", "cut short"),
        (MODEL, lambda content: b"<html>Access denied</html>", "not in Marian's binary format"),
        (MODEL, lambda content: with_number(content, 8, 2**60), "not in Marian's binary format"),
        (MODEL, lambda content: with_number(content, 16, 2**40), "list of contents"),
        (MODEL, lambda content: with_number(content, 24, 7), "type of number"),
        (MODEL, lambda content: with_number(content, 40, 2**40), "cut short"),
        (MODEL, lambda content: with_number(content, 40, 256), "less data"),
        (
            MODEL,
            lambda content: content.replace(b"rnn_Wf\0", b"rnn_Wx\0"),
            "lack decoder_l1_rnn_Wf",
        ),
        (MODEL, lambda content: content.replace(b"heads: 4", b"heads: 7"), "configuration"),
        (f"{MODEL}.gz", lambda content: gzip.compress(content)[:9000], "cut short"),
        (f"{MODEL}.gz", lambda content: gzip.compress(bytes(2**20), 1) * 300, "holds more than"),
        ("trgvocab.enzh.spm", lambda content: content[:999], "vocabulary"),
        (
            "trgvocab.enzh.spm",
            lambda _: (SMALL / "zhen" / "vocab.zhen.spm").read_bytes(),
            "doesn't fit",
        ),
        ("trgvocab.enzh.spm.old", lambda content: content, "must hold one model file"),
    ],
)
def test_a_truncated_or_lying_file_gets_one_sentence(tmp_path, name, damage, reason):
    folder = shutil.copytree(SMALL / "enzh", tmp_path / "files")
    original = folder / name.removesuffix(".gz").removesuffix(".old")
    content = damage(original.read_bytes())
    original.unlink()
    (folder / name).write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(CheckpointError, match=reason) as refusal:
            convert(folder, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 30 * 2**20
    finally:
        tracemalloc.stop()
    assert "\n" not in str(refusal.value)


@settings(max_examples=300)
@given(st.integers(0, 9000), st.binary(min_size=1, max_size=8))
def test_any_damage_to_the_header_is_refused_or_stays_within_the_file(offset, damage):
    content = bytearray((SMALL / "enzh" / MODEL).read_bytes())
    content[offset : offset + len(damage)] = damage
    with suppress(FormatError):
        arrays = read_model_file(io.BytesIO(content)).arrays
        assert sum(array.size for array in arrays.values()) <= len(content)


@pytest.mark.parametrize(
    ("chat", "prose", "promoted"),
    [(21, 31, True), (19, 40, True), (20, 30, False), (18.9, 40, False), (40, 28.9, False)],
)
def test_the_gate_takes_a_better_average_and_no_real_loss(chat, prose, promoted):
    def measured(**chrf):
        return Measurement({name: Scores(lines=9, bleu=0, chrf=c) for name, c in chrf.items()}, 0.3)

    assert decide(measured(chat=20, prose=30), measured(chat=chat, prose=prose))[0] is promoted
