"""Spells a Chinese message in pinyin, with its markup as it was: spoilers stay covered."""

import regex
from pypinyin import Style, lazy_pinyin

from model.language import Target
from model.text.markup import mask_leftovers, mask_markup
from model.text.masks import Masks
from model.text.script import convert
from model.text.typography import typeset


def to_pinyin(message: str) -> str:
    masks = Masks()
    text = mask_leftovers(mask_markup(message, masks), masks)
    # pypinyin knows which reading a word takes only in Simplified.
    text = regex.sub(
        r"\p{Han}+", lambda m: f" {' '.join(lazy_pinyin(convert('tw2s', m[0]), Style.TONE))} ", text
    )
    return masks.unmask(typeset(text, Target.ENGLISH, masks))
