"""Units and currencies, by their names in Unicode's CLDR, which Babel carries."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

import regex
from babel.numbers import get_currency_name, get_currency_symbol
from babel.units import format_unit

from model.language import Language

MEASURES = [
    f"{kind}-{unit}"
    for kind, units in {
        "duration": "year month week day hour minute second millisecond microsecond nanosecond",
        "digital": "petabyte terabyte gigabyte megabyte kilobyte byte",
        "length": "kilometer meter centimeter millimeter nanometer mile yard foot inch",
        "mass": "ton kilogram gram milligram pound ounce",
        "volume": "liter milliliter gallon",
        "temperature": "celsius fahrenheit",
        "frequency": "gigahertz megahertz kilohertz hertz",
        "power": "kilowatt watt",
        "electric": "volt",
        "speed": "kilometer-per-hour mile-per-hour",
        "graphics": "pixel",
    }.items()
    for unit in units.split()
]
CURRENCIES = "USD CNY EUR GBP JPY KRW INR RUB HKD TWD CAD AUD SGD".split()
PERCENT, DEGREE, JIN = "percent", "degree", "mass-jin"  # a 斤 is half a kilogram
# What people say, and CLDR doesn't list.
COLLOQUIAL = {
    "duration-year": "岁 周岁 周年 yo",
    "duration-week": "个星期 星期 个礼拜 礼拜",
    "duration-day": "日 个工作日",
    "duration-hour": "个小时 个钟头 钟头 hrs",
    "duration-minute": "分 mins",
    "duration-second": "secs",
    "digital-terabyte": "T TiB",
    "digital-gigabyte": "G 个G GiB gig gigs",
    "digital-megabyte": "M 兆 MiB megs",
    "digital-kilobyte": "KiB",
    "length-kilometer": "千米",
    "length-meter": "公尺",
    "length-centimeter": "公分",
    "length-inch": "寸",
    "mass-ton": "tonne tonnes",
    "mass-kilogram": "公斤 kilo kilos",
    "mass-pound": "lbs",
    "speed-kilometer-per-hour": "kph 公里 千米",
    "speed-mile-per-hour": "英里",
    "temperature-celsius": "℃ celsius",
    "temperature-fahrenheit": "℉ fahrenheit",
    "USD": "dollar dollars buck bucks 美金 刀",
    **dict.fromkeys(("CAD", "AUD", "SGD"), "dollar dollars"),
    "CNY": "yuan rmb kuai buck bucks 元 块 块钱 ¥ ￥",
    "GBP": "pound pounds quid",
    "JPY": "yen ¥",
    "INR": "rupee rupees 卢比",
    "RUB": "ruble rubles 卢布",
    "HKD": "港币",
    "TWD": "台币",
    PERCENT: "% percent 个百分点 百分之",
    DEGREE: "° 度 degree degrees °C °F ℃ ℉ 摄氏度 华氏度",
    JIN: "斤 jin catties",
}
# Sizes in a common measure, so that 两个半小时 equals 150 minutes.
SIZES = {
    unit: (kind, Decimal(size))
    for kind, sizes in {
        "duration": "second:1 minute:60 hour:3600 day:86400 week:604800",
        "length": "millimeter:0.001 centimeter:0.01 meter:1 kilometer:1000",
        "mass": "gram:1 jin:500 kilogram:1000",
    }.items()
    for name, size in (entry.split(":") for entry in sizes.split())
    for unit in [f"{kind}-{name}"]
} | {"duration-month": ("months", Decimal(1)), "duration-year": ("months", Decimal(12))}
# After a number these are as often something else, so they only ever confirm a unit.
AMBIGUOUS = regex.compile(
    r"[a-z#′″]|in|mi|yo|tn|second|tons?|feet|foot|gigs?|[日分兆刀块码寸岁]|个百分点"
)


def cldr_names(unit: str) -> Iterator[str]:
    for locale in ("en", "en_GB", "zh"):
        for count in (1, 2):
            if unit in CURRENCIES:
                yield from (unit, get_currency_name(unit, count, locale))
                yield get_currency_symbol(unit, "en")
            elif unit in MEASURES:
                for length in ("long", "short", "narrow"):
                    yield format_unit(count, unit, length, locale=locale).replace(str(count), "")


@cache
def units_by_name() -> dict[str, list[str]]:
    """The names are in lower case. The likeliest unit comes first."""
    units: dict[str, list[str]] = defaultdict(list)
    for unit in [*MEASURES, *CURRENCIES, PERCENT, DEGREE, JIN]:
        for name in {*cldr_names(unit), *COLLOQUIAL.get(unit, "").split()}:
            if unit not in (known := units[name.strip().lower()]):
                known.append(unit)
    units["°"] = [DEGREE]
    return dict(units)


@cache
def any_name(*units: str) -> str:
    """A pattern for the names of these units, or of all."""
    names = [name for name, own in units_by_name().items() if not units or {*own} & {*units}]
    return "|".join(map(regex.escape, sorted(names, key=len, reverse=True)))


def with_unit(figure: str, is_one: bool, unit: str, into: Language) -> str:
    if unit in (PERCENT, DEGREE):
        return figure + ("%" if unit == PERCENT else "°" if into is Language.ENGLISH else "度")
    count = 1 if is_one else 2
    if unit == "CNY":
        return figure + (" yuan" if into is Language.ENGLISH else "元")
    if unit in CURRENCIES:
        return figure + " " * (into is Language.ENGLISH) + get_currency_name(unit, count, into)
    by_symbol = unit.startswith(("digital", "frequency", "temperature"))
    pattern = format_unit(count, unit, "short" if by_symbol else "long", locale=into)
    return pattern.replace(str(count), figure)
