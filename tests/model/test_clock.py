"""A time of day keeps its half of the day."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.language import Language, Target
from model.pipeline.draft import Draft
from model.text.glossary import Glossary
from model.text.quantities.clock import ClockTime, changes_time, find_times

EN, ZH = Language.ENGLISH, Language.CHINESE


def times(text, language):
    return [(time.hour, time.minute) for time in find_times(text, language)]


@pytest.mark.parametrize(
    ("english", "chinese", "expected"),
    [
        ("at 8pm", "晚上八点见", (20, 0)),
        ("7:30 P.M. sharp", "今晚七点半", (19, 30)),
        ("12 am", "晚上12点", (0, 0)),
        ("12:15pm", "中午十二点一刻", (12, 15)),
        ("2 AM", "夜里两点钟", (2, 0)),
        ("1.05 pm", "下午1点5分", (13, 5)),
        ("09:45 am", "上午九点四十五", (9, 45)),
    ],
)
def test_both_languages_read_as_one_time(english, chinese, expected):
    assert times(english, EN) == times(chinese, ZH) == [expected]


@pytest.mark.parametrize(
    "text", ["at level 5 am I ready", "if you need 10 pm me", "5 amps", "at 8", "晚上一点都不困"]
)
def test_look_alikes_are_not_times(text):
    assert times(text, EN) == times(text, ZH) == []


@given(st.integers(0, 23), st.integers(0, 59), st.sampled_from(Language))
def test_what_is_written_reads_back(hour, minute, language):
    text = ClockTime(0, 0, hour, minute).written(language)
    assert list(find_times(text, language)) == [ClockTime(0, len(text), hour, minute)]


@pytest.mark.parametrize(
    ("source", "output", "into", "changed"),
    [
        ("8 pm", "早上八点", ZH, True),
        ("7:30pm", "晚上7点30点", ZH, True),
        ("凌晨2点", "at 2pm", EN, True),
        ("8 am to 8 pm", "早上8点到晚上8点", ZH, False),
        ("8 pm", "20点", ZH, False),
        ("at 8 tonight", "今晚8点", ZH, False),
    ],
)
def test_a_changed_time_is_noticed(source, output, into, changed):
    assert changes_time(source, output, into) is changed


@pytest.mark.parametrize(
    "message",
    ["raid starts at 8pm tonight", "Maintenance is from 2 AM to 6 AM.", "meet at 7:30pm"],
)
def test_the_bundled_model_keeps_the_time(translate, message):
    output = translate(message).text
    assert output != message
    assert set(times(output, ZH)) <= set(times(message, EN))


def test_times_and_numbers_written_by_rule_follow_the_script():
    draft = Draft("hello", Target.TRADITIONAL, Glossary(()))
    assert draft.masks.unmask(draft.mask_literals("8 pm, 3 million")) == "晚上8點, 300萬"
