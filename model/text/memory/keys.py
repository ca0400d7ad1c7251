"""What two sentences have in common if they are the same sentence.

A server's memory is indexed by these keys, so a change here is a change of its stored format.
"""

import unicodedata

import regex

from model.text.chinese.conversion import simplified_characters, to_simplified
from model.text.masks import MASK_RANGE
from model.text.normalise import tidy_typing

# What may differ between two sentences that match. Each group's name stands for it in the key.
SLOT = regex.compile(
    r"(?P<opening><[A-Za-z][A-Za-z0-9]*+(?: [^<>]*+(?<!/))?>)|(?P<closing></[A-Za-z][A-Za-z0-9]*+>)"
    r"|(?P<link>(?:https?://|\bwww\.)[!#-'*-;=?-\\^-{}~]+(?<![.,:;!?'*_~]))"
    r"|(?P<token><(?:[@#:/]|a:|t:|id:|x[0-9]|https?:)[^<>]*+>|`[^`\n]++`(?![a-z])|(?<!\w)@[A-Za-z_][A-Za-z0-9_]*+"
    rf"|\{{\{{[^{{}}]*+\}}\}}|[$%]?\{{[^{{}}]*+\}}|[{MASK_RANGE}]"
    r"|(?<![0-9])%(?:[A-Za-z_]{2,}+%|(?:\(\w+\)|[0-9]\$)?[0-9.]*+l{0,2}[A-Za-z@]|[0-9]))"
    r"|(?P<number>(?<![A-Za-z0-9_.])[0-9]++(?:[.,:][0-9]++)*+(?!st|nd|rd|th|_))"
)
KINDS = {"opening": "\x01", "closing": "\x02", "link": "\x03", "token": "\x03", "number": "\x04"}
ENDING = regex.compile(r"(?r)[.!?…~,;:。！？～，；：\s]*+$")
PLAIN_MARKS = str.maketrans("‘’“”「」『』、。", "''\"\"\"\"'',.")
NO_SPACE = regex.compile(r"(?<!\p{Latin}) | (?!\p{Latin})|(?<=n)'(?=t\b)")


def slots_of(text: str) -> list[str]:
    return [slot[0] for slot in SLOT.finditer(text)]


def ending_of(text: str) -> str:
    ending = ENDING.match(text)
    return ending[0] if ending else ""


def keys_of(sentence: str) -> list[str]:
    """Traditional Chinese may have two: as it is written, and with the mainland's phrasing."""
    text = SLOT.sub(lambda slot: KINDS[str(slot.lastgroup)], tidy_typing(sentence))
    text = unicodedata.normalize("NFKC", text.removesuffix(ending_of(text))).casefold()
    text = NO_SPACE.sub("", " ".join(text.translate(PLAIN_MARKS).split()))
    if text.isascii() or (simplified := simplified_characters(text)) == text:
        return [text]
    return list(dict.fromkeys([simplified, simplified_characters(to_simplified(text))]))
