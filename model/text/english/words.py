"""How usual an English word is, by wordfreq's table."""

import math
from functools import cache

# People borrow nouns and verbs from the other language, but keep their own grammar words.
ENGLISH_GRAMMAR = frozenset(
    "a about after all am an and any are as at be because been before but by can could did "
    "do does don't for from had has have he her here his how i i'm if in is it it's just me "
    "mean means my no not now of on or our please she should so some than that the their "
    "them then there these they this those to too us very was we were what what's when "
    "where which who why will with would you your".split()
)


@cache
def frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict  # few messages need it

    return dict(get_frequency_dict("en", "small"))


def frequency(word: str) -> float:
    """On the Zipf scale: 6 is once in a thousand words. Under once in a million, it is 0."""
    share = frequencies().get(word.lower())
    return math.log10(share) + 9 if share else 0


def is_everyday(word: str) -> bool:
    if len(word) == 1:
        return word in "aAiI"
    return word.isalpha() and frequency(word) > 0
