"""Rewrites a Simplified message in Traditional, with its markup and code as they were."""

from model.language import Target
from model.text.glossary import Glossary, Term
from model.text.markup import mask_markup
from model.text.masks import Kind, Masks
from model.text.script import HAN, convert, to_traditional


def in_traditional(message: str, terms: tuple[Term, ...]) -> str:
    """A glossary's words change their characters, but not to Taiwan's phrasing."""
    masks = Masks()
    own_words = Glossary(Term(side, "") for term in terms for side in term if HAN.search(side))
    text = own_words.mask(mask_markup(message, masks), Target.TRADITIONAL, masks)
    for span in masks.spans.values():
        if span.kind is Kind.TERM:
            span.text = convert("s2tw", span.text)
    return masks.unmask(to_traditional(text))
