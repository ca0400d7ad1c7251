"""Whether a token with symbols in it is still words and numbers: and/or, 10-15%, tired.See."""

from itertools import pairwise

import regex

from model.text.english.words import ENGLISH_GRAMMAR, frequency, is_everyday
from model.text.masks import MASK, MASK_RANGE, Masks

FIGURE = r"(?:[0-9]{1,2}(?::[0-9]{2}){1,2}|(?:[0-9]{1,3}(?:,[0-9]{3})++|[0-9]++)(?:\.[0-9]++)?)"
AMOUNT = rf"\p{{Sc}}?{FIGURE}(?:[%\p{{Sc}}]|°[CF]?|[ap]\.m|\p{{Latin}}*+)"
PIECE = regex.compile(
    rf"(?P<number>(?:^[-+~])?(?:\p{{Sc}}?{FIGURE}(?:%|[ap]m|k)?[-~])?{AMOUNT}(?:\+$)?(?![0-9]))"
    rf"|[\p{{Latin}}\p{{M}}0-9]++|[{MASK_RANGE}]"
)
SET_PHRASE = regex.compile(
    r"(?i)(?:[a-z]\.)++[a-z]|ph\.d|w/o?|b/c|[a-z]&[a-z]s?|[a-z]++\(e?s"  # e.g., Q&A, file(s)
    r"|[-&/%\p{Sc}]|--|°[CF]?"
)
PAUSE = regex.compile(r"""["')\]]*+(?:[,;!?]++|\.{2,}+|--)["'(]*+|[)\]]:?|\|""")
SENTENCE_STARTER, VERY_COMMON, COMMON = 5.8, 5.0, 4.5  # Zipf frequencies


def is_prose(token: str, masks: Masks) -> bool:
    """The token comes without the punctuation at its edges."""
    if SET_PHRASE.fullmatch(token):
        return True
    pieces = list(PIECE.finditer(token))
    if not pieces or pieces[0].start() or pieces[-1].end() < len(token):
        return False
    return all(
        joins_words(left[0], token[left.end() : right.start()], right[0], token, len(pieces), masks)
        for left, right in pairwise(pieces)
    )


def stands_apart(piece: str, masks: Masks) -> bool:
    """An emoji, a mention or a piece of code, which people type straight against a word."""
    return bool(MASK.match(piece)) and not regex.match(r"[!-;=-_a-~]", masks[piece].text)


def joins_words(left: str, joint: str, right: str, token: str, count: int, masks: Masks) -> bool:
    """`count` is how many pieces the token has."""
    pair = (left, right)
    atoms = [piece for piece in pair if MASK.match(piece)]
    if any(stands_apart(atom, masks) for atom in atoms):
        return len(atoms) == 1 and bool(regex.fullmatch(r"""[-"'’()\[\],.:;!?~|]*+""", joint))
    if joint in ("'", "’"):
        return right.isalpha()
    if not (words := [piece for piece in pair if piece[0].isalpha()]):
        return False
    are_everyday = all(map(is_everyday, words))
    match joint:
        case "":
            return (are_everyday and min(map(len, words)) > 1) or right == "I"
        case "-" if not (right[0].isalpha() or atoms):
            return left.islower() and are_everyday  # top-10, but not UTF-8
        case "-":
            return any(map(is_everyday, words))
        case ".":
            return token.count(".") == 1 and are_everyday and starts_sentence(left, right)
        case ":":
            return token.count(":") == 1 and are_everyday and left.istitle()
        case "/" | "&" if count > 2 and token.count(joint) > 1:
            is_list = all(word.istitle() or frequency(word) >= VERY_COMMON for word in words)
            return is_list and are_everyday and not atoms and min(map(len, words)) > 1
        case "/" | "&":
            return not atoms and are_everyday and min(map(len, words)) > 1
    return bool(PAUSE.fullmatch(joint)) and (are_everyday or (joint == "," and len(left) > 1))


def starts_sentence(before: str, word: str) -> bool:
    """After a full stop with no space. Many short words are also top-level domains: t.me."""
    if word.lower() in ENGLISH_GRAMMAR:
        return word.istitle() or word == "i" or len(word) > 2
    if MASK.match(before):
        return word.istitle()
    return word.istitle() and frequency(word) >= (COMMON if before.islower() else SENTENCE_STARTER)
