"""Quantities and negations are checked whole."""

import pytest

from model.language import Language, Target
from model.pipeline.literals import mask_literals
from model.pipeline.number_checks import NumberComparison
from model.text.masks import Masks
from model.text.negation import changes_negation
from model.training.shipped import dev_sets
from tests.support.decoders import scripted

# English, its Chinese, and a wrong Chinese for it, then a wrong English.
CASES = [
    ("6 GB", "6个G", "6英镑", "6 MB"),
    ("200 ms", "200毫秒", "200分钟", "200 seconds"),
    ("5 miles", "五英里", "5公里", "5 km"),
    ("3 whole days and 5 hours", "3天5小时", "5天3小时", "3 hours and 5 days"),
    ("100 yuan", "100元", "100美元", "$100"),
    ("$5", "5美元", "5元", "5 euros"),
    ("minus twelve degrees", "零下十二度", "十二度", "12 degrees"),
    ("30 percent", "百分之三十", "三十", "30"),
    ("two-thirds", "三分之二", "二分之三", "two or three"),
    ("10-15 minutes", "10到15分钟", "10个15分钟", "10 15 minutes"),
    ("20% off", "打八折", "打2折", "80% off"),
    ("15% off", "85折", "15折", "85% off"),
    ("180 cm", "一米八", "18米", "one meter"),
    ("150 minutes", "两个半小时", "两个小时", "two hours"),
    ("two and a half hours", "两个半小时", "两个小时", "half an hour"),
    ("60 kg", "120斤", "60斤", "120 pounds"),
    ("9 am", "上午9点", "9点", "at 9"),
    ("from 11 to 1 pm", "上午11点到1点", "11点到1点", "11 to 1"),
    ("9 pm Beijing time", "北京时间晚上9点", "早上9点", "9 pm"),
    ("next Wednesday", "下周三", "上周三", "Wednesday"),
    ("last Friday", "上个星期五", "上周四", "next Friday"),
]


def is_changed(source, output):
    return NumberComparison(source, output).loses_one()


@pytest.mark.parametrize(("english", "chinese", "wrong_chinese", "wrong_english"), CASES)
def test_a_quantity_is_compared_whole(english, chinese, wrong_chinese, wrong_english):
    assert not is_changed(english, chinese)
    assert not is_changed(chinese, english)
    assert is_changed(english, wrong_chinese)
    assert is_changed(chinese, wrong_english)


@pytest.mark.parametrize(("output", "changed"), [("太平洋时间上午9点", False), ("上午9点", True)])
def test_a_time_keeps_its_zone(output, changed):
    assert is_changed("9 am PST", output) is changed


@pytest.mark.parametrize(
    "text", ["一周三次", "这周一直", "一块三明治", "一天到晚", "三年级", "千年", "折腾", "两三天"]
)
def test_look_alikes_are_no_quantities(text):
    assert not is_changed(text, "")


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("6 GB, 200 ms, $5, -3°C", "zh", "6 GB, 200毫秒, $5, -3°C"),
        ("15% off next Friday", "zh-Hant", "8.5折 下週五"),
        ("3-5pm UTC", "zh", "下午3点-下午5点 UTC"),
        ("一米七五，一年半，三塊五，120斤", "en", "1.75 meters，1.5 years，3.5 yuan，60 kilograms"),
        ("打8折，三分之二，下下周一", "en", "20% off，2/3，the Monday after next"),
    ],
)
def test_a_quantity_is_written_by_rule(text, target, expected):
    masks = Masks()
    assert masks.unmask(mask_literals(text, Target(target), masks)) == expected


@pytest.mark.parametrize(
    ("english", "chinese", "changed"),
    [
        ("I can't come", "我能来", True),
        ("dont delete it", "删除它", True),
        ("I can come", "我不能来", True),
        ("Delete it", "别删除它", True),
        ("I can't come", "我来不了", False),
        ("Can you come?", "你能不能来？", False),
        ("That is nice", "真不错", False),
        ("I disagree", "我不同意", False),
        ("It is special", "它很特别", False),
    ],
)
def test_a_lost_or_invented_negation_is_noticed(english, chinese, changed):
    assert changes_negation(english, chinese, Language.CHINESE) is changed
    assert changes_negation(chinese, english, Language.ENGLISH) is changed


def test_negation_raises_few_false_alarms_on_right_translations():
    pairs = [pair for pairs in dev_sets().values() for pair in pairs]
    assert sum(changes_negation(*pair, Language.CHINESE) for pair in pairs) < 0.02 * len(pairs)


def test_a_lost_negation_is_retried_and_then_marked(decoder):
    result, asked = scripted(decoder, "I can't come", {"I can't come": "我能来"})
    assert asked == [("I can't come", 1), ("I can't come", 4)]
    assert result.doubtful


def test_a_placeholder_does_not_lift_the_confidence(decoder):
    answers = {"go": "走", "go <x0>": "走<x0>"}
    plain, masked = (scripted(decoder, text, answers)[0] for text in ("go", "go <@1>"))
    assert masked.confidence < plain.confidence  # the same probability, over one step fewer
