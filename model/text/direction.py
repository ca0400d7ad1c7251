"""Tells which language a mixed text is in, by whose grammar it has."""

import regex

from model.language import Language
from model.text.chinese.words import CHINESE_GRAMMAR
from model.text.english.words import ENGLISH_GRAMMAR
from model.text.script import HAN, LATIN_WORD, LETTER

KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
THIRD_LETTER = r"[\p{L}--[\p{Latin}\p{Han}\p{Common}]]"
THIRD_SCRIPT = regex.compile(THIRD_LETTER, regex.V1)
THIRD_RUN = regex.compile(rf"(?:{THIRD_LETTER}[\p{{M}} ー・]*+)++", regex.V1)
CAPITALISED = r"[A-Z][\p{Latin}']*+"
TITLE = regex.compile(
    r'《[^《》\n]*+》|“[^“”\n]*+”|「[^「」\n]*+」|"[^"\n]*+"'
    rf"|(?<!\p{{Latin}}){CAPITALISED}(?::? (?:[a-z]{{1,4}} ){{0,2}}{CAPITALISED})++"
)
CLAUSE = regex.compile(r"[^\n,.;:!?，。；：！？]++")
RUN = regex.compile(r"\p{Han}\P{Latin}*+|\p{Latin}\P{Han}*+")
GRAMMAR_WEIGHT, TITLE_WEIGHT = 2, 1
FRAME_WEIGHT = 3  # a clause that opens with this much of one language only quotes the other


def weight(run: str) -> float:
    english = sum(
        GRAMMAR_WEIGHT if is_english_grammar(word) else 1 if word.islower() else 0.5
        for word in LATIN_WORD.findall(run)
    )
    return english + sum(GRAMMAR_WEIGHT if c in CHINESE_GRAMMAR else 0.6 for c in HAN.findall(run))


def is_english_grammar(word: str) -> bool:
    return word.lower() in ENGLISH_GRAMMAR and word != "of"


def grammar_count(text: str) -> int:
    english = sum(map(is_english_grammar, LATIN_WORD.findall(text)))
    return english + sum(character in CHINESE_GRAMMAR for character in text)


def script_of(run: str) -> Language:
    return Language.CHINESE if HAN.search(run) else Language.ENGLISH


def language_of(text: str) -> Language | None:
    """The language that a possibly mixed text is mainly in. None: it has no letter of either."""
    if not (HAN.search(text) and LATIN_WORD.search(text)):
        return script_of(text) if LETTER.search(text) else None
    weights = dict.fromkeys(Language, 0.0)
    if LETTER.search(untitled := TITLE.sub(" ", text)):
        for title in filter(LETTER.search, TITLE.findall(text)):
            weights[script_of(title)] += TITLE_WEIGHT
        text = untitled
    for clause in CLAUSE.findall(text):
        runs = RUN.findall(clause)
        is_framed = runs and grammar_count(runs[0]) and weight(runs[0]) >= FRAME_WEIGHT
        for run in runs:
            is_quoted = is_framed and script_of(run) is not script_of(runs[0])
            weights[script_of(run)] += (
                min(weight(run), GRAMMAR_WEIGHT) if is_quoted else weight(run)
            )
    return max((Language.CHINESE, Language.ENGLISH), key=weights.__getitem__)


def is_third_script(text: str) -> bool:
    """A name in another script, however long, leaves a sentence of ours what it is."""
    if not THIRD_SCRIPT.search(text):
        return False
    han, kana = HAN.findall(text), len(KANA.findall(text))
    untitled = TITLE.sub(" ", text)
    grammar, runs = grammar_count(untitled), len(THIRD_RUN.findall(untitled))
    if kana >= 2 and 4 * kana >= len(han):
        # Japanese has 的, 了 and 不 too, but most Simplified characters are not in its code page.
        simplified = sum(not character.encode("cp932", "ignore") for character in han)
        if han and grammar + simplified > runs:
            return False
        if not han and grammar >= max(runs, 1):
            return False
        return 2 * (len(han) + kana) > len("".join(LATIN_WORD.findall(text)))
    if grammar >= max(runs, 1):
        return False
    return len(THIRD_SCRIPT.findall(text)) > len(LETTER.findall(text)) + len(han)
