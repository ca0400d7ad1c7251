"""Writes by rule what the network would not copy: quantities, numbers, and Latin words."""

from model.language import Language, Target
from model.text.chinese.conversion import respell
from model.text.masks import Kind, Masks, splice
from model.text.quantities.finding import find_quantities
from model.text.quantities.numerals import find_numbers
from model.text.script import LATIN_RUN


def mask_literals(text: str, target: Target, masks: Masks) -> str:
    def term(written: dict[Language, str]) -> str:
        return masks.add(Kind.TERM, respell(written[target.language], target))

    quantities = [quantity for quantity in find_quantities(text) if quantity.certain]
    text = splice(text, [(found.start, found.end, term(found.written)) for found in quantities])
    numbers = [number for number in find_numbers(text) if number.certain and number.written]
    text = splice(text, [(found.start, found.end, term(found.written)) for found in numbers])
    if target is Target.ENGLISH:
        text = LATIN_RUN.sub(lambda m: masks.add(Kind.ATOM, m[0]), text)
    return text
