"""Spells a Chinese message in pinyin, with its markup as it was: spoilers stay covered."""

from collections.abc import Iterator

import regex
from pypinyin import Style, lazy_pinyin
from pypinyin.constants import PHRASES_DICT

from model.language import Target
from model.text.chinese.conversion import HAN_RUN, convert
from model.text.chinese.words import tagged_words
from model.text.markup.parser import mask_markup
from model.text.markup.tokens import mask_leftovers
from model.text.masks import Masks
from model.text.typography import typeset

Tagged = tuple[str, str]  # a word, and jieba's tag for its part of speech
NO_WORD = ("", "")
BY_CONTEXT = regex.compile("([长得地])")
OBTAINING = regex.compile("^得.|[获取赢难所心应不]得")
SUBJECT_OR_ADVERB = regex.compile(r"[我你您他她它咱们就还也都总可必须非真又先才只是天在]$")


def to_pinyin(message: str) -> str:
    masks = Masks()
    text = mask_leftovers(mask_markup(message, masks), masks)
    # The dictionaries know which reading a word takes only in Simplified.
    text = HAN_RUN.sub(lambda run: f" {' '.join(syllables(convert('tw2s', run[0])))} ", text)
    return masks.unmask(typeset(text, Target.ENGLISH, masks))


def syllables(han: str) -> Iterator[str]:
    words = [part for word in tagged_words(han) for part in parts_of(word)]
    for before, (word, _), after in zip(
        [NO_WORD, *words], words, [*words[1:], NO_WORD], strict=False
    ):
        if BY_CONTEXT.fullmatch(word):
            yield reading(before, word, after)
        else:
            yield from lazy_pinyin(word, Style.TONE)


def parts_of(tagged: Tagged) -> list[Tagged]:
    """jieba takes 跑得快 and 慢慢地 for words, for which pypinyin has no reading."""
    word, tag = tagged
    is_noun = tag.startswith("n") and "得" not in word
    if word in PHRASES_DICT or is_noun or OBTAINING.search(word):
        return [tagged]
    return [(part, tag) for part in BY_CONTEXT.split(word) if part]


def reading(before: Tagged, word: str, after: Tagged) -> str:
    (previous, previous_tag), (following, following_tag) = before, after
    if word == "长":
        grows = regex.match("[了得大出着高胖满成在到]", following) and previous_tag[:1] not in "dz"
        return "zhǎng" if grows or following == "得" else "cháng"
    if word == "地":
        is_manner = previous and (len(previous) > 1 or previous_tag[:1] in "adz")
        is_place = previous_tag[:1] in "mqrp" or not following or following_tag[0] in "fu"
        return "de" if is_manner and not is_place else "dì"
    if (following[:1] in ("了", "分", "奖") and previous_tag[:1] != "v") or following_tag == "m":
        return "dé"
    is_after_subject = (
        not previous or previous_tag[:1] in "rnt" or SUBJECT_OR_ADVERB.search(previous)
    )
    return "děi" if is_after_subject and following else "de"
