"""The forms of an English word, from LemmInflect's dictionary or else by the regular rules."""

from collections.abc import Mapping
from enum import StrEnum
from typing import cast

import regex

from model.text.english.words import ENGLISH_GRAMMAR, is_everyday


class Form(StrEnum):
    """By their Penn Treebank tags."""

    PLURAL = "NNS"
    THIRD_PERSON = "VBZ"
    PAST = "VBD"
    PARTICIPLE = "VBN"
    GERUND = "VBG"


def headwords(word: str) -> Mapping[str, tuple[str, ...]]:
    """By part of speech: "saw" has the noun "saw", and the verbs "see" and "saw"."""
    from lemminflect import getAllLemmas  # its tables are large, and only glossaries need them

    return cast(dict[str, tuple[str, ...]], getAllLemmas(word.lower()))


def listed_forms(word: str) -> Mapping[str, tuple[str, ...]]:
    from lemminflect import getAllInflections

    return cast(dict[str, tuple[str, ...]], getAllInflections(word.lower()))


def is_common_word(word: str) -> bool:
    """Everyday, and no name: "forge" is one, but neither "steve" nor "creeper"."""
    return word.lower() in ENGLISH_GRAMMAR or (is_everyday(word) and bool(headwords(word)))


def regular_forms(word: str, form: Form) -> list[str]:
    """The usual spelling first."""
    ends_in_y = regex.search("[^aeiou]y$", word)
    if form in (Form.PLURAL, Form.THIRD_PERSON):
        if ends_in_y:
            return [word[:-1] + "ies", word + "s"]
        if word.endswith(("s", "x", "z", "ch", "sh")):
            return [word + "es"]
        return [word + "s", word + "es"] if word.endswith("o") else [word + "s"]
    stems = [word.removesuffix("e") if form is not Form.GERUND or word[-2:] != "ee" else word]
    if regex.search("[^aeiou][aeiou][^aeiouwxy]$", word):
        is_one_syllable = len(regex.findall("[aeiou]+", word)) == 1
        stems.insert(0 if is_one_syllable else 1, word + word[-1])
    if form is Form.GERUND:
        return [stem + "ing" for stem in stems]
    return [word[:-1] + "ied"] if ends_in_y else [*(stem + "ed" for stem in stems), word + "'d"]


def spellings(word: str, form: Form) -> list[str]:
    """Leaves out what is another word: "caring" is not of "car", nor "ground" of "grind"."""
    known, lower = listed_forms(word), word.lower()
    listed = known.get(form) or known.get(Form.PAST if form is Form.PARTICIPLE else form, ())
    regular = [
        spelling
        for spelling in regular_forms(word, form)
        if spelling.lower() in listed or not headwords(spelling)
    ]
    irregular = [
        word[0] + spelling[1:] if spelling[0] == lower[0] else spelling
        for spelling in listed
        if spelling == lower
        or spelling not in headwords(spelling).get("NOUN", ())
        or form is Form.PLURAL
    ]
    is_regular = not listed or (regular and regular[0].lower() == listed[0])
    return [*regular, *irregular] if is_regular else [*irregular, *regular]


def phrase_spellings(phrase: str, form: Form) -> list[str]:
    """Inflects the head: "fire swords", "swords of fire", "logged in"."""
    found = regex.fullmatch(
        r"(.*?)([A-Za-z]{2,})( of .*| (?:in|out|up|down|on|off|over|back)|)", phrase
    )
    return [found[1] + word + found[3] for word in spellings(found[2], form)] if found else []


def inflected(phrase: str, form: Form) -> str:
    return next(iter(phrase_spellings(phrase, form)), phrase)
