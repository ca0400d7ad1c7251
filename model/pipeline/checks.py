"""What can be seen to be wrong with a translation, without knowing the right one."""

from enum import Enum, auto

import regex

from model.language import Language
from model.pipeline.number_checks import NumberComparison
from model.pipeline.placeholders import TAG, Prompt
from model.text.english.words import ENGLISH_GRAMMAR, is_everyday
from model.text.markup.parser import has_markup
from model.text.negation import changes_negation
from model.text.quantities.bounds import reverses_bound
from model.text.quantities.clock import changes_time
from model.text.script import HAN, LATIN_RUN, LETTER


class Fault(Enum):
    PLACEHOLDERS = auto()
    MARKUP = auto()
    EMPTY = auto()
    LOOP = auto()
    NUMBER_LOST = auto()
    NUMBER_INVENTED = auto()
    TIME_CHANGED = auto()
    NAME_LOST = auto()
    NEGATION = auto()
    BOUND_REVERSED = auto()
    STUTTER = auto()
    SHORT = auto()
    UNTRANSLATED = auto()


# An output with one of these is never shown. The rest are shown, as doubtful, if no retry helps.
FATAL = frozenset(
    {
        Fault.PLACEHOLDERS,
        Fault.MARKUP,
        Fault.EMPTY,
        Fault.LOOP,
        Fault.NUMBER_LOST,
        Fault.TIME_CHANGED,
        Fault.NAME_LOST,
    }
)

# Both run on text with its spaces and commas removed.
LOOP = regex.compile(r"(\D)\1{5}|(\D{2,40}?)\2{2}")
# One character twice is a word (看看); three times it is a stutter, unless it laughs or cries.
STUTTER = regex.compile(r"(\p{Han}{2,12}|[a-z]{5,40})\1|(?![哈呵嘿嘻呜啊])(\p{Han})\2{2}")
ANY_REPEAT = regex.compile(r"(\w)\1{2}|(\w[\w ]{1,40}?)\W*\2")
SEPARATOR = regex.compile(r"[\s,，、]")
WORD = regex.compile(r"[\p{Latin}0-9']+")
MARKED_WORDS = regex.compile(r"<b[0-9]> ?([A-Z][a-z]+(?: [A-Z][a-z]+)+) ?</b")
ENGLISH_RUN = regex.compile(r"[a-z']+(?: [a-z']+)+")


def find_faults(prompt: Prompt, output: str, finished: bool, into: Language) -> set[Fault]:
    source, words = TAG.sub(" ", prompt.text), TAG.sub(" ", output).strip()
    squeezed = SEPARATOR.sub("", output.lower())
    numbers, source_size = NumberComparison(source, words), size(source)
    found = {
        Fault.PLACEHOLDERS: not prompt.is_kept_by(output),
        Fault.MARKUP: has_markup(TAG.sub("字", output)),
        Fault.EMPTY: not (
            LETTER.search(words) or regex.search("[0-9]", words) or is_filler(prompt)
        ),
        Fault.LOOP: not finished or has_loop(squeezed, source),
        Fault.NUMBER_LOST: numbers.loses_one(),
        Fault.NUMBER_INVENTED: numbers.invents_one(),
        Fault.TIME_CHANGED: changes_time(source, words, into),
        Fault.NAME_LOST: into is Language.ENGLISH and loses_latin_word(source, words),
        Fault.NEGATION: changes_negation(source, words, into),
        Fault.BOUND_REVERSED: reverses_bound(source, words, into),
        Fault.STUTTER: bool(STUTTER.search(squeezed) and not ANY_REPEAT.search(source.lower())),
        Fault.SHORT: source_size >= 5 and size(words) < 0.45 * source_size,
        Fault.UNTRANSLATED: is_untranslated(source, words, into)
        or copies_marked_words(prompt.text, output),
    }
    return {fault for fault, present in found.items() if present}


def size(text: str) -> float:
    """About how many words."""
    return len(WORD.findall(text)) + len(HAN.findall(text)) / 1.6


def is_filler(prompt: Prompt) -> bool:
    """In "the <x0>" there is rightly nothing to write but the placeholder."""
    words = regex.findall(r"\w+", TAG.sub(" ", prompt.text).lower())
    return bool(prompt.mask_of) and set(words) <= {"the", "a", "an"}


def has_loop(squeezed: str, source: str) -> bool:
    """A repeat of three or more, unless the source repeats itself too: "go go go"."""
    loop = LOOP.search(squeezed)
    return bool(loop and not regex.search(r"(.{1,40}?)\W*\1\W*\1", source.lower()))


def loses_latin_word(source: str, output: str) -> bool:
    return any(word not in output.lower() for word in LATIN_RUN.findall(source.lower()))


def copies_marked_words(source: str, output: str) -> bool:
    """The network takes a marked phrase with capitals for a name: <b0>Clay Oven</b0>."""
    phrases = MARKED_WORDS.findall(output) if HAN.search(output) else []
    return any(p in source and all(map(is_everyday, p.split())) for p in phrases)


def is_untranslated(source: str, output: str, into: Language) -> bool:
    if into is Language.ENGLISH:
        return bool(HAN.search(output))
    if not HAN.search(output):
        return bool(regex.search("[a-z]{4}|[a-z] [a-z]{2}", source)) and bool(LETTER.search(output))
    runs = ENGLISH_RUN.findall(output)
    return any(len(run.split()) > 2 or ENGLISH_GRAMMAR & set(run.split()) for run in runs)
