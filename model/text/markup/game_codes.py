"""Masks the codes that games put into their text, often with no space before the next word."""

import regex

from model.text.english.words import frequency
from model.text.markup import patterns
from model.text.masks import Kind, Masks

RESET, COLOUR, BREAK = map(
    regex.compile, (patterns.RESET_CODE, patterns.COLOUR_CODE, patterns.BREAK_CODE)
)
LETTERS = regex.compile("[A-Za-z]{0,40}")
INITIALS = regex.compile(r"(?<=\b[A-Za-z]|[0-9](?=&[0-9])|[A-Z](?=&[A-Z]))&\w\b")  # Q&A, 1&2, AT&T


def is_code(token: regex.Match[str]) -> bool:
    """The &c of "&cYou" is a colour, but "cats&dogs" has none, and "Mods\\New" no line break."""
    code, text = token[0], token.string
    if len(code) > 2 or code[0] not in "&\\":
        return True
    follows_code = text[max(0, token.start() - 2)] == "&"
    if INITIALS.match(text, token.start()) and not follows_code:
        return False
    if text.startswith("=", token.end()):
        return False  # a=1&b=2
    letters = LETTERS.match(text, token.end())
    assert letters
    rest = letters[0]
    if not code[1].isalpha() or not rest or rest[0].isupper():
        return True
    if code[0] == "&" and code[1].isupper():
        return False  # a shortcut, as in "&File"
    return frequency(rest) >= frequency(code[1] + rest)


class GameCodes:
    """A style and its reset become a pair, so that the sentence around them stays whole."""

    def __init__(self, masks: Masks) -> None:
        self.masks = masks
        self.is_styled = False
        self.opening = ""  # the mask of a style that a reset may still close
        self.last_end = -1

    def mask(self, token: regex.Match[str]) -> str:
        code = token[0]
        if not is_code(token):
            return code
        is_adjacent, self.last_end = token.start() == self.last_end, token.end()
        if RESET.fullmatch(code):
            return self.reset(code, is_adjacent)
        if BREAK.fullmatch(code) or (code[0] == "$" and "(" not in code):
            self.interrupt()
            return self.masks.add(Kind.WALL, code)
        if not (is_colour := bool(COLOUR.fullmatch(code))) and code[0] != "$":
            return self.masks.add(Kind.ATOM, code)  # it stands for a value
        if is_adjacent and self.opening and self.opening == self.masks.latest:
            self.masks[self.opening].text += code
            return ""
        mask = self.masks.add(Kind.WALL if is_colour else Kind.ATOM, code)
        # Words that move across a second style would change their colour.
        self.opening, self.is_styled = "" if self.is_styled else mask, True
        return mask

    def reset(self, code: str, is_adjacent: bool) -> str:
        mask = self.masks.add(Kind.WALL, code)
        if self.opening and not is_adjacent:
            self.masks.pair(self.opening, mask)
        self.opening, self.is_styled = "", False
        return mask

    def interrupt(self) -> None:
        """Other markup has come, which a pair must not cross."""
        self.opening = ""
