"""Shows masks to the network as the placeholder tokens that it was trained on."""

from dataclasses import dataclass

import regex

from model.decoding.protocols import Vocabulary
from model.language import Language
from model.text.markup.patterns import GAME_CODE, UNNUMBERED_FIELD
from model.text.masks import MASK, Kind, Masks

TAG = regex.compile(r"</?[xb][0-9]+>")
ORDERED = regex.compile(f"{UNNUMBERED_FIELD}|{GAME_CODE}")
TAGS = [*(f"<x{n}>" for n in range(8)), *(f"<{end}b{n}>" for n in range(4) for end in ("", "/"))]


@dataclass(frozen=True)
class Prompt:
    text: str
    mask_of: dict[str, str]  # by tag, in source order
    masks: Masks

    @classmethod
    def of(cls, masked: str, language: Language, masks: Masks) -> "Prompt":
        tag_of: dict[str, str] = {}
        atoms = pairs = 0
        for mask in MASK.findall(masked):
            if masks.kind(mask) is Kind.OPEN:
                tag_of[mask], tag_of[masks[mask].partner] = f"<b{pairs}>", f"</b{pairs}>"
                pairs += 1
            elif masks.kind(mask) is not Kind.CLOSE:
                tag_of[mask] = f"<x{atoms}>"
                atoms += 1
        text = MASK.sub(lambda m: tag_of[m[0]], masked)
        if pairs and language is Language.ENGLISH:
            text = space_tags(text)
        return cls(text, {tag: mask for mask, tag in tag_of.items()}, masks)

    def fits(self, vocabulary: Vocabulary) -> bool:
        return all(tag in vocabulary for tag in self.mask_of)

    def is_kept_by(self, output: str) -> bool:
        """Each tag once and inside the same pair as before, no pair empty, fields in order."""
        if sorted(TAG.findall(output)) != sorted(self.mask_of):
            return False
        if not self.mask_of:
            return True
        if regex.search(r"<b\d>[^\w<]*</b\d>", output):
            return False
        return parents(output) == parents(self.text) and self.fields(output) == self.fields(
            self.text
        )

    def fields(self, text: str) -> list[str]:
        return [
            tag for tag in TAG.findall(text) if ORDERED.search(self.masks.unmask(self.mask_of[tag]))
        ]

    def restore(self, output: str) -> str:
        if not self.mask_of:
            return output
        # Two atoms that the translation brought together must not run into each other.
        output = regex.sub(r"(?<=<x\d>(?:</b\d>)*)(?=(?:<b\d>)*<x\d>)", " ", output)
        return TAG.sub(lambda m: self.mask_of[m[0]], output)


def space_tags(english: str) -> str:
    """A space after an opening tag lets the first word keep its word-start piece."""
    return regex.sub(r" (</b\d+>)", r"\1", regex.sub(r"(<b\d+>) ?", r"\1 ", english))


def parents(text: str) -> dict[str, str] | None:
    """For each tag, the pair that encloses it. None if the pairs are not well nested."""
    found, stack = {}, [""]
    for tag in TAG.findall(text):
        if tag.startswith("</"):
            if stack.pop() != tag.replace("/", ""):
                return None
            continue
        found[tag] = stack[-1]
        if tag.startswith("<b"):
            stack.append(tag)
    return found
