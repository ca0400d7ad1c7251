"""The letters of each language."""

import regex

HAN = regex.compile(r"\p{Han}")
LATIN_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?")
LATIN_RUN = regex.compile(r"\p{Latin}{2,}(?:[ '-]\p{Latin}+)*")
LETTER = regex.compile(r"[\p{Latin}\p{Han}]")
