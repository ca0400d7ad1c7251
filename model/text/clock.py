"""Finds the times that say which half of the day they are in: "8 pm", 晚上八点."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from model.language import Language
from model.text.numerals import chinese_value

# Of an hour's two readings, the one nearer to its period's middle is meant: 晚上1点 is 1 am.
PERIOD_MIDDLES = {
    period: middle
    for periods, middle in [
        ("凌晨", 3),
        ("早上 早晨 清晨 今早 明早", 7),
        ("上午", 10),
        ("中午", 12),
        ("下午", 15),
        ("傍晚", 18),
        ("晚上 今晚 明晚 昨晚", 22),
        ("夜里 深夜 半夜 午夜", 24),
    ]
    for period in periods.split()
}
PERIOD_STARTS = {18: "晚上", 13: "下午", 12: "中午", 9: "上午", 5: "早上", 0: "凌晨"}
FRACTIONS = {"半": 30, "一刻": 15, "三刻": 45}

ENGLISH = regex.compile(
    r"(?i)(?<![\w:.,])(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5][0-9]))? ?"
    r"(?P<half>[ap])(?:\.m\b\.?|m\b(?! (?:i|me|us|him|her|them)\b))"  # not "am I" or "pm me"
)
CHINESE = regex.compile(
    rf"(?P<period>{'|'.join(PERIOD_MIDDLES)}) ?(?!一点(?![钟半0-9]))"  # 一点 is also "a little"
    r"(?P<hour>1[0-2]|0?[0-9]|十[一二]?|[零一二两三四五六七八九])"
    r"(?:[:：](?P<minute>[0-5][0-9])|[点點](?:[钟鐘整]|(?P<fraction>半|[一三]刻)|"
    r"(?P<minute>[0-5]?[0-9](?=分)|[0-5][0-9]|[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九])"
    r"(?![点點0-9])分?)?)"
)


@dataclass(frozen=True)
class ClockTime:
    start: int
    end: int
    hour: int  # of 24
    minute: int

    def written(self, language: Language) -> str:
        minutes = f":{self.minute:02}" if self.minute else ""
        if language is Language.ENGLISH:
            return f"{self.hour % 12 or 12}{minutes} {'pm' if self.hour >= 12 else 'am'}"
        period = next(name for first, name in PERIOD_STARTS.items() if self.hour >= first)
        return f"{period}{self.hour - 12 if self.hour > 12 else self.hour}{minutes or '点'}"


def value_of(figures: str | None) -> int:
    return int(figures if figures.isascii() else chinese_value(figures)) if figures else 0


def find_times(text: str, language: Language) -> Iterator[ClockTime]:
    for match in (ENGLISH if language is Language.ENGLISH else CHINESE).finditer(text):
        hour, minute, start = value_of(match["hour"]) % 12, value_of(match["minute"]), match.start()
        if language is Language.ENGLISH:
            hour += 12 * (match["half"].lower() == "p")
        else:
            hour += 12 * (6 < (PERIOD_MIDDLES[match["period"]] - hour) % 24 <= 18)
            minute = FRACTIONS.get(match["fraction"], minute)
            if match["period"][0] in "今明昨":  # it names the day too, so it is left to translate
                start = match.start("hour")
        yield ClockTime(start, match.end(), hour, minute)


def changes_time(source: str, output: str, into: Language) -> bool:
    """Whether a time came back with its hour, but in the other half or with other minutes."""
    given = {(time.hour, time.minute) for time in find_times(source, into.other)}
    hours = {hour % 12 for hour, _ in given}
    return any(
        time.hour % 12 in hours and (time.hour, time.minute) not in given
        for time in find_times(output, into)
    )
