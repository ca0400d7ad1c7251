"""Finds amounts: a number or a range, with its sign and its unit or currency."""

from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cache

import regex

from model.language import Language
from model.text.chinese.words import words_of
from model.text.quantities.numerals import FIGURE, HAN_DIGIT, figure_value, in_digits
from model.text.quantities.quantity import Quantity
from model.text.quantities.units import (
    AMBIGUOUS,
    JIN,
    SIZES,
    any_name,
    units_by_name,
    with_unit,
)

HALF = Decimal("0.5")
MINUS = r"[-−]|负|零下|minus|negative|below|减|降|少|扣|less|reduc"
PLUS = r"\+|加|增|正|提|多|涨|plus|more|extra"
CONNECTOR = r"[-–~～到至比或和与、:]|\b(?:to|and|or|through|till|until)\b"
ENDS_UNIT = regex.compile("[前后内里中半多左来间的了就才都也是]")


@cache
def amount_pattern() -> regex.Pattern[str]:
    unit = rf"(?P<unit>{any_name()})(?![a-z])"
    return regex.compile(
        r"(?P<sign>(?:\bminus |\bnegative |零下|(?<![胜欺辜担抱])负) ?|"
        r"(?<![\p{Latin}0-9%>)])[-−+])?"
        r"(?P<prefix>(?:\b[a-z]{1,2}(?=\$))?\p{Sc}|百分之)?"
        rf"(?:(?P<low>{FIGURE})"
        rf"(?:%? ?(?P<connector>[-–~～到至]|to(?= )) ?(?:\p{{Sc}}|百分之)?(?P<high>{FIGURE}))?"
        r"(?P<half> and a half|个半)?"
        rf"(?:[ -]?(?:more |多)?{unit}(?P<tail>半|(?<=[米块])(?:{HAN_DIGIT}{{1,2}}"
        rf"|[0-9]{{1,2}}))?)?"
        rf"|(?P<half>\bhalf an? |半){unit}|\b(?P<one>an?) {unit}(?P<half> and a half)?)"
        r"(?P<sign> below zero)?",
        regex.IGNORECASE,
    )


def find_amounts(text: str) -> Iterator[Quantity]:
    for match in amount_pattern().finditer(text):
        if match["high"] and values_of(match)[0] >= values_of(match)[1]:  # a score, or a change
            match = amount_pattern().match(text, match.start("high")) or match
        if match["sign"] or match["prefix"] or match["unit"] or match["high"]:
            yield amount(match)


def values_of(match: regex.Match[str]) -> list[Decimal]:
    values = [figure_value(figure) for figure in (match["low"], match["high"]) if figure]
    values = values or [Decimal(bool(match["one"]))]
    if match["half"] or match["tail"] == "半":
        values[-1] += HALF
    elif match["tail"]:
        values[-1] += figure_value(match["tail"]) / 10 ** len(match["tail"])
    if match["sign"] and match["sign"] != "+":
        values[0] = -values[0]
    return values


def is_certain(match: regex.Match[str], values: list[Decimal]) -> bool:
    text, name, figure = match.string, (match["unit"] or "").lower(), match["low"] or ""
    in_figures = figure[:1].isdigit() and figure.isascii()
    if match["tail"] and match["tail"] != "半":  # unless it counts something else: 一块三明治
        return len(words_of(text[match.start("tail") : match.end() + 2])[0]) <= len(match["tail"])
    if not (
        in_figures
        or (match["half"] and figure)
        or match["tail"]
        or match["sign"]
        or match["prefix"]
    ):
        is_approximate = regex.fullmatch(f"{HAN_DIGIT}{{2,}}|[百千万亿].*", figure)  # 两三, 千年
        if values[-1] <= 2 or is_approximate or not name:
            return False
    if (
        regex.match(r"(?<=[第几数零初.:/]|\p{Latin})", text, pos=match.start())
        and not match["sign"]
    ):
        return False
    if not name:
        return bool(match["sign"] or match["prefix"]) or match["connector"] in "-–~～"
    if AMBIGUOUS.fullmatch(name) or (name == "年" and values[0] > 200) or "多" in match[0]:
        return bool(match["sign"] or match["prefix"])
    if len(name) == 1 and name.isalpha() and not ENDS_UNIT.match(text, match.end()):
        return words_of(text[match.start("unit") : match.end() + 2])[0] == name  # not 3年级
    return True


def amount(match: regex.Match[str]) -> Quantity:
    values, name = values_of(match), (match["prefix"] or match["unit"] or "").lower()
    units = units_by_name().get(name, [""])
    meanings: set[Hashable] = {(unit, *values) for unit in units}
    meanings |= {(SIZES[u][0], *(v * SIZES[u][1] for v in values)) for u in units if u in SIZES}
    wanted = [
        f"(?<![a-z])(?:{any_name(*units)})(?![a-z])" if units != [""] else regex.escape(name),
        PLUS if match["sign"] == "+" else MINUS if match["sign"] else "",
        CONNECTOR if match["high"] else "",
    ]
    return Quantity(
        *match.span(),
        frozenset(meanings),
        {into: written(match, values, units[0], into) for into in Language},
        is_certain(match, values),
        "".join(f"(?=.*(?:{pattern}))" for pattern in wanted),
        frozenset(map(abs, values)),
    )


def written(match: regex.Match[str], values: list[Decimal], unit: str, into: Language) -> str:
    name = match["unit"] or ""
    is_symbolic = not name or (AMBIGUOUS.fullmatch(name.lower()) and not match["tail"])
    if is_symbolic and not regex.search(r"\p{Han}|[a-z]{3}", match[0]):
        return match[0]
    if unit == JIN:
        values, unit = [value / 2 for value in values], "mass-kilogram"
    figure = "+" * (match["sign"] == "+") + "-".join(in_digits(value, into) for value in values)
    if match["prefix"] and not unit:
        return match["prefix"] + figure
    return with_unit(figure, values == [1], unit, into) if unit else figure
