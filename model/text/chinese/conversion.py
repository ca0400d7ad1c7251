"""Converts between Simplified and Traditional Chinese, with OpenCC."""

from functools import cache
from itertools import groupby

import regex
from opencc import OpenCC

from model.language import Target
from model.text.chinese.words import words_of

PUBLISHING = "发布"  # OpenCC's phrasing for it, 釋出, is right only of software
HAN_RUN = regex.compile(r"\p{Han}+")
SHORT_RUN = regex.compile(r"\p{Han}{1,500}")


@cache
def converter(name: str) -> OpenCC:
    return OpenCC(name)


def convert(name: str, text: str) -> str:
    # OpenCC stops at a NUL and refuses a lone surrogate, so it is given the Chinese runs only.
    converted = HAN_RUN.sub(lambda run: str(converter(name).convert(run[0])), text)
    # Coming from Taiwan's characters, it takes the 么 of a Simplified 什么 for 幺.
    return converted if "幺" in text else converted.replace("幺", "么")


@cache
def simplified_character(character: str) -> str:
    simplified = convert("tw2s", character)
    return simplified if len(simplified) == 1 else character


def simplified_characters(text: str) -> str:
    """One character for one, so that offsets hold."""
    return HAN_RUN.sub(lambda run: "".join(map(simplified_character, run[0])), text)


def convert_by_words(name: str, text: str) -> str:
    """OpenCC alone finds its phrases across words: 数组 (an array) in 少数组织."""

    def convert_run(run: regex.Match[str]) -> str:
        pieces, start, whole = [], 0, convert(name, run[0])
        words = words_of(simplified_characters(run[0]))
        # Single characters stay together, since their neighbours are all that tells their sense.
        for single, sizes in groupby(map(len, words), lambda size: size == 1):
            for size in [sum(sizes)] if single else sizes:
                word, start = run[0][start : start + size], start + size
                phrased = convert(name, word)
                # OpenCC may know a longer word than jieba: 比特币 keeps its 比特.
                is_right = phrased in whole and PUBLISHING not in word
                pieces.append(phrased if is_right else convert(name.removesuffix("p"), word))
        return "".join(pieces)

    return SHORT_RUN.sub(convert_run, text)


def is_traditional(text: str) -> bool:
    if convert("t2s", text) != text:
        return True
    # Both scripts have 著, but only Taiwan writes it for 着.
    return "著" in text and convert("tw2s", text).count("著") < text.count("著")


def to_simplified(text: str) -> str:
    """Traditional text also has Taiwan's phrasing replaced (滑鼠 to 鼠标); Simplified is kept."""
    return convert_by_words("tw2sp", text) if is_traditional(text) else text


def to_traditional(text: str) -> str:
    return convert_by_words("s2twp", text)


def respell(text: str, target: Target, *, keep_words: bool = False) -> str:
    """Puts Chinese that a person wrote into the target's script, unless it is in it already."""
    if target is Target.ENGLISH or is_traditional(text) == (target is Target.TRADITIONAL):
        return text
    if target is Target.TRADITIONAL:
        return convert_by_words("s2tw" if keep_words else "s2twp", text)
    return convert_by_words("tw2s" if keep_words else "tw2sp", text)
