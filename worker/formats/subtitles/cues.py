"""Translates cues. A sentence that runs over several is translated whole, and spread over them."""

from dataclasses import dataclass

import regex

from model.text.direction import language_of
from model.text.english.words import ENGLISH_GRAMMAR
from model.text.script import LETTER
from worker.formats.context import Context
from worker.formats.entries import Entry
from worker.formats.subtitles.utterances import Utterance, group_lines, runs_on, words_of
from worker.formats.syntax.wrapping import ends_sentence, spread, unwrap

LONGEST_PAUSE_SECONDS = 2.5
SENTENCE_CHARACTERS = 400
PUNCTUATED_SHARE = 0.2
TRAILING_OFF = regex.compile(r"(?:\.\.\.|…+)$")
TAKING_UP = regex.compile(r"^(?:\.\.\.|…+) ?")
UNFINISHED = regex.compile(r"(?:[,，、]|n't|\bnever|不要|不能|别|把|被|和|因为|如果)$")
MAY_END = frozenset("it me you us them her that this there here now too please".split())


@dataclass(frozen=True)
class Cue:
    lines: list[str]
    line: int
    start: float
    end: float
    voice: str = ""  # only cues of one voice make a sentence


def seconds(time: str) -> float:
    clock, _, fraction = time.replace(",", ".").partition(".")
    parts = [int(part[:6]) for part in clock.split(":")[:3]]
    return sum(part * 60**n for n, part in enumerate(reversed(parts))) + float(f"0.{fraction or 0}")


def translate_cues(
    cues: list[Cue], context: Context, is_rolling: bool = False, may_wrap: bool = True
) -> list[list[str]]:
    """Rolling captions show each line in several cues, so there a line is translated alone."""
    kept = [
        context.entries.keep(Entry((f"{cue.start:.3f}", cue.voice), "\n".join(cue.lines), cue.line))
        for cue in cues
    ]
    said = [
        [
            Utterance(lines, cue.line, context)
            for lines in ([[line] for line in cue.lines] if is_rolling else group_lines(cue.lines))
        ]
        for cue in cues
    ]
    wanted = {u for own, entry in zip(said, kept, strict=True) if not entry for u in own}
    written: dict[Utterance, list[str]] = {}
    for sentence in sentences(cues, said, is_rolling):
        if wanted.intersection(sentence):
            for utterance, words in zip(sentence, translate(sentence, context), strict=True):
                written[utterance] = utterance.written(words, may_wrap and not is_rolling)
    results = []
    for cue, own, entry in zip(cues, said, kept, strict=True):
        new = entry.text.split("\n") if entry else [line for u in own for line in written[u]]
        is_doubled = context.options.bilingual and not entry and new != cue.lines
        results.append(new + cue.lines if is_doubled else new)
    return results


def sentences(cues: list[Cue], said: list[list[Utterance]], apart: bool) -> list[list[Utterance]]:
    endings = sum(ends_sentence(words_of(cue.lines[-1])) for cue in cues)
    is_punctuated = endings >= PUNCTUATED_SHARE * len(cues)
    found: list[list[Utterance]] = []
    latest: dict[str, tuple[Cue, list[Utterance]]] = {}
    for cue, own in zip(cues, said, strict=True):
        first, *others = own
        is_bilingual = len({language_of(utterance.words) for utterance in own} - {None}) > 1
        previous, sentence = latest.pop(cue.voice, (cue, []))
        is_next = previous.start < cue.start <= previous.end + LONGEST_PAUSE_SECONDS
        if sentence and is_next and not is_bilingual and continues(sentence, first, is_punctuated):
            sentence.append(first)
        else:
            found.append(sentence := [first])
        found += ([utterance] for utterance in others)
        if not apart and not is_bilingual:
            latest[cue.voice] = cue, found[-1] if others else sentence
    return found


def continues(sentence: list[Utterance], following: Utterance, is_punctuated: bool) -> bool:
    last, words = sentence[-1], TAKING_UP.sub("", following.words)
    is_short = sum(len(part.words) for part in [*sentence, following]) <= SENTENCE_CHARACTERS
    if not (is_short and last.is_plain and following.is_plain):
        return False
    if not (LETTER.search(last.words) and LETTER.search(words)):
        return False
    if TRAILING_OFF.search(last.words):
        return words[0].islower()
    if not runs_on(last.lines[-1], following.lines[0]) or last.words.endswith(")"):
        return False
    final_word = last.words.rpartition(" ")[2].lower()
    is_unfinished = UNFINISHED.search(last.words) or final_word in ENGLISH_GRAMMAR - MAY_END
    return bool(is_unfinished) or words[0].islower() or (is_punctuated and not words[0].isupper())


def translate(sentence: list[Utterance], context: Context) -> list[str]:
    """Each utterance's share of the translation."""
    parts = [utterance.words for utterance in sentence]
    for at in range(1, len(parts)):
        parts[at - 1 : at + 1] = TRAILING_OFF.sub("", parts[at - 1]), TAKING_UP.sub("", parts[at])
    source = unwrap(parts)
    if (translation := context.translate(source, sentence[0].line)) == source:
        return [utterance.words for utterance in sentence]
    shares = spread(translation, [len(part) for part in parts])
    return shares + shares[-1:] * (len(parts) - len(shares))  # too short to cut, it stays up
