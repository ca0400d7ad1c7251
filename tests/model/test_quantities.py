"""Quantities and negations are checked whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.language import Language, Target
from model.pipeline.literals import mask_literals
from model.pipeline.number_checks import NumberComparison
from model.text.masks import Masks
from model.text.negation import changes_negation
from model.text.quantities.bounds import reverses_bound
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


@pytest.mark.parametrize(
    ("english", "chinese", "changed"),
    [
        ("Keep NSFW content out", "保持NSFW内容", True),
        ("keep the mobs away", "留着怪物", True),
        ("Keep NSFW content out", "禁止NSFW内容", False),
        ("keep the mobs away", "把怪物挡住", False),
        ("keep an eye out", "留意一下", False),
        ("my torches keep burning out", "我的火把老是烧毁", False),
    ],
)
def test_what_is_to_be_kept_out_is_not_kept(english, chinese, changed):
    assert changes_negation(english, chinese, Language.CHINESE) is changed


@pytest.mark.parametrize(
    ("english", "chinese", "is_reversed"),
    [
        ("Accounts less than 7 days old can't post", "注册满7天的账号不能发帖", True),
        ("Accounts that are not under 7 days old", "注册不满7天的账号", True),
        ("at least level 30", "30级以下", True),
        ("over $20", "不到20美元", True),
        ("Accounts less than 7 days old can't post", "注册不满7天的账号不能发帖", False),
        ("no more than 100 people", "不得超过100人", False),
        ("It can't be less than 5", "至少要5", False),
        ("You cannot have a prefix longer than 25", "前缀不能超过25", False),
        ("over 120 jobs, and under 10 replies", "120多个职位，不到10个回复", False),
        ("above or below 18 degrees", "高于18度或低于18度", False),
    ],
)
def test_a_limit_keeps_its_side(english, chinese, is_reversed):
    assert reverses_bound(english, chinese, Language.CHINESE) is is_reversed
    assert reverses_bound(chinese, english, Language.ENGLISH) is is_reversed


@given(st.integers(0, 10**6), st.booleans(), st.booleans(), st.booleans())
def test_each_negation_turns_a_limit_round(number, below, english_not, chinese_not):
    english = f"{'not ' * english_not}{'less' if below else 'more'} than {number}"
    chinese = f"{'不' * chinese_not}{'少' if below else '多'}于{number}"
    assert reverses_bound(english, chinese, Language.CHINESE) is (english_not != chinese_not)


def test_a_reversed_limit_is_retried_and_then_marked(decoder):
    result, asked = scripted(decoder, "注册不满7天", {"注册不满7天": "Over 7 days old"})
    assert ("注册不满7天", 4) in asked
    assert result.doubtful
