"""Parses a Discord message into masked text."""

from collections import defaultdict
from dataclasses import dataclass

import regex

from model.text.markup import patterns
from model.text.markup.game_codes import GameCodes
from model.text.markup.tokens import STRAY
from model.text.masks import MASK, MASK_RANGE, Kind, Masks

LINK_END = r"""\]\((?:<[^<>\s]*+>|(?:[^\s()]|\([^\s()]*+\))++)(?: "[^"\n]*+")?\)"""
TOKEN = regex.compile(
    rf"(?P<wall>(?:^\s*+|(?<!\s)[^\S\n]*+\n\s*+){patterns.LINE_MARKERS}*+|(?<!\s)\s++\Z"
    rf"|{patterns.CODE_BLOCK})"
    rf"|(?P<name>{patterns.APOSTROPHE})"
    rf"|(?P<atom>{patterns.INLINE_CODE}|{patterns.DISCORD}|{patterns.URL}|{patterns.EMAIL}"
    rf"|{patterns.PATH}|(?!&#[0-9A-Fa-f]{{6}}[A-Z]){patterns.ENTITY})"
    rf"|(?P<code>{patterns.GAME_CODE})"
    rf"|(?P<atom>{patterns.FIELD}|{patterns.SHORTCODE}|{patterns.EMOTICON}|{patterns.EMOJI}"
    rf"|{patterns.HANDLE}|[{MASK_RANGE}\ud800-\udfff]++)"
    rf"|(?P<name>{patterns.NAME.pattern}|{patterns.UNMARKED})"
    rf"|(?P<wall>{patterns.ESCAPE})"
    rf"|(?P<html>{patterns.TAG})"
    r"|<(?=[a-zA-Z]{0,20}+\p{Han})(?P<argument>[\p{Han}a-zA-Z0-9]{1,40}+)>"  # /tp <玩家名>
    rf"|(?P<bracket>!?\[|{LINK_END}|\])"
    r"|(?P<run>\*++|_++|~~|\|\||`++)"
)
NEW_LINE = regex.compile(rf"{patterns.LINE_MARKERS}")
UNPRINTABLE = regex.compile(r"[\p{C}⁇�]")
PLAIN_CHINESE = regex.compile(r"[\p{Han}0-9，。、：；！？“”（）·]*+")


@dataclass
class Opener:
    key: str  # what may close it
    index: int  # where it stands among the pieces
    unused: str  # the part of its text that no closer has claimed yet
    masks: str = ""


class Parser:
    """One pass, with a stack of the markers that are still open."""

    def __init__(self, masks: Masks) -> None:
        self.masks = masks
        self.pieces: list[str] = []
        self.stack: list[Opener] = []
        self.waiting: dict[str, list[Opener]] = defaultdict(list)

    def parse(self, text: str) -> str:
        done, codes = 0, GameCodes(self.masks)
        for token in TOKEN.finditer(text):
            self.pieces.append(text[done : token.start()])
            done = token.end()
            if token["wall"] or token["run"] or token["html"] or token["bracket"]:
                codes.interrupt()
            if token["wall"]:
                self.pieces.append(self.masks.add(Kind.WALL, token[0]))
            elif token["atom"]:
                self.pieces.append(self.masks.add(Kind.ATOM, token[0]))
            elif token["code"]:
                self.pieces.append(codes.mask(token))
            elif token["run"]:
                self.take_run(token[0], text[token.start() - 1 : token.start()], text[done:][:1])
            elif token["html"]:
                self.take_marker(f"<{token['tag'].lower()}", token[0], bool(token["closing"]))
            elif token["argument"]:
                self.pieces.append(token["argument"].join(self.masks.add_pair("<", ">")))
            elif token["bracket"]:
                self.take_marker("[", token[0], token[0].startswith("]"))
            else:
                self.pieces.append(token[0])
        self.pieces.append(text[done:])
        while self.stack:
            self.drop_top()
        return "".join(self.pieces)

    def take_marker(self, key: str, marker: str, closing: bool) -> None:
        if not closing:
            self.open(key, marker)
        elif self.waiting[key]:
            self.close(key, len(self.waiting[key][-1].unused), marker)
        else:
            self.pieces.append(self.unpaired(key, marker))

    def take_run(self, run: str, before: str, after: str) -> None:
        """As in Discord, a doubled marker may have spaces inside it; a single one may not."""
        key = run[0]
        if key == "_" and not self.waiting[key] and self.follows_url():
            self.masks[self.pieces[-2]].text += run  # it closes nothing, so it ends the address
            return
        while run and self.waiting[key]:
            opening = self.waiting[key][-1].unused
            if len(opening) == len(run):
                closes = len(run) > 1 or not before.isspace()
            else:
                closes = max(len(opening), len(run)) > 2 and not before.isspace()
            if not closes:
                break
            size = min(len(opening), len(run))
            self.close(key, size, run[:size])
            run = run[size:]
        if run and key != "`" and (len(run) > 1 or after.strip()):
            self.open(key, run)
        else:
            self.pieces.append(run)

    def follows_url(self) -> bool:
        last = self.pieces[-2] if len(self.pieces) > 1 and not self.pieces[-1] else ""
        return self.masks.kind(last) is Kind.ATOM and "://" in self.masks[last].text

    def open(self, key: str, marker: str) -> None:
        opener = Opener(key, len(self.pieces), marker)
        self.pieces.append("")
        self.stack.append(opener)
        self.waiting[key].append(opener)

    def close(self, key: str, size: int, marker: str) -> None:
        opener = self.waiting[key][-1]
        while self.stack[-1] is not opener:
            self.drop_top()
        first, last = self.masks.add_pair(opener.unused[-size:], marker)
        opener.unused, opener.masks = opener.unused[:-size], first + opener.masks
        self.pieces.append(last)
        if not opener.unused:
            self.drop_top()

    def drop_top(self) -> None:
        opener = self.stack.pop()
        self.waiting[opener.key].pop()
        self.pieces[opener.index] = self.unpaired(opener.key, opener.unused) + opener.masks

    def unpaired(self, key: str, marker: str) -> str:
        """A lone tag or link end is an atom. Other markers are left for `mask_leftovers`."""
        if marker and (key.startswith("<") or marker.startswith("](")):
            return self.masks.add(Kind.ATOM, marker)
        return marker


def mask_markup(text: str, masks: Masks) -> str:
    """Masks line structure, code, Discord's tokens, addresses, emoji and paired markers."""
    return Parser(masks).parse(text)


def has_markup(text: str) -> bool:
    """Whether Discord would read more than words in this. Names count as words."""
    if MASK.search(text) or NEW_LINE.match(text) or UNPRINTABLE.search(text):
        return True
    if PLAIN_CHINESE.fullmatch(text):  # as most is, and quicker than to parse it
        return False
    masks = Masks()
    words = patterns.NAME.sub("", mask_markup(text, masks))
    return bool(masks.spans or STRAY.search(words) or regex.search("[<>]", words))
