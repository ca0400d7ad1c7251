"""Finds fractions and discounts, which each language says the other way round."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from model.language import Language
from model.text.quantities.numerals import FIGURE, HAN_DIGIT, IMPLIED, figure_value, in_digits
from model.text.quantities.quantity import Quantity, in_both

DENOMINATORS = "third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
FRACTION = regex.compile(
    rf"(?i)(?!百分之)(?P<below>{FIGURE})分之(?P<above>{FIGURE})"
    rf"|\b(?:(?P<above>one)[ -](?P<part>{DENOMINATORS})|(?P<above>{FIGURE})[ -]"
    rf"(?P<part>{DENOMINATORS})s)\b"
    rf"|(?P<loose>\ba (?P<part>{DENOMINATORS})\b|\bhalf\b|一半"
    rf"|(?P<above>{FIGURE})(?:/| out of | in )(?:every )?(?P<below>{FIGURE}))"
)
DISCOUNT = regex.compile(
    rf"(?i)打?(?P<paid>[1-9](?:\.?[0-9])?|[一二三四五六七八九](?:点?{HAN_DIGIT})?) ?折(?![叠腾磨])"
    rf"|(?P<off>{FIGURE}) ?(?:%|percent) (?:off|discount)\b|(?P<half>half[ -](?:price|off)|半价"
    r"|打?对折)"
)
LESS = "off|discount|[减降省]|优惠|折扣|便宜"
TENTHS = regex.compile(
    "(?<![第十])(?P<tenths>[一二两三四五六七八九1-9])成(?![功为员本绩长年熟就立])"
)


def find_shares(text: str) -> Iterator[Quantity]:
    yield from filter(None, map(fraction, FRACTION.finditer(text)))
    yield from map(discount, DISCOUNT.finditer(text))
    for match in TENTHS.finditer(text):
        percent = 10 * figure_value(match["tenths"])
        written = dict.fromkeys(Language, f"{percent}%")
        yield Quantity(*match.span(), frozenset({("percent", percent)}), written, percent > 10)


def fraction(match: regex.Match[str]) -> Quantity | None:
    above = figure_value(match["above"]) if match["above"] else Decimal(1)
    if match["part"]:
        below = Decimal(IMPLIED[match["part"].lower()][0])
    else:
        below = figure_value(match["below"]) if match["below"] else Decimal(2)
    if not 0 < above < below:
        return None
    written = dict.fromkeys(Language, f"{above}/{below}")
    meanings = frozenset({("percent", 100 * above / below)})
    return Quantity(*match.span(), meanings, written, certain=not match["loose"])


def discount(match: regex.Match[str]) -> Quantity:
    if match["paid"]:  # 8折 and 85折 are what is left to pay, in tenths and in hundredths
        paid = figure_value(match["paid"])
        off = 100 - (paid * 10 if paid < 10 else paid)
    else:
        off = figure_value(match["off"]) if match["off"] else Decimal(50)
    percent, tenths = (in_digits(value, Language.ENGLISH) for value in (off, (100 - off) / 10))
    return Quantity(
        *match.span(),
        frozenset({("discount", off)}),
        in_both(f"{percent}% off", f"{tenths}折"),
        certain=not match["half"],
        evidence=rf"(?=.*(?<![0-9]){percent} ?(?:%|percent))(?=.*(?:{LESS}))",
    )
