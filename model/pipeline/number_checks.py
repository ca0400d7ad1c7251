"""Compares the numbers of a source with those of its translation."""

import re
from decimal import Decimal

import regex

from model.text.numerals import CARDINAL, CARDINALS, IMPLIED, find_numbers

CURRENCIES = {
    "$": "dollar|buck|usd|美元|美金|元|块|刀",
    "€": "euro|eur|欧元",
    "£": "pound|gbp|镑",
    "¥": "yuan|yen|rmb|元|块|人民币",
    "￥": "¥|yuan|yen|rmb|元|块|人民币",
    "₩": "won|韩元",
    "₹": "rupee|卢比",
}
WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]")
COMPOUND = re.compile(rf"({CARDINAL})[ -]([a-z]+)")  # twenty-first
VERSION = regex.compile(r"(?<![\p{Sc}0-9,.])[0-9]+\.[0-9]+0(?![0-9])")  # 1.20 is not 1.2
NEGATIVE = re.compile(r"(?<!\S)-[0-9]")
CURRENCY = regex.compile(r"\p{Sc}")

Readings = frozenset[Decimal]


def implied_by_words(text: str) -> list[Readings]:
    implied = [IMPLIED[word] for word in WORD.findall(text.lower()) if word in IMPLIED]
    for tens, ordinal in COMPOUND.findall(text.lower()):
        implied.append(tuple(CARDINALS[tens] + value for value in IMPLIED.get(ordinal, ())))
    return [frozenset(map(Decimal, values)) for values in implied]


class NumberComparison:
    def __init__(self, source: str, output: str) -> None:
        self.source, self.output = source, output
        self.numbers = {text: list(find_numbers(text)) for text in (source, output)}

    def has_unmatched(self, text: str, other: str, *free: Readings) -> bool:
        """Whether a number of `text` is left over, once each has claimed a mention in `other`."""
        if not (certain := [number for number in self.numbers[text] if number.certain]):
            return False
        available = [*(n.readings for n in self.numbers[other]), *implied_by_words(other), *free]
        for number in certain:
            match = next((readings for readings in available if readings & number.readings), None)
            if match is None:
                return True
            available.remove(match)
        return False

    def loses_one(self) -> bool:
        source, output = self.source, self.output
        if self.has_unmatched(source, output):
            return True
        if any(version not in output for version in VERSION.findall(source)):
            return True
        if NEGATIVE.search(source) and not re.search("-|负|零下|minus|below", output):
            return True
        return any(
            symbol not in output and not re.search(f"(?i){CURRENCIES.get(symbol, symbol)}", output)
            for symbol in CURRENCY.findall(source)
        )

    def invents_one(self) -> bool:
        return self.has_unmatched(self.output, self.source, frozenset({Decimal(1)}))
