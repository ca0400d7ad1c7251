"""Measures whether a model can be trusted with placeholders."""

from model.decoding.sentence_translator import SentenceTranslator
from model.language import Language, Target
from model.pipeline.attempts import BEAM_WIDTH
from model.pipeline.draft import Draft
from model.pipeline.placeholders import Prompt
from model.text.glossary import Glossary
from model.training.shipped import dev_sets

TRUSTED_SHARE = 0.9


def share_kept(
    model: SentenceTranslator, into: Language, widths: tuple[int, ...] = (1, BEAM_WIDTH)
) -> float:
    """Of the chat set's lines that have any, by the first pass or by its retry with a beam."""

    def is_kept(prompt: Prompt) -> bool:
        found = (c for width in widths for c in model.decode([(prompt.text, into)], width)[0])
        return prompt.fits(model.vocabulary) and any(prompt.is_kept_by(c.text) for c in found)

    lines = []
    for pair in dev_sets()["chat"]:
        draft = Draft(pair.towards(into)[0], Target(into), Glossary())
        prompts = (segment.prompt(model.vocabulary) for segment in draft.waiting)
        if tagged := [prompt for prompt in prompts if prompt.mask_of]:
            lines.append(all(map(is_kept, tagged)))
    return sum(lines) / len(lines)
