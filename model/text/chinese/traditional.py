"""Rewrites a Simplified message in Traditional, with its markup and code as they were."""

from model.language import Target
from model.text.chinese.conversion import convert_by_words, to_traditional
from model.text.glossary import Glossary, Term
from model.text.markup.parser import mask_markup
from model.text.masks import Kind, Masks
from model.text.script import HAN


def in_traditional(message: str, terms: tuple[Term, ...]) -> str:
    """A glossary's words change their characters, but not to Taiwan's phrasing."""
    masks = Masks()
    own_words = Glossary(Term(side, "") for term in terms for side in term[:2] if HAN.search(side))
    text = own_words.mask(mask_markup(message, masks), Target.TRADITIONAL, masks)
    for span in masks.spans.values():
        if span.kind is Kind.TERM:
            span.text = convert_by_words("s2tw", span.text)
    return masks.unmask(to_traditional(text))
