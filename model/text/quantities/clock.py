"""Finds the times that say which half of the day they are in: "8 pm", 晚上八点."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from model.language import Language
from model.text.quantities.numerals import chinese_value
from model.text.quantities.quantity import Quantity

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
MORNING = r"[早晨]|上午|[半深午]夜|夜里|morning|dawn|(?:mid|at |to)night|(?<![a-z])a\.?m\b"
AFTERNOON = r"[晚夜]|[下中正]午|noon|evening|night|(?<![a-z])p\.?m\b"
FRACTIONS = {"半": 30, "一刻": 15, "三刻": 45}

ENGLISH = regex.compile(
    r"(?i)(?<![\w:.,])(?:(?P<other>1[0-2]|0?[1-9])(?::(?P<other_minute>[0-5][0-9]))?"
    r"(?: ?[-–~] ?| (?:to|till|until) |(?<=between [0-9:]+) and ))?(?P<hour>1[0-2]|0?[1-9])"
    r"(?:[:.](?P<minute>[0-5][0-9]))? ?"
    r"(?P<half>[ap])(?:\.m\b\.?|m\b(?! (?:i|me|us|him|her|them)\b))"  # not "am I" or "pm me"
)
CHINESE = regex.compile(
    rf"(?P<period>{'|'.join(PERIOD_MIDDLES)}) ?(?!一点(?![钟半0-9]))"  # 一点 is also "a little"
    r"(?P<hour>1[0-2]|0?[0-9]|十[一二]?|[零一二两三四五六七八九])"
    r"(?:[:：](?P<minute>[0-5][0-9])|[点點](?:[钟鐘整]|(?P<fraction>半|[一三]刻)|"
    r"(?P<minute>[0-5]?[0-9](?=分)|[0-5][0-9]|[二三四五]?十[一二三四五六七八九]?"
    r"|零[一二三四五六七八九])"
    r"(?![点點0-9])分?)?)"
    r"(?:[到至~～-](?P<other>1[0-2]|[1-9]|十[一二]?|[一二两三四五六七八九])[点點]"
    r"(?![半0-9一二三四五十]))?"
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
        if not match["other"]:
            yield ClockTime(start, match.end(), hour, minute)
        elif language is Language.ENGLISH:  # "11 to 1 pm" starts within the 12 hours before
            first = hour - (hour - value_of(match["other"])) % 12
            end = max(match.end("other"), match.end("other_minute"))
            yield ClockTime(start, end, first % 24, value_of(match["other_minute"]))
            yield ClockTime(match.start("hour"), match.end(), hour, minute)
        else:
            last = hour + (value_of(match["other"]) - hour) % 12
            yield ClockTime(start, match.start("other") - 1, hour, minute)
            yield ClockTime(match.start("other"), match.end(), last % 24, 0)


def find_clock_quantities(text: str) -> Iterator[Quantity]:
    for language in Language:
        for time in find_times(text, language):
            half = AFTERNOON if time.hour >= 12 else MORNING
            on_24_hours = (
                rf"(?<![0-9])0?{time.hour}[:：点时]" if not 0 < time.hour <= 12 else "(?!)"
            )
            yield Quantity(
                time.start,
                time.end,
                frozenset({("time", time.hour, time.minute)}),
                {into: time.written(into) for into in Language},
                evidence=f"{half}|{on_24_hours}",
            )


def changes_time(source: str, output: str, into: Language) -> bool:
    """Whether a time came back with its hour, but in the other half or with other minutes."""
    given = {(time.hour, time.minute) for time in find_times(source, into.other)}
    hours = {hour % 12 for hour, _ in given}
    return any(
        time.hour % 12 in hours and (time.hour, time.minute) not in given
        for time in find_times(output, into)
    )
