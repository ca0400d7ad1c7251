"""Numbers, the checks on an output, and the order of the retries."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.language import Language
from model.pipeline.budget import SPARE_BYTES
from model.pipeline.checks import Fault, find_faults
from model.pipeline.number_checks import NumberComparison
from model.pipeline.placeholders import Prompt
from model.text.markup.parser import mask_markup
from model.text.markup.tokens import mask_leftovers
from model.text.masks import Masks
from model.text.quantities.numerals import find_numbers
from tests.support.decoders import scripted

ZH, EN = Language.CHINESE, Language.ENGLISH


def loses_number(source, output):
    return NumberComparison(source, output).loses_one()


def invents_number(source, output):
    return NumberComparison(source, output).invents_one()


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "15,000",
            "15000",
            "1.5万",
            "15k",
            "1万5",
            "一万五",
            "一万五千",
            "fifteen thousand",
            "1.5w",
        ],
        ["350 million", "3.5亿", "3亿5000万", "三亿五千万", "350M"],
        ["1,005", "一千零五", "one thousand and five"],
        ["March 3rd", "3月3日", "三月三号"],
        ["3 pm", "下午三点", "15点"],
        ["10:00", "10点"],
        ["20% off", "打八折", "打8折"],
        ["5 km", "5千米"],
        ["€12", "12欧元"],
    ],
)
def test_spellings_of_one_number_are_equal(spellings):
    for source in spellings:
        assert not [o for o in spellings if loses_number(source, o) or invents_number(source, o)]


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("15,000 gold", "15万金币"),
        ("355670 gold", "35567金币"),
        ("3 million", "3万"),
        ("€12", "12美元"),
        ("it is -5 outside", "外面5度"),
        ("version 1.20", "1.2版"),
        ("March 3rd", "3月"),
        ("every three months", "每个月"),
        ("三百个", "30 of them"),
        ("at 10:30", "10点"),
    ],
)
def test_a_changed_number_is_noticed(source, output):
    assert loses_number(source, output)


@pytest.mark.parametrize("idiom", ["no one knows", "十分感谢", "万一", "千万别去", "一起"])
def test_idioms_are_not_numbers(idiom):
    assert not loses_number(idiom, "")


@given(st.integers(0, 10**13))
def test_a_number_that_we_write_reads_back_the_same(value):
    (number,) = find_numbers(f"{value} thousand")
    for written in number.written.values():
        assert [n.readings for n in find_numbers(written)] == [{value * 1000}]


@pytest.mark.parametrize(
    ("source", "output", "into", "faults"),
    [
        ("ask <@1> for **a key**", "向<x0>要<b0>钥匙</b0>", ZH, set()),
        ("ask <@1> now", "现在问", ZH, {Fault.PLACEHOLDERS}),
        ("ask <@1> now", "<x0>现在问<x0>", ZH, {Fault.PLACEHOLDERS}),
        ("a **big** key", "大<b0></b0>钥匙", ZH, {Fault.PLACEHOLDERS}),
        ("a **big** key", "</b0>大<b0>钥匙", ZH, {Fault.PLACEHOLDERS}),
        ("**ask** <@1>", "<b0>问<x0></b0>", ZH, {Fault.PLACEHOLDERS}),
        ("%s has %d keys", "<x1>把钥匙属于<x0>", ZH, {Fault.PLACEHOLDERS}),
        ("{a} has {b} keys", "<x1>把钥匙属于<x0>", ZH, set()),
        ("hello", "**你好**", ZH, {Fault.MARKUP}),
        ("hello", "- 你好", ZH, {Fault.MARKUP}),
        ("hello", "。", ZH, {Fault.EMPTY}),
        ("inventory", "库存库存库存", ZH, {Fault.LOOP, Fault.STUTTER}),
        ("inventory", "库存库存", ZH, {Fault.STUTTER}),
        ("copy it first", "先先先复制", ZH, {Fault.STUTTER}),
        ("lol nice", "哈哈哈不错", ZH, set()),
        ("come on come on come on", "加油加油加油", ZH, set()),
        ("hahaha", "哈哈哈哈哈哈", ZH, set()),
        ("I have keys", "我有7把钥匙", ZH, {Fault.NUMBER_INVENTED}),
        ("we leave tomorrow, so pack your bags and get some sleep", "明天走", ZH, {Fault.SHORT}),
        ("read the rules", "读the rules", ZH, {Fault.UNTRANSLATED}),
        ("inventory", "inventory", ZH, {Fault.UNTRANSLATED}),
        ("gg", "gg", ZH, set()),
        ("我在玩Dota", "I am playing", EN, {Fault.NAME_LOST}),
        ("我在玩", "I am 玩", EN, {Fault.UNTRANSLATED}),
    ],
)
def test_faults(source, output, into, faults):
    masks = Masks()
    masked = mask_leftovers(mask_markup(source, masks), masks)
    prompt = Prompt.of(masked, EN if into is ZH else ZH, masks)
    assert find_faults(prompt, output, True, into) == faults


def test_a_good_greedy_output_is_the_only_pass(decoder):
    result, asked = scripted(decoder, "Hi, Tom.", {"Hi, Tom.": "你好, 汤姆."})
    assert (result.text, result.doubtful, asked) == ("你好，汤姆。", False, [("Hi, Tom.", 1)])


def test_retries_go_from_beam_to_numbers_to_clauses_to_stretches(decoder):
    answers = {"wait": "等等", "we need": "我们需要", "keys": "钥匙"}
    result, asked = scripted(decoder, "wait, we need 3 million keys", answers)
    assert asked[:5] == [
        ("wait, we need 3 million keys", 1),
        ("wait, we need 3 million keys", 4),
        ("wait, we need <x0> keys", 4),
        ("wait", 1),
        ("we need 3 million keys", 1),
    ]
    assert (result.text, result.doubtful) == ("等等，我们需要300万钥匙", True)


def test_a_masked_chinese_number_is_written_in_digits(decoder):
    answers = {"我有1.5万金币": "I have 1.5 coins", "我有<x0>金币": "I have<x0>coins"}
    assert scripted(decoder, "我有1.5万金币", answers)[0].text == "I have 15,000 coins"


def test_what_can_not_be_translated_is_shown_as_it_was_and_doubted(decoder):
    result, _ = scripted(decoder, "hello there", {})
    assert (result.text, result.doubtful) == ("hello there", True)


@pytest.mark.parametrize("sentences", [100, 400])
def test_a_message_that_fails_every_check_costs_work_in_proportion(decoder, sentences):
    text = " ".join(f"Wait, we need {n} keys, and then we need {n} more." for n in range(sentences))
    result, asked = scripted(decoder, text, {})
    assert result.doubtful
    assert re.findall(r"\d+", result.text) == re.findall(r"\d+", text)
    assert sum(len(source) * width for source, width in asked) < 5 * len(text) + 2 * SPARE_BYTES
