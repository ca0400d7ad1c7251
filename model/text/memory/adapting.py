"""Fits an entry's translation to a sentence with other numbers, mentions or final punctuation."""

import regex

from model.language import Language
from model.text.english.inflection import Form, headwords, inflected
from model.text.english.words import ENGLISH_GRAMMAR
from model.text.memory.entries import MemoryEntry
from model.text.memory.keys import SLOT, ending_of, slots_of
from model.text.quantities.clock import changes_time

TO_CHINESE = str.maketrans(".!?~,;:", "。！？～，；：")
TO_ENGLISH = str.maketrans("。！？～，；：", ".!?~,;:")
NOUN_PHRASE = regex.compile(r"(?: ([A-Za-z]+)\b){1,3}")


def adapted(entry: MemoryEntry, sentence: str, into: Language) -> str | None:
    """None if a value has changed that the translation doesn't have as it was written: 三 for 3."""
    values: dict[str, str] = {}
    for old, new in zip(slots_of(entry.source), slots_of(sentence), strict=False):
        if values.setdefault(old, new) != new:
            return None
    changed = {old for old, new in values.items() if old != new}
    before, after = slots_of(entry.source), slots_of(entry.target)
    if any(before.count(old) != after.count(old) for old in changed):
        return None
    text = entry.target
    for slot in reversed(list(SLOT.finditer(text))):
        new, rest = values.get(slot[0], slot[0]), text[slot.end() :]
        if into is Language.ENGLISH and slot["number"] and (slot[0] == "1") != (new == "1"):
            rest = counted(rest, is_one=new == "1")
        text = text[: slot.start()] + new + rest
    if changed and changes_time(sentence, text, into):  # 晚上8点 can't become 晚上2点 for 2 pm
        return None
    return with_ending(text, ending_of(entry.source), ending_of(sentence), into)


def counted(english: str, is_one: bool) -> str:
    """Takes what follows a number, and makes its noun agree."""
    words = NOUN_PHRASE.match(english)
    spans: list[tuple[int, int]] = []
    for start, end in words.spans(1) if words else []:
        if english[start:end].lower() in ENGLISH_GRAMMAR:
            break
        kinds = headwords(english[start:end])
        if "NOUN" in kinds and not (spans and "ADJ" in kinds):
            spans.append((start, end))
    if not spans:
        return english
    start, end = spans[-1]
    noun = english[start:end]
    form = noun[0] + headwords(noun)["NOUN"][0][1:] if is_one else inflected(noun, Form.PLURAL)
    return english[:start] + form + english[end:]


def with_ending(text: str, old: str, new: str, into: Language) -> str:
    old, new = (ending.strip().translate(TO_ENGLISH) for ending in (old, new))
    if old == new:
        return text
    if into is Language.CHINESE:
        new = regex.sub(r"\.{2,}|…+", "……", new).translate(TO_CHINESE)
    return text.removesuffix(ending_of(text)) + new
