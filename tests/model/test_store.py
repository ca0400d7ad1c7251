"""The model store, importing, and a worker's change-over."""

import json
import shutil
import time
from types import SimpleNamespace

import numpy as np
import pytest

from model.errors import FanyiError
from model.language import Language
from model.networks.checkpoint import BUNDLED, fingerprint
from model.store.loading import load_sentence_translator
from model.store.manifest import read_manifest, seal, verify
from model.store.serving import ServingModel
from model.store.store import ModelStore
from model.translation import Request
from tests.support import mirror, random_marian
from tests.support.paths import FIXTURES
from worker.cpu_limit import default_threads
from worker.tasks.bulk.service import IDLE_SECONDS


@pytest.fixture
def store(tmp_path):
    """Stored in version 1 of the format: "small", which is random, and is the chosen one."""
    return ModelStore(shutil.copytree(FIXTURES / "home-v1", tmp_path / "stored"))


def assert_as_transformers(folder):
    network = load_sentence_translator(folder, 1, exact=True).network
    state = network.encode(random_marian.SOURCES)
    for token in random_marian.TARGET:
        probabilities = network.output(state.advance(np.full(len(random_marian.SOURCES), token)))
    expected = json.loads((FIXTURES / "random-marian.json").read_text())
    np.testing.assert_allclose(probabilities[:, :63], expected, atol=1e-5)


def test_an_imported_model_gives_what_transformers_gave_and_the_bundled_one_fills_in(host):
    random_marian.create(host.folder / "opus")
    assert "chat → zh" in host.run("models", "import", "opus").stdout
    assert_as_transformers(host.folder / "home" / "models" / "opus")
    assert "already" in host.run("models", "import", "opus").stderr
    host.run("models", "use", "opus")
    chinese, english = host.run(
        "translate", stdin="I love you.\n我爱你。".encode()
    ).stdout.splitlines()
    assert (chinese != "我爱你。", english) == (True, "I love you.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "nowhere"], "neither a folder"),
        (["import", ".", "--name", "a"], "it lacks config.json"),
        (["import", ".", "--name", "../a"], "name may have"),
        (["use", "../.."], "no model named"),
        (["rollback"], "nothing to roll back"),
        (["delete", "bundled"], "can't be deleted"),
    ],
)
def test_a_mistake_is_one_sentence_and_stores_nothing(host, arguments, message):
    done = host.run("models", *arguments)
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (1, 1, True)
    assert ModelStore(host.folder / "home").names() == ["bundled"]


def test_a_store_of_version_1_opens(store):
    assert store.names() == ["bundled", "small"]
    assert store.locate(None) == {"zh": store.folder("small"), "en": BUNDLED}
    assert store.read_history().operator_has_chosen
    assert verify(store.folder("small")).scores["chat"]["zh"].lines == 300
    assert_as_transformers(store.folder("small"))


def test_rollback_undoes_each_choice_in_turn(store):
    store.use("bundled")
    store.use("bundled")
    for expected in ("small", "bundled"):
        store.rollback()
        assert store.locate(None)["zh"].name == expected
    store.delete("small")
    assert store.names() == ["bundled"]


def test_a_languages_model_loads_when_it_is_first_needed(store):
    serving = ServingModel(store, 1)
    serving.translate([Request("我爱你。")])
    assert [*serving.models.loaded] == [BUNDLED]
    serving.translate([Request("Hi")])
    assert store.folder("small") in serving.models.loaded
    store.rollback()
    serving.refresh()
    assert [*serving.models.loaded] == [BUNDLED]


def test_a_model_whose_whole_files_do_not_load_gives_way_to_the_one_before(store):
    folder = store.folder("small")
    (folder / "model.safetensors").write_bytes(b"junk")
    seal(folder, read_manifest(folder))
    serving = ServingModel(store, 1)
    assert serving.translate([Request("I love you.")])[0].text == "我爱你。"
    assert serving.fingerprint(Language.CHINESE) == fingerprint(BUNDLED)


def test_a_model_on_hugging_face_is_imported_without_torch(host):
    folder = random_marian.create(host.folder / "opus")
    contents = {path.name: path.read_bytes() for path in folder.iterdir()}
    listing = [{"rfilename": name} for name in contents]
    info = json.dumps({"id": "a/b", "sha": "0" * 40, "siblings": listing}).encode()
    tree = [
        {"type": "file", "path": n, "size": len(c), "oid": "1" * 40} for n, c in contents.items()
    ]
    files = {f"/a/b/resolve/{'0' * 40}/{name}": content for name, content in contents.items()}
    files |= {"/api/models/a/b/revision/main": info, "/api/models/a/b": info}
    files[f"/api/models/a/b/tree/{'0' * 40}"] = json.dumps(tree).encode()
    (host.folder / "torch.py").write_text("raise ImportError")
    with mirror.serving(files) as hub:
        path = f"{host.folder}:{host.environment['PYTHONPATH']}"
        done = host.run("models", "import", "a/b", HF_ENDPOINT=hub.url, PYTHONPATH=path)
    assert done.returncode == 0, (done.stderr, hub.asked)
    assert_as_transformers(host.folder / "home" / "models" / "b")


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.json", "manifest.json"])
def test_a_damaged_model_is_refused_and_the_old_one_serves_on(store, name):
    store.use("bundled")
    serving, file = ServingModel(store, 1), store.folder("small") / name
    file.write_bytes(file.read_bytes()[:-9] + b"x" * 9)
    for choose in (lambda: store.use("small"), store.rollback):
        with pytest.raises(FanyiError, match="damaged"):
            choose()
    # It was chosen earlier.
    shutil.copy(FIXTURES / "home-v1" / "models" / "serving.json", store.history_file)
    serving.refresh()
    assert serving.translate([Request("I love you.")])[0].text == "我爱你。"
    assert ServingModel(store, 1).folders["zh"] == BUNDLED


def test_recent_sentences_are_forgotten_within_ten_minutes(tmp_path, monkeypatch):
    model = ServingModel(ModelStore(tmp_path), 1, memory_size=10)
    (writer,) = model.models.loaded.values()
    model.translate([Request("The zebra marker likes cats.")])
    model.refresh()
    assert "zebra" in repr([*writer.memory])
    # A bulk worker may be idle after its last refresh, and then ends.
    later = time.monotonic() + 600 - IDLE_SECONDS
    monkeypatch.setattr("model.store.serving.time", SimpleNamespace(monotonic=lambda: later))
    model.refresh()
    assert not writer.memory


def test_a_model_from_a_later_release_says_so(store):
    manifest = store.folder("small") / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"version": 1', '"version": 3'))
    with pytest.raises(FanyiError, match="later release"):
        store.use("small")


@pytest.mark.parametrize(
    ("files", "threads"),
    [
        ({}, 1),
        ({"cpu.max": "max 100000"}, 1),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "250000 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "900000", "cpu/cpu.cfs_period_us": "100000"}, 3),
    ],
)
def test_threads_follow_the_containers_limit(tmp_path, monkeypatch, files, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1, 2})
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content + "\n")
    assert default_threads(tmp_path) == threads
