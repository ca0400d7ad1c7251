"""Tells a name from the everyday word that it is spelt like: the mod Create, and to create."""

import regex

from model.text.english.inflection import headwords, is_common_word
from model.text.english.words import ENGLISH_GRAMMAR

WORD = regex.compile(r"[A-Za-z']+")
CONTEXT = 60  # characters
SENTENCE_START = regex.compile(r"(?:^|[.!?:]|[^ -~\w])[^\w,]*+$")
FOLLOWING = regex.compile(r"('s)\b| ([0-9]|[a-z']+)")
AFTER_A_NAME = regex.compile(
    r"'s|is|was|are|were|has|had|does|did|can|could|will|would|should|and|or|mod|mods|\w+n't"
)


def is_also_everyday(term: str) -> bool:
    """Whether it has a capital, and is one everyday word apart from grammar: Create, The End."""
    if not term.isascii() or term.islower() or not regex.fullmatch("[A-Za-z ]+", term):
        return False
    words = term.split()
    content = [word for word in words if word.lower() not in ENGLISH_GRAMMAR]
    return len(content) <= 1 and all(map(is_common_word, words))


def is_used_as_name(name: str, text: str, start: int, end: int) -> bool:
    """By its capitals; and where any word would have those, by what follows."""
    typed = text[start:end]
    before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
    article = regex.match("(?i)(?:the |an? )?", name)
    assert article
    if not typed[article.end() :].startswith(name[article.end() :]):
        return False
    neighbours = [word for word in WORD.findall(f"{before} {after}") if len(word) > 3]
    if name.isupper():
        return not (neighbours and all(map(str.isupper, neighbours)))  # unless all is shouted
    is_headline = len(neighbours) > 1 and all(word[0].isupper() for word in neighbours)
    if " " in name or not (is_headline or SENTENCE_START.search(before)):
        return True
    if not WORD.search(after) or not ("VERB" in headwords(name) or name.lower() in ENGLISH_GRAMMAR):
        return True
    following = FOLLOWING.match(after)
    if not following:
        return False
    word = following[1] or following[2]
    if word.isdigit():
        return bool(regex.match(r" [0-9]+\.[0-9]", after))  # a version, not "Create 3 worlds"
    kinds = headwords(word)
    is_finite_verb = (
        word.endswith(("s", "ed")) and set(kinds) == {"VERB"} and word not in kinds["VERB"]
    )
    return is_finite_verb or bool(AFTER_A_NAME.fullmatch(word))
