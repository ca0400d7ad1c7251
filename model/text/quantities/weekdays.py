"""Finds days of the week, with their "next" or "last"."""

from collections.abc import Iterator

import regex

from model.text.quantities.quantity import Quantity, in_both

ENGLISH_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
CHINESE_DAYS = "一二三四五六日"
WEEKS = {"last": -1, "next": 1, "上上": -2, "上": -1, "下": 1, "下下": 2}
ENGLISH_WEEKS = {
    -2: "the {} before last",
    -1: "last {}",
    0: "{}",
    1: "next {}",
    2: "the {} after next",
}
ENGLISH = regex.compile(
    r"(?i)\b(?:(?<!\b(?:the|every|our|my|its) )(?P<week>next|last) (?:week(?:'s| on)? )?|the "
    r"(?=\w+ (?:after next|before last)))?"
    rf"(?:(?P<day>{'|'.join(ENGLISH_DAYS)})s?|(?P<short>mon|tues?|wed|thu(?:rs?)?|fri|sat|sun))\b"
    r"(?: (?:of )?(?P<week>next|last) week\b| (?P<further>after next|before last)\b)?"
)
CHINESE = regex.compile(
    # Not the 上 of 晚上 or 马上, nor the 周 of 一周三次 (three times a week).
    r"(?:(?<![马晚早线网楼路以一加赶等])(?P<week>上上|下下|上|下)个?|(?<![一两二三四几个0-9]))"
    r"(?:周|星期|礼拜)(?P<day>[一二三四五六日天])(?![次直起定共样般些个十百天]|下(?!午))"
)


def weekday(span: tuple[int, int], day: int, week: int, certain: bool) -> Quantity:
    chinese_week = next((name for name, n in WEEKS.items() if n == week and not name.isascii()), "")
    written = in_both(
        ENGLISH_WEEKS[week].format(ENGLISH_DAYS[day]), f"{chinese_week}周{CHINESE_DAYS[day]}"
    )
    names = f"{ENGLISH_DAYS[day][:3]}|(?:周|星期|礼拜){CHINESE_DAYS[day].replace('日', '[日天]')}"
    # 下周的周三 says it too.
    nearby = {-1: "last week|上个?(?:周|星期)的", 0: "", 1: "next week|下个?(?:周|星期)的"}.get(
        week
    )
    evidence = None if nearby is None else f"(?=.*(?:{names}))(?=.*(?:{nearby}))"
    return Quantity(*span, frozenset({("weekday", day, week)}), written, certain, evidence)


def find_weekdays(text: str) -> Iterator[Quantity]:
    for match in ENGLISH.finditer(text):
        name = (match["day"] or match["short"])[:3].title()
        day = [day[:3] for day in ENGLISH_DAYS].index(name)
        week = WEEKS.get((match["week"] or "").lower(), 0)
        if match["further"]:
            week = 2 * WEEKS[match["further"][-4:].lower()]
        yield weekday(match.span(), day, week, certain=bool(match["day"]))
    for match in CHINESE.finditer(text):
        day = CHINESE_DAYS.index(match["day"].replace("天", "日"))
        yield weekday(match.span(), day, WEEKS.get(match["week"], 0), certain=True)
