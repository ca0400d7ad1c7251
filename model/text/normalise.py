"""Turns what people type into what the network was trained on."""

import re
import unicodedata

import regex

from model.decoding.protocols import Vocabulary
from model.language import Language
from model.text.chinese.conversion import to_simplified
from model.text.english.words import ENGLISH_GRAMMAR
from model.text.markup.patterns import APOSTROPHE
from model.text.masks import MASK_RANGE
from model.text.splitting import ABBREVIATED

# Full-width letters and digits, and every kind of space. One character for one, so offsets hold.
NARROW = {
    **{ord(c) + 0xFEE0: c for c in map(chr, range(0x21, 0x7F)) if c.isalnum() or c in "%+-=&/."},
    **dict.fromkeys(map(ord, "\t\xa0\u1680\u202f\u205f\u3000"), " "),
    **dict.fromkeys(range(0x2000, 0x200B), " "),
}
STRAIGHT = str.maketrans("‘’“”，！？：；（）。～", "''\"\",!?:;().~")
CORNERS = str.maketrans("「」『』", "“”‘’")
TYPED_APOSTROPHE = regex.compile(rf"{APOSTROPHE}|(?<=\p{{Latin}})[´ʼ′](?=\p{{Latin}})|(?<=s)[´ʼ]")
INVISIBLE = regex.compile(
    r"(?<=[\p{Latin}\p{Han}'])[\xad\u200b-\u200d\u2060\ufeff]++(?=[\p{Latin}\p{Han}'])"
)
WORD = re.compile("[A-Za-z]+")
STRETCHED = re.compile(r"([a-z])\1\1")


def tidy_typing(masked: str) -> str:
    """Makes apostrophes of their look-alikes, and drops invisible characters inside words."""
    return INVISIBLE.sub("", TYPED_APOSTROPHE.sub("'", masked))


def narrow(text: str) -> str:
    return text.translate(NARROW)


def for_network(text: str, language: Language, vocabulary: Vocabulary) -> str:
    text = unicodedata.normalize("NFC", text)
    if language is Language.CHINESE:
        text = to_simplified(text).translate(CORNERS)
        # A space between two Chinese words stands for a comma; any other is padding.
        text = regex.sub(r"(?<=\p{Han}) +(?!\p{Han})|(?<!\p{Han}| ) +(?=\p{Han})", "", text)
        text = regex.sub(rf" ?([{MASK_RANGE}]) ?", r"\1", text)
    else:
        text = regex.sub(r"(?<=[，！？：；。])(?=\p{Latin})", " ", text).translate(STRAIGHT)
        text = regex.sub(r"(?<=[a-z]{2}[,.;!?])(?=\p{Latin}(?!\.))", " ", text)  # tired.See
        text = regex.sub(r"(?<=[a-z]{2})&(?=[a-z]{2})", " and ", text)
        text = regex.sub(r"(?<=[a-z])\((e?s)\)", r"\1", ABBREVIATED.sub("", text))
        shouting = text.isupper() and len(regex.findall("[A-Z]", text)) > 4
        text = WORD.sub(lambda m: plain_word(m[0], shouting, vocabulary), text.replace("…", "..."))
    return " ".join(text.split())


def plain_word(word: str, shouting: bool, vocabulary: Vocabulary) -> str:
    """Undoes SHOUTING and streeetching. The vocabulary knows which spelling is the usual one."""
    cost = vocabulary.count_pieces
    if word.isupper() and word != "I":
        lower = word.lower()
        if shouting:
            word = lower if cost(lower) <= cost(word) or lower in ENGLISH_GRAMMAR else word
        elif cost(lower) == 1 < cost(word) and (len(word) > 3 or lower in ("not", "all", "and")):
            word = lower
    if STRETCHED.search(word) and not regex.fullmatch("w+|[ivx]+", word):
        single, double = (regex.sub(r"([a-z])\1{2,}", keep, word) for keep in (r"\1", r"\1\1"))
        # On a tie "goood" is "good", but "sooo" is "so".
        word = min(
            (single, double) if single.lower() in ("so", "no") else (double, single), key=cost
        )
    return word
