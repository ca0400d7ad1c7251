"""Gives a glossary's English word the form that its sentence needs: never "The game is crash"."""

import regex

from model.text.english.inflection import Form, headwords, inflected, phrase_spellings
from model.text.masks import MASK, Masks

BE_OR_HAVE = (
    r"(?:\b(?:am|is|are|was|were|be|been|being|gets?|got|getting|has|have|had)(?:n't)?"
    r"|'[smd]|'[rv]e)"
)
ADVERBS = r"(?: (?:not|never|just|already|also|still|all|always|so|too|very|\w+ly))*+ ?$"
AFTER_AUXILIARY = regex.compile(rf"(?i){BE_OR_HAVE}{ADVERBS}")
AFTER_SUBJECT = regex.compile(
    r"(?i)(?:\b(?:I|you|we|they|he|she|it|who)|\b(?:the|my|your|our|this) \w+"
    rf"|{MASK.pattern}){ADVERBS}"
)
AFTER_CONTINUING = regex.compile(r"(?i)\b(?:keeps?|kept|stop(?:s|ped)?) ?$")
AFTER_DETERMINER = regex.compile(
    r"(?i)\b(?:the|an?|my|your|our|this|no)(?: (?:big|new|last|first))? ?$"
)
AFTER_COUNT = regex.compile(
    r"(?i)(?<![\w.])(?:[2-9]|[0-9][0-9,]*[0-9]|two|three|four|five|six|seven|eight|nine|ten|many"
    r"|several|few|these|those|both)(?: more)? ?$"
)


def open_terms(source: str, masks: Masks) -> list[str]:
    """The masks of the terms that are words, not names. The model gets a try at those itself."""
    found = (mask for mask in MASK.findall(source) if masks[mask].original)
    return [mask for mask in found if masks[mask].text.islower() or masks[mask].text.isupper()]


def with_chinese(source: str, terms: list[str], masks: Masks) -> str:
    return MASK.sub(lambda m: masks[m[0]].original if m[0] in terms else m[0], source)


def uses(output: str, term: str) -> bool:
    forms = [term, *(spelling for form in Form for spelling in phrase_spellings(term, form))]
    return bool(regex.search(rf"(?i)(?<!\w)(?:{'|'.join(map(regex.escape, forms))})(?!\w)", output))


def inflect_terms(source: str, output: str, masks: Masks) -> None:
    """By the English before each term, and the particles around it in the Chinese."""
    for mask in MASK.finditer(output):
        span, before = masks[mask[0]], output[: mask.start()]
        if span.original and (form := form_of(span.text, before, *source.split(mask[0], 1))):
            span.text = inflected(span.text, form)


def form_of(term: str, before: str, chinese_before: str, chinese_after: str) -> Form | None:
    if AFTER_COUNT.search(before) and not term.endswith("s"):
        return Form.PLURAL
    head = term.split()[0]
    kinds = headwords(head)
    is_passive = bool(regex.search("被[^，。]{0,6}$", chinese_before))
    is_done = is_passive or chinese_after.startswith(("了", "过", "過"))
    is_going_on = bool(regex.search("(?:在|一直|老是|总是|總是)$", chinese_before))
    is_verb = head.lower() in kinds.get("VERB", ()) or (not kinds and (is_done or is_going_on))
    if not is_verb or term.istitle():
        return None
    if AFTER_DETERMINER.search(before):
        return None
    if AFTER_CONTINUING.search(before):
        return Form.GERUND
    if AFTER_AUXILIARY.search(before):
        if chinese_before.endswith(("是", "有")) and not is_going_on:
            return None  # a noun after all
        return Form.PARTICIPLE if is_done else Form.GERUND
    if AFTER_SUBJECT.search(before) and not regex.search(
        r"(?i)\b(?:did|do|does|can|will)\b", before
    ):
        return Form.PAST if is_done else None
    return None
