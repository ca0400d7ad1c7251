"""What an earlier translation has is kept, and only what is new is translated."""

import pytest

from model.errors import FanyiError
from tests.support.files import EN, ZH
from worker.formats.tables.memory_file import parse_memory

CUE = "{}\n00:00:0{},000 --> 00:00:09,000\n{}\n\n"
PO = (
    'msgid ""\nmsgstr "Language: zh_CN\\nContent-Type: text/plain; charset=UTF-8\\n'
    'Plural-Forms: nplurals=1; plural=0;\\n"\n\n'
)
STRINGS = "<resources>{}</resources>"
# The source now, the earlier translation, and the result. Each keeps one, adds one and drops one.
CASES = {
    "a.json": (
        '[{"id": "b", "text": "¶"}, {"id": "a", "text": "Hi"}]',
        '[{"id": "a", "text": "哈喽"}, {"id": "c", "text": "旧"}]',
        '[{"id": "b", "text": "¤"}, {"id": "a", "text": "哈喽"}]',
    ),
    "a.yml": ("en:\n  b: ¶\n  a: Hi\n", "zh-CN: {a: 哈喽, c: 旧}", "zh-CN:\n  b: ¤\n  a: 哈喽\n"),
    "a.lang": ("b=¶\na=Hi", "a=哈喽\nc=旧\nb=", "b=¤\na=哈喽"),
    "a.xml": tuple(
        STRINGS.format(
            "".join(f'<string name="{own[0]}">{own[1:]}</string>' for own in side.split())
        )
        for side in ("b¶ aHi", "a<b>哈喽</b> c旧", "b¤ a<b>哈喽</b>")
    ),
    "a.srt": (
        CUE.format(1, 1, "¶") + CUE.format(2, 2, "Hi"),
        CUE.format(1, 2, "哈\n喽") + CUE.format(2, 3, "旧"),
        CUE.format(1, 1, "¤") + CUE.format(2, 2, "哈\n喽"),
    ),
    "a.csv": (
        "id,text\n2,¶\n1,Hi you",
        "id,text,text (zh)\n1,Hi you,哈喽\n3,Old,旧",
        "\ufeffid,text,text (zh)\n2,¶,¤\n1,Hi you,哈喽",
    ),
    "a.po": (
        PO + 'msgid "¶"\nmsgstr ""\n\n#: a.c:9\nmsgid "Hi"\nmsgstr ""\n',
        PO + '# Checked.\n#: a.c:1\nmsgid "Hi"\nmsgstr "哈"\n"喽"\n\nmsgid "Old"\nmsgstr "旧"\n',
        PO + '#, fuzzy\nmsgid "¶"\nmsgstr "¤"\n\n'
        '# Checked.\n#: a.c:9\nmsgid "Hi"\nmsgstr "哈"\n"喽"\n',
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_by_key_id_or_row(job, name):
    source, old, expected = (text.replace("¶", EN).replace("¤", ZH) for text in CASES[name])
    outcome = job(name, source, old=old)
    assert outcome.output.decode() == expected
    assert str(outcome.summary).endswith("Entries: 1 kept, 1 new, 1 dropped.")
    again = job(name, source, old=expected)
    assert (again.output.decode(), again.summary.segments) == (expected, 0)


def test_what_is_there_serves_as_memory_and_sets_the_script(run):
    output = run("a.lang", f"a=Feed 2 mobs.\nb=Feed 9 mobs. {EN}", old="a=餵2隻怪。")
    assert output == "a=餵2隻怪。\nb=餵9隻怪。我愛你。"
    entries = 'msgid "Feed %d mobs"\nmsgstr "喂%d只怪"\n\nmsgid "Feed %s mobs!"\nmsgstr ""\n'
    assert 'msgstr "喂%s只怪！"' in run("a.po", PO + entries)


@pytest.mark.parametrize(
    ("name", "before", "old", "now", "expected"),
    [
        ("a.json", '["Hi", "Go"]', '["哈喽", "走"]', '["¶", "Hi", "¶"]', '["¤", "哈喽", "¤"]'),
        ("a.txt", "Hi\nGo\n", "哈喽\n\n走", "¶\nHi\n", "¤\n哈喽\n"),
        (
            "a.md",
            "# Hi\n\n- Go on\n",
            "# 哈喽\n\n- 走\n  吧\n",
            "- ¶\n- Go on\n\n## Hi",
            "- ¤\n- 走\n  吧\n\n## 哈喽",
        ),
        (
            "a.html",
            "<p>Hi</p>",
            "<p><i>哈喽</i></p>",
            "<p>¶</p><p>Hi</p>",
            "<p>¤</p><p><i>哈喽</i></p>",
        ),
    ],
)
def test_with_the_previous_source_a_changed_entry_is_translated_again(
    run, name, before, old, now, expected
):
    assert run(name, now.replace("¶", EN), old=old, old_source=before) == expected.replace("¤", ZH)


@pytest.mark.parametrize(
    ("name", "now", "options", "message"),
    [
        ("a.md", "Hi", {"old": "哈喽"}, "takes the previous source"),
        ("a.md", "Hi", {"old": "哈喽\n\n走", "old_source": "Hi"}, "line 3: .*can't be paired"),
        ("a.json", '{"a": ["Go", "Hi"]}', {"old": '{"a": ["哈喽"]}'}, "the list “a”"),
        ("a.json", '{"a": "Hi"}', {"old": '{"b": "哈喽"}'}, "is it the right file"),
        ("a.csv", "id,text\n1,Hi", {"old": "id,text,mine\n1,Hi,哈喽"}, "no column of translations"),
        ("a.json", '{"a": "Hi"}', {"old": "{"}, "earlier translation can't be read"),
    ],
)
def test_what_would_lose_or_misplace_an_edit_is_refused(run, name, now, options, message):
    with pytest.raises(FanyiError, match=message):
        run(name, now, **options)


def test_a_column_that_was_translated_before_stays(run):
    old = "id,a,a (zh),b\n1,Hi,哈喽,Old"
    output = run(
        "a.csv", f"id,a,b\n1,Hi,{EN}", old=old, old_source="id,a,b\n1,Hi,Old", columns=["b"]
    )
    assert output == f"\ufeffid,a,a (zh),b,b (zh)\n1,Hi,哈喽,{EN},{ZH}"


def test_the_review_list_once_corrected_is_a_memory(job, run):
    text = f"{EN}\n\nFrobnicate the `gloaming` snarks **yeet**.\n"
    header, row = job("a.md", text, review=True).review.decode("utf-8-sig").splitlines()
    source, _, place = row.split('","', 2)
    assert (source, place) == ('"Frobnicate the <x1/> snarks <t0>yeet</t0>.', 'a.md","3"')
    memory = parse_memory(f'{header}\n{source}","<t0>快</t0>调<x1/>。","{place}', "review.csv")
    assert run("a.md", text, memory=memory) == f"{ZH}\n\n**快**调`gloaming`。\n"
