"""A zip is one job, and a zip that lies is refused."""

import io
import struct
import tracemalloc
import zipfile

import pytest

from model.archives import write_zip
from model.errors import FanyiError
from model.language import Target
from model.training.corpus import corpus_from_bytes
from tests.support.files import EN, ZH, plan
from worker.formats.locales.names import LocalePath


def zipped(files):
    return write_zip((name, text.encode()) for name, text in files.items())


def files_of(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_output_mirrors_the_input_and_says_what_was_skipped(job):
    same = {"logo.png": "png", "bad.json": "{", "lang/de_de.lang": "a=Ich mag dich"}
    files = {"lang/en_us.lang": f"a={EN}\nb=Hi", "lang/zh_cn.lang": "b=哈喽", "doc/a.md": f"# {EN}"}
    links = {"b.md": f"[{EN}](doc/a.md#i-love-you)", "../up.txt": EN, "/root.txt": EN}
    outcome = job("pack.zip", zipped(same | files | links))
    assert files_of(outcome.output) == same | {
        "lang/zh_cn.lang": f"a={ZH}\nb=哈喽",
        "doc/a.md": f'# <a id="i-love-you"></a>{ZH}',
        "b.md": f"[{ZH}](doc/a.md#i-love-you)",
    }
    assert set(outcome.summary.skipped) == {*same, "../up.txt", "/root.txt"}
    assert "Skipped bad.json: bad.json, line 1: this is not valid JSON" in str(outcome.summary)


def test_an_update_never_replaces_a_translation_with_its_source(job):
    old = {"a.md": "哈喽", "b.lang": "b=哈喽", "own.txt": "我的"}
    outcome = job("a.zip", zipped({"a.md": "Hi", "b.lang": f"b=Hi\nc={EN}"}), old=zipped(old))
    assert files_of(outcome.output) == old | {"b.lang": f"b=哈喽\nc={ZH}"}


def test_only_the_targets_own_catalogue_is_filled(job):
    catalogue = 'msgid ""\nmsgstr "Language: {}\\n"\n\nmsgid "' + EN + '"\nmsgstr ""\n'
    names = {
        "zh_CN.po": "zh_CN",
        "en.po": "en",
        "de.po": "de",
        "zh_TW.po": "zh_TW",
        "old.po": "zh_TW",
    }
    output = files_of(
        job("a.zip", zipped({n: catalogue.format(c) for n, c in names.items()})).output
    )
    assert {name: ZH in text for name, text in output.items()} == {
        n: n == "zh_CN.po" for n in names
    }


def test_a_name_in_another_code_page_keeps_its_bytes(job):
    name = "说明".encode("gbk")
    assert job("a.zip", zipped({"abcd.txt": EN}).replace(b"abcd", name)).output.count(name) == 2


@pytest.mark.parametrize(
    ("path", "renamed"),
    [
        ("lang/en_US.lang", "lang/zh_CN.lang"),
        ("config/en.yml", "config/zh-CN.yml"),
        ("_locales/en/messages.json", "_locales/zh_CN/messages.json"),
        ("messages_en.properties", "messages_zh_CN.properties"),
        ("values-en/strings.xml", "values-zh-rCN/strings.xml"),
        ("english/a_l_english.yml", "simp_chinese/a_l_simp_chinese.yml"),
        ("how-to/golden.md", "how-to/golden.md"),
    ],
)
def test_a_file_named_after_its_locale_is_renamed(path, renamed):
    assert LocalePath.of(path).renamed(Target.SIMPLIFIED) == renamed


@pytest.mark.parametrize(
    "read", [lambda zip: corpus_from_bytes(zip, "a.zip"), lambda zip: plan("a.zip", zip)]
)
def test_a_zip_that_would_fill_the_memory_is_refused_without_doing_so(read):
    bomb = zipped({"a.txt": "a\tb\n" * 2**23})
    false_size = bomb.replace(struct.pack("<I", 2**25), struct.pack("<I", 99))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.txt", "Hi\t嗨\n" * 99)
    damaged = file.getvalue()[:45] + b"\xff" * 9 + file.getvalue()[54:]
    tracemalloc.start()
    for content, message in [(bomb, "100 times"), (false_size, "damaged"), (damaged, "damaged")]:
        with pytest.raises(FanyiError, match=message):
            read(content)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**24
