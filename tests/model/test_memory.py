"""What a translation memory matches, and what it gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import FanyiError
from model.language import Target
from model.text.memory.entries import MemoryEntry, in_sentences
from model.text.memory.memory import Memory
from model.translation import Request
from worker.formats.tables.memory_file import parse_memory, write_csv, write_tmx

MEMORY = Memory(
    MemoryEntry(*row.split("|"))
    for row in [
        "Don't feed the mobs.|别碰怪。",
        "<@1> gave <@2> 3 keys: https://a.org|<@2>收到<@1>的3把钥匙： https://a.org",
        "I have 3 cats|我有三只猫",
        "It starts at 8 pm|晚上8点开始",
        "我有1把铁剑|I have 1 iron sword",
        "The software is fine|这个软件还行",
        "We're here|到了",
    ]
)


@pytest.mark.parametrize(
    ("sentence", "target", "expected"),
    [
        ("DON’T  feed the mobs", "zh", "别碰怪"),
        ("dont feed the mobs?!", "zh-Hant", "別碰怪？！"),
        ("別碰怪！", "en", "Don't feed the mobs!"),
        ("這個軟體還行", "en", "The software is fine"),
        (
            "<@8> gave <#9> 40 keys: https://b.org/x",
            "zh",
            "<#9>收到<@8>的40把钥匙： https://b.org/x",
        ),
        ("我有 5 把铁剑", "en", "I have 5 iron swords"),
        ("It starts at 9 pm", "zh", "晚上9点开始"),
        ("I have 3 cats", "zh", "我有三只猫"),
        ("I have 4 cats", "zh", None),
        ("It starts at 2 pm", "zh", None),
        ("Don't feed the mob.", "zh", None),
        ("Do feed the mobs.", "zh", None),
        ("Were here", "zh", None),
        ("别碰怪。", "zh", None),
    ],
)
def test_what_matches(sentence, target, expected):
    assert MEMORY.recall(sentence, Target(target)) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I love you. Don't feed the mobs. I love you.", "我爱你。别碰怪。我爱你。"),
        (
            "我爱你。别碰怪。别碰怪！我爱你。",
            "I love you. Don't feed the mobs. Don't feed the mobs! I love you.",
        ),
        ("# Don't feed the mobs\n- ||**We're here**||", "# 别碰怪\n- ||**到了**||"),
        ("**I love you. We're here.**", "**我爱你。到了。**"),
    ],
)
def test_it_is_consulted_sentence_by_sentence(translate_all, message, expected):
    (result,) = translate_all([Request(message, memory=MEMORY.entries_for([message]))])
    assert (result.text, result.doubtful) == (expected, False)


def test_a_later_entry_wins_and_one_made_in_that_direction_most():
    memory = Memory([MemoryEntry("好", "Fine"), MemoryEntry("OK", "行"), MemoryEntry("ok!", "好")])
    assert (memory.recall("OK!", Target.SIMPLIFIED), memory.recall("好", Target.ENGLISH)) == (
        "好",
        "Fine",
    )


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (
            ("- Hi. **Bye.**\n- Go", "- 嗨。**再见。**\n- 走"),
            [("Hi.", "嗨。"), ("Bye.", "再见。"), ("Go", "走")],
        ),
        (("Hi. Bye.", "嗨，再见。"), [("Hi. Bye.", "嗨，再见。")]),
        (("Hi <@1>. Bye.", "再见。嗨<@1>。"), [("Hi <@1>. Bye.", "再见。嗨<@1>。")]),
    ],
)
def test_an_entry_is_cut_only_where_both_sides_agree(entry, expected):
    assert in_sentences(MemoryEntry(*entry)) == expected


@given(
    st.lists(
        st.tuples(st.text("ab=,;\"'<&", min_size=1), st.text("好=,\"'<&", min_size=1)), min_size=1
    ),
    st.sampled_from([write_csv, write_tmx]),
)
def test_a_file_reads_back(rows, write):
    entries = [MemoryEntry(f"{source}x", f"{target}吧") for source, target in rows]
    assert parse_memory(write(entries).decode("utf-8-sig"), "file") == entries


def test_another_tools_tmx_is_read():
    tmx = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
    <tmx><header srclang="zh-CN"/><body><tu><tuv xml:lang="de"><seg>Los</seg></tuv>
    <tuv xml:lang="EN-us"><seg>Go <ph>{0}</ph></seg></tuv>
    <tuv lang="zh-CN"><seg>去<ph>{0}</ph></seg></tuv>
    </tu></body></tmx>"""
    assert parse_memory(tmx, "file") == [("去{0}", "Go {0}")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hi,嗨\nHi {a},嗨", "line 2: the translation lacks {a}"),
        ("source,target\nHi,", "no sentence"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(FanyiError, match=message):
        parse_memory(text, "file")
