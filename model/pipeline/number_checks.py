"""Compares the numbers and quantities of a source with those of its translation."""

import re
from decimal import Decimal

import regex

from model.text.quantities.finding import find_quantities
from model.text.quantities.numerals import CARDINAL, CARDINALS, IMPLIED, find_numbers
from model.text.quantities.quantity import Quantity

WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]")
COMPOUND = re.compile(rf"({CARDINAL})[ -]([a-z]+)")  # twenty-first
VERSION = regex.compile(r"(?<![\p{Sc}0-9,.])[0-9]+\.[0-9]+0(?![0-9])")  # 1.20 is not 1.2

Readings = frozenset[Decimal]


def implied_by_words(text: str) -> list[Readings]:
    implied = [IMPLIED[word] for word in WORD.findall(text.lower()) if word in IMPLIED]
    for tens, ordinal in COMPOUND.findall(text.lower()):
        implied.append(tuple(CARDINALS[tens] + value for value in IMPLIED.get(ordinal, ())))
    return [frozenset(map(Decimal, values)) for values in implied]


def has_equal(quantity: Quantity, others: list[Quantity]) -> bool:
    return any(quantity.meanings & other.meanings for other in others)


def without(text: str, quantities: list[Quantity]) -> str:
    for quantity in quantities:
        text = text[: quantity.start] + "|" * (quantity.end - quantity.start) + text[quantity.end :]
    return text


class NumberComparison:
    def __init__(self, source: str, output: str) -> None:
        """Quantities that both have are set aside, and the numbers that are left are compared."""
        given = find_quantities(source)
        found = find_quantities(output) if given else []
        self.unmatched = [q for q in given if q.certain and not has_equal(q, found)]
        self.invented = [q for q in found if q.certain and not has_equal(q, given)]
        self.whole = output
        self.source = without(source, [q for q in given if has_equal(q, found)])
        self.output = without(output, [q for q in found if has_equal(q, given)])
        self.numbers = {text: list(find_numbers(text)) for text in (self.source, self.output)}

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
        return any(not self.is_kept_loosely(quantity) for quantity in self.unmatched)

    def is_kept_loosely(self, quantity: Quantity) -> bool:
        """As where words stand between a number and its unit: 3 whole days."""
        if quantity.evidence is None or not regex.search(f"(?is){quantity.evidence}", self.whole):
            return False
        if quantity.figures and any(other.figures == quantity.figures for other in self.invented):
            return False  # its figure has another unit there
        mentioned = [*(n.readings for n in find_numbers(self.whole)), *implied_by_words(self.whole)]
        return quantity.figures <= frozenset().union(*mentioned)

    def invents_one(self) -> bool:
        return self.has_unmatched(self.output, self.source, frozenset({Decimal(1)}))
