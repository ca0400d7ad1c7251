"""A menu item's shortcut letter: "E&xit" is 退出(&X) in Chinese."""

from collections.abc import Callable

import regex

from model.language import Target
from model.text.english.words import is_everyday

IN_WORD = regex.compile(r"(?<![\w&])([A-Za-z]*+)([&_])([A-Za-z]++)(?![\w;=&]|\.\w)")
IN_BRACKETS = regex.compile(r" ?[(（]([&_])([A-Za-z])[)）]")
ENDING = ".。…:： \n"
LONGEST_LABEL = 80


def find_shortcut(text: str) -> regex.Match[str] | None:
    """Not the & of Q&A or of a colour code, nor the _ of a name."""
    found = IN_WORD.search(text) if len(text) <= LONGEST_LABEL else None
    if not found or text.count(found[2]) > 1 or not text.lstrip("&_")[:1].isupper():
        return None
    word = found[1] + found[3]
    if found[1]:
        return found if is_everyday(word) and word[1:].islower() else None
    return found if is_everyday(word) or (word.istitle() and found[2] == "&") else None


def with_shortcut(text: str, target: Target, translate: Callable[[str], str]) -> str:
    if target is Target.ENGLISH and (found := IN_BRACKETS.search(text)):
        mark, letter, plain = found[1], found[2], text.replace(found[0], "")
    elif target is not Target.ENGLISH and (found := find_shortcut(text)):
        mark, letter, plain = found[2], found[3][0], text.replace(found[2], "")
    else:
        return translate(text)
    if (translation := translate(plain)) == plain:
        return text
    in_english = regex.search(rf"(?i)(?<=(?:^| )[a-z]*){letter}", translation)
    if target is Target.ENGLISH and in_english:
        return translation[: in_english.start()] + mark + translation[in_english.start() :]
    ending = plain[len(plain.rstrip(ENDING)) :]  # … says that a dialogue opens
    return f"{translation.rstrip(ENDING)}({mark}{letter.upper()}){ending}"
