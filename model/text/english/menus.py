"""Finds a path through menus in an English sentence: Settings > Privacy > Blocked users."""

import regex

from model.text.english.words import ENGLISH_GRAMMAR

ARROW = regex.compile(r"( *+(?:[-=]{0,2}>|→) *+)")
NOT_GRAMMAR = rf"(?!(?:{'|'.join(sorted(ENGLISH_GRAMMAR | {'menu', 'tab', 'page'}))})\b)"
CAPITALISED = r"[A-Z][A-Za-z'-]*+"
FIRST_STEP = rf"(?<=[a-z,:] ){CAPITALISED}(?: (?:& )?{CAPITALISED}){{0,2}}"
STEP = rf"{CAPITALISED}(?: (?:& )?[A-Za-z'-]++){{0,3}}"
LAST_STEP = rf"{CAPITALISED}(?: (?:& )?{NOT_GRAMMAR}[A-Za-z'-]++){{0,2}}"
MENU_PATH = regex.compile(
    rf"{FIRST_STEP}(?:{ARROW.pattern}{STEP}){{0,8}}{ARROW.pattern}{LAST_STEP}"
)
