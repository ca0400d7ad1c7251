"""Where `fanyi bulk` reads and writes: folders, updates, links and pipes."""

import json
import signal
import subprocess

import pytest

from benchmarks.cluster import FANYI
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from tests.support.files import EN, ZH
from worker.queues.glossaries import GlossaryStore
from worker.queues.memories import MemoryStore


@pytest.fixture
def fanyi(stack):
    yield lambda *arguments: stack.run(*arguments, REDIS_URL=stack.url)
    stack.jobs().remove_all("terminal")


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_a_folder_is_mirrored_and_then_updated(fanyi, tmp_path):
    mod, output = tmp_path / "mod", tmp_path / "mod.zh"
    (mod / "lang").mkdir(parents=True)
    (mod / "lang" / "en_us.json").write_text(f'{{"a": "{EN}"}}')
    (mod / "logo.png").write_text("png")
    (mod / "link.txt").symlink_to(tmp_path / "secret.txt")
    done = fanyi("bulk", mod)
    assert files_in(output) == {"lang/zh_cn.json": f'{{"a": "{ZH}"}}', "logo.png": "png"}
    assert "Files translated: 1; skipped: 2." in done.stderr
    assert "Skipped logo.png: It is not a kind" in done.stderr

    (output / "lang" / "zh_cn.json").write_text('{"a": "改过"}')
    (mod / "lang" / "en_us.json").write_text(f'{{"a": "Hi", "b": "{EN}"}}')
    assert "is not empty" in fanyi("bulk", mod).stderr
    report = json.loads(fanyi("bulk", mod, "-o", output, "--update", "--json").stdout)
    assert files_in(output)["lang/zh_cn.json"] == f'{{"a": "改过", "b": "{ZH}"}}'
    assert report["changes"] == {"kept": 1, "new": 1, "dropped": 0}


def test_an_update_replaces_a_links_target_and_lists_what_to_review(fanyi, tmp_path):
    source, old, link, review = (tmp_path / n for n in ("a.lang", "old.lang", "link.lang", "r.csv"))
    source.write_text("a=Hi\nb=Frobnicate the gloaming snarks yeet")
    old.write_text("a=哈喽")
    link.symlink_to(old)
    fanyi("bulk", source, "-o", link, "--update", "--review", review)
    machine = old.read_text().partition("b=")[2]
    assert (link.is_symlink(), old.read_text()) == (True, f"a=哈喽\nb={machine}")
    review.write_text(review.read_text().replace(machine, "改过"))
    fanyi("bulk", source, "--memory", review, "-o", f"{tmp_path}/new/")
    assert (tmp_path / "new" / "a.zh.lang").read_text().endswith("b=改过")


def test_a_servers_glossary_and_memory_are_used_through_the_queue(fanyi, stack, tmp_path):
    GlossaryStore(stack.redis).add_terms(77, [Term("zork", "佐克")])
    MemoryStore(stack.redis).add(77, [MemoryEntry(EN, "俺稀罕你。")])
    (tmp_path / "a.txt").write_text(text := f"{EN}\nzork")
    (tmp_path / "m.csv").write_text(f"{EN},爱你。")
    assert fanyi("translate", text, "--server", "77").stdout == "俺稀罕你。\n佐克\n"
    assert (
        fanyi("bulk", tmp_path / "a.txt", "--server", "77", "-o", "-").stdout == "俺稀罕你。\n佐克"
    )
    assert (
        fanyi("translate", EN, "--server", "77", "--memory", tmp_path / "m.csv").stdout
        == "爱你。\n"
    )
    assert "no glossary" in fanyi("translate", EN, "--server", "78").stderr


@pytest.mark.parametrize(
    ("redirection", "message"),
    [
        ("> /dev/full", "The output is cut short: No space left on device.\n"),
        (">&-", "Standard output is closed.\n"),
        ("> out.txt", "The output is cut short: File too large.\n"),
    ],
)
def test_output_that_can_not_be_written_is_one_sentence(
    fanyi, stack, tmp_path, redirection, message
):
    (tmp_path / "a.txt").write_text(f"{EN}\n" * 999)
    done = subprocess.run(
        ["sh", "-c", f'ulimit -f 4; exec "$0" bulk a.txt -o - {redirection}', FANYI],
        cwd=tmp_path,
        env=stack.environment | {"REDIS_URL": stack.url, "PYTHONUNBUFFERED": "1"},
        stderr=subprocess.PIPE,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, message)


def test_ctrl_c_at_start_up_is_quiet(stack):
    environment = stack.environment | {"PYTHONPROFILEIMPORTTIME": "1"}
    with subprocess.Popen(
        [FANYI, "translate"], env=environment, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        next(line for line in process.stderr if b"typer" in line)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
