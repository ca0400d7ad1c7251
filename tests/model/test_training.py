"""The three networks, the loop and the rule for promotion."""

import io
import random
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import FanyiError
from model.language import Language
from model.networks.checkpoint import BUNDLED, write_weights
from model.networks.lstm.vocabulary import CharacterVocabulary, WordVocabulary
from model.networks.runtime import start_paddle
from model.store.loading import load_sentence_translator, load_translator
from model.store.manifest import Architecture, Manifest, Scores, seal
from model.training.corpus import Pair, Split, corpus_from_bytes, key_of, split_of
from model.training.examples import in_source_order
from model.training.promotion import choose_languages, decide
from model.training.shares import shares
from model.training.shipped import dev_sets, training_pairs
from model.training.tatoeba import default_corpus
from model.translation import Request
from tests.support.corpora import TINY, jargon

start_paddle(1)

from model.training import loop  # noqa: E402
from model.training.recipes import lstm_recipe, transformer_recipe  # noqa: E402

LSTMS = [Architecture.ATTENTION_LSTM, Architecture.CHAR_LSTM]
ZH = Language.CHINESE


def recipe_for(architecture, folder, pairs=TINY):
    folder.mkdir(exist_ok=True)
    if architecture is Architecture.TRANSFORMER:
        return transformer_recipe(None, pairs, [], folder)
    return lstm_recipe(architecture, pairs, [], folder)


@pytest.mark.parametrize("architecture", Architecture)
def test_each_network_learns_a_tiny_corpus_and_serves_it(architecture, tmp_path):
    folder = tmp_path / "model"
    recipe = recipe_for(architecture, folder)
    epochs = 100 if architecture in LSTMS else 180
    weights, _ = loop.Trainer(recipe, epochs, tmp_path / "checkpoint", print).fit()
    write_weights(folder, weights, recipe.prefix)
    seal(folder, Manifest(architecture=architecture, languages=recipe.languages, origin="tiny"))

    decoder, sentences = load_sentence_translator(folder, 1), [(pair.english, ZH) for pair in TINY]
    expected = [pair.chinese for pair in TINY]
    assert [best.text for (best,) in decoder.decode(sentences)] == expected
    assert [decoder.decode([sentence], 3)[0][0].text for sentence in sentences] == expected
    unknown, marked, back = load_translator(folder, 1).translate(
        [Request("Zebras über alles?"), Request("I run. <@1> **Hi.**"), Request("我爱你。")]
    )
    assert "<unk>" not in unknown.text
    assert ("<@1>" in marked.text, marked.text.count("**")) == (True, 2)
    if architecture in LSTMS:
        assert back.text == "I love you."  # from the bundled model


@pytest.mark.parametrize("architecture", [*LSTMS, "fine-tune"])
def test_padding_changes_no_score_and_has_none(architecture, tmp_path):
    if architecture in LSTMS:
        recipe = recipe_for(architecture, tmp_path)
    else:
        recipe = transformer_recipe(BUNDLED, TINY, [], tmp_path)
    batch = recipe.batches(random.Random(0))[0]
    alone = np.concatenate([recipe.network.logits([example]).numpy() for example in batch])
    assert len(alone) == sum(len(target) for _, target in batch)
    np.testing.assert_allclose(recipe.network.logits(batch).numpy(), alone, atol=1e-3)


def test_the_last_partial_batch_is_kept_and_long_pairs_are_not(tmp_path):
    pairs = [Pair(f"word{n}", "词") for n in range(65)] + [
        Pair("a " * 20, "长"),
        Pair("a", "长" * 20),
    ]
    recipe = recipe_for(Architecture.ATTENTION_LSTM, tmp_path, pairs)
    assert ([len(batch) for batch in recipe.batches(random.Random(0))], recipe.too_long) == (
        [64, 1],
        2,
    )


def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    pairs = corpus_from_bytes(jargon().encode(), "").pairs[:130]
    monkeypatch.setattr(loop, "FIRST_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "TRAINING_PER_SAVING", 0)

    def run(name, report):
        recipe = recipe_for(Architecture.ATTENTION_LSTM, tmp_path / "model", pairs)
        return loop.Trainer(recipe, 2, tmp_path / name, report).fit()[0]

    def crash(status):
        if str(status).startswith("epoch 2/2, 67%"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("interrupted", crash)
    statuses = []
    resumed, whole = run("interrupted", statuses.append), run("whole", print)
    assert (str(statuses[0]), len(statuses)) == ("resuming after step 4", 3)
    for name, weight in whole.items():
        np.testing.assert_allclose(resumed[name], weight, atol=1e-6)


@given(english=st.text(min_size=1), chinese=st.text(min_size=1))
def test_tables_read_back_the_same(tmp_path_factory, english, chinese):
    folder = tmp_path_factory.getbasetemp()
    for kind in (CharacterVocabulary, WordVocabulary):
        vocabulary = kind.learn([Pair(english + " \\t\r", chinese + " \\n\u2028")])
        vocabulary.write(folder)
        assert vars(kind.read(folder)) == vars(vocabulary)


def test_the_tables_have_the_documented_form(tmp_path):
    CharacterVocabulary.learn([Pair("b a", "好")]).write(tmp_path)
    assert (tmp_path / "input_words.txt").read_text() == " \na\nb\n"
    assert (tmp_path / "target_words.txt").read_text() == "\\t\n\\n\n好\n"
    words = WordVocabulary.learn([Pair("Hi, Tom!", "好")])
    assert words.target == ["<pad>", "<bos>", "<eos>", "<unk>", "好"]
    assert words.encode("TOM? Who", ZH) == [5, 3, 2]


def test_a_pair_read_backwards_has_its_placeholders_numbered_anew():
    renumbered = in_source_order("<x1>给<b0><x0></b0>", "<b0><x0></b0> from <x1>")
    assert renumbered == ("<x0>给<b0><x1></b0>", "<b0><x1></b0> from <x0>")


def test_no_held_out_sentence_is_trained_on():
    chat = [pair for pairs in dev_sets().values() for pair in pairs]
    assert not {key_of(p.english) for p in chat} & {key_of(p.english) for p in training_pairs()}
    train, dev = shares(corpus_from_bytes(jargon().encode(), "").pairs + chat)
    assert {split_of(pair.english) for pair in train} == {Split.TRAIN}
    assert {split_of(pair.english) for pair in dev} == {Split.DEV}
    assert not set(train + dev) & set(chat)
    assert shares([Pair("It’s\xa0mine.", "好")])[0] == [Pair("It's mine.", "好")]


def sheet(dev, chat_zh, chat_en, prose=20, lines=50):
    def scores(*chrf):
        return {
            into: Scores(lines=lines, bleu=0, chrf=c)
            for into, c in zip([ZH, "en"], chrf, strict=True)
        }

    return {"dev": scores(dev, dev), "chat": scores(chat_zh, chat_en), "prose": scores(prose, 40)}


@pytest.mark.parametrize(
    ("candidate", "promoted", "reason"),
    [
        (sheet(31, 19, 39), True, "31.00"),
        (sheet(30, 25, 45), False, "dev share"),
        (sheet(35, 18.9, 40), False, "into zh"),
        (sheet(35, 20, 38.9), False, "into en"),
        (sheet(35, 20, 40, prose=18.9), False, "on prose into zh"),
        (sheet(35, 20, 40, lines=9), False, "9 pairs"),
    ],
)
def test_promotion_takes_a_win_and_no_drift_from_the_bundled_model(candidate, promoted, reason):
    verdict = decide(sheet(30, 19.1, 39.1), sheet(0, 20, 40), candidate)
    assert (verdict[0], reason in str(verdict[1])) == (promoted, True)


@pytest.mark.parametrize(
    ("changed", "chinese", "english", "winners", "words"),
    [
        ("chat", 40, 40, ["en", "zh"], "Promoted: "),
        ("chat", 40, 38, ["zh"], "into zh, but not into en: on chat into en it is 2.00 chrF"),
        ("chat", 38, 40, ["en"], "into en, but not into zh: on chat into zh it is 2.00 chrF"),
        ("dev", 26, 31, ["en"], "into en, but not into zh: chrF on the dev share is 26.00"),
        ("chat", 38, 38, [], "Kept, but not used"),
    ],
)
def test_a_retrain_is_promoted_for_the_directions_that_it_wins(
    changed, chinese, english, winners, words
):
    def both(zh, en):
        chrfs = {Language.CHINESE: zh, Language.ENGLISH: en}
        return {into: Scores(lines=50, bleu=0, chrf=chrf) for into, chrf in chrfs.items()}

    before = {"dev": both(30, 30), "chat": both(40, 40), "prose": both(40, 40)}
    after = before | {"dev": both(35, 35), changed: both(chinese, english)}
    chosen, verdict = choose_languages(list(Language), before, before, after)
    assert (sorted(chosen), words in str(verdict)) == (winners, True)


def zipped(**files):
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.txt", content)
    return written.getvalue()


def test_the_default_corpus_is_downloaded_or_its_place_is_named(tmp_path):
    (tmp_path / "served.zip").write_bytes(zipped(cmn="Hi.\t嗨。\tCC-BY\n", _about="Tatoeba"))
    (tmp_path / "page.zip").write_text("<html>Just a moment</html>")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        address, copy = f"http://127.0.0.1:{site.server_port}", tmp_path / "copy"
        for name in ("gone.zip", "page.zip"):
            with pytest.raises(FanyiError, match=f"put it, or the cmn.txt in it, in {tmp_path}"):
                default_corpus(tmp_path, f"{address}/{name}", copy)
        content = default_corpus(tmp_path, f"{address}/served.zip", copy)
        site.shutdown()
    assert corpus_from_bytes(content, "").pairs == [Pair("Hi.", "嗨。")]
    (tmp_path / "cmn.txt").write_text("mine")
    assert default_corpus(tmp_path, address, copy) == b"mine"


@pytest.mark.parametrize(
    ("content", "reason"),
    [(zipped(a="x", b="y"), "has 2"), (zipped(a="Hi\t嗨")[:40], "damaged")],
    ids=["two", "cut"],
)
def test_a_bad_zip_is_refused(content, reason):
    with pytest.raises(FanyiError, match=reason):
        corpus_from_bytes(content, "a.zip")
