"""Tells which language a text is in by its script, and converts between Chinese scripts."""

from functools import cache

import regex
from opencc import OpenCC

from model.language import Language, Target

HAN = regex.compile(r"\p{Han}")
LATIN_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?")
LATIN_RUN = regex.compile(r"\p{Latin}{2,}(?:[ '-]\p{Latin}+)*")
LETTER = regex.compile(r"[\p{Latin}\p{Han}]")
KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
THIRD_SCRIPT = regex.compile(r"[\p{L}--[\p{Latin}\p{Han}\p{Common}]]", regex.V1)

# People borrow nouns and verbs from the other language, but keep their own grammar words.
ENGLISH_GRAMMAR = frozenset(
    "a about after all am an and any are as at be because been before but by can could did "
    "do does don't for from had has have he her here his how i i'm if in is it it's just me "
    "mean means my no not now of on or our please she should so some than that the their "
    "them then there these they this those to too us very was we were what what's when "
    "where which who why will with would you your".split()
)
CHINESE_GRAMMAR = frozenset(
    "的了我你他她它们們在是吗嗎呢吧啊这這那个個么麼不没沒很也都就把被给給请請和要有"
)


def language_of(text: str) -> Language | None:
    """The language that a possibly mixed text is mainly in. None: it has no letter of either."""
    english = sum(
        2 if word.lower() in ENGLISH_GRAMMAR and word != "of" else 1 if word.islower() else 0.5
        for word in LATIN_WORD.findall(text)
    )
    chinese = sum(2 if character in CHINESE_GRAMMAR else 0.6 for character in HAN.findall(text))
    if not english and not chinese:
        return None
    return Language.ENGLISH if english > chinese else Language.CHINESE


def is_third_script(text: str) -> bool:
    han, kana = len(HAN.findall(text)), len(KANA.findall(text))
    if kana >= 2 and 4 * kana >= han:
        return 2 * (han + kana) > len("".join(LATIN_WORD.findall(text)))  # Japanese
    return len(THIRD_SCRIPT.findall(text)) > len(LETTER.findall(text)) + han


@cache
def converter(name: str) -> OpenCC:
    return OpenCC(name)


def convert(name: str, text: str) -> str:
    # OpenCC stops at a NUL and refuses a lone surrogate, so it is given the Chinese runs only.
    return regex.sub(r"\p{Han}+", lambda run: str(converter(name).convert(run[0])), text)


def is_traditional(text: str) -> bool:
    return convert("t2s", text) != text


def to_simplified(text: str) -> str:
    """Traditional text also has Taiwan's phrasing replaced (滑鼠 to 鼠标); Simplified is kept."""
    return convert("tw2sp", text) if is_traditional(text) else text


def to_traditional(text: str) -> str:
    return convert("s2twp", text)


def respell(text: str, target: Target, *, keep_words: bool = False) -> str:
    """Puts Chinese that a person wrote into the target's script, unless it is in it already."""
    if is_traditional(text) == (target is Target.TRADITIONAL) or target is Target.ENGLISH:
        return text
    if target is Target.TRADITIONAL:
        return convert("s2tw" if keep_words else "s2twp", text)
    return convert("tw2s" if keep_words else "tw2sp", text)
