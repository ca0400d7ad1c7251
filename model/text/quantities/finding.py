"""All the quantities in a text."""

from model.text.chinese.conversion import simplified_characters
from model.text.quantities.amounts import find_amounts
from model.text.quantities.clock import find_clock_quantities
from model.text.quantities.quantity import Quantity
from model.text.quantities.shares import find_shares
from model.text.quantities.weekdays import find_weekdays
from model.text.quantities.zones import find_zones

# Where two overlap, the earlier kind wins, unless it is uncertain.
FINDERS = (find_clock_quantities, find_weekdays, find_zones, find_shares, find_amounts)


def find_quantities(text: str) -> list[Quantity]:
    text, found, taken = simplified_characters(text), [], bytearray(len(text))
    for finder in FINDERS:
        for quantity in finder(text):
            if not any(taken[quantity.start : quantity.end]):
                found.append(quantity)
                if quantity.certain:
                    taken[quantity.start : quantity.end] = [True] * (quantity.end - quantity.start)
    return found
