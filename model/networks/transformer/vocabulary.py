"""Text to ids and back, by a Marian checkpoint's SentencePiece files and vocab.json."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

from model.decoding.protocols import Example
from model.language import Language
from model.networks.checkpoint import CheckpointError

TARGET_TOKENS = {Language.CHINESE: ">>cmn_Hans<<", Language.ENGLISH: ">>eng<<"}


class Shortlist(NamedTuple):
    """The pieces that Chinese mostly needs: all but those of two or more Latin letters."""

    chinese_id: int  # the token that starts a source to be put into Chinese
    ids: list[int]
    letters: int  # how many of the first ones are single letters


class MarianVocabulary:
    def __init__(self, folder: Path) -> None:
        try:
            self.source = SentencePieceProcessor(model_proto=(folder / "source.spm").read_bytes())
            self.target = SentencePieceProcessor(model_proto=(folder / "target.spm").read_bytes())
            self.ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
            self.unknown_id, self.end_id = self.ids["<unk>"], self.ids["</s>"]
        except (OSError, RuntimeError, ValueError, KeyError, TypeError) as error:
            raise CheckpointError(folder, "its vocabulary files are damaged") from error
        self.pieces = {number: piece for piece, number in self.ids.items()}
        # A checkpoint with no target token at all is a one-way model, and needs none.
        self.prefixes = {
            language: [self.ids[token]] if token in self.ids else []
            for language, token in TARGET_TOKENS.items()
        }
        self.languages = [language for language in Language if self.prefixes[language]]

    def shortlist(self) -> Shortlist:
        by_letters: dict[int, list[int]] = defaultdict(list)
        for piece, number in self.ids.items():
            is_tag = piece.startswith("<") and piece.endswith(">")
            by_letters[0 if is_tag else len(re.findall("[A-Za-z]", piece))].append(number)
        (chinese_id,) = self.prefixes[Language.CHINESE]
        return Shortlist(chinese_id, by_letters[1] + by_letters[0], len(by_letters[1]))

    def __contains__(self, piece: str) -> bool:
        return piece in self.ids

    def count_pieces(self, text: str) -> int:
        return len(self.source.encode(text))

    def encode(self, text: str, into: Language) -> list[int]:
        pieces = self.source.encode(text, out_type=str)
        ids = [self.ids.get(piece, self.unknown_id) for piece in pieces]
        return [*self.prefixes[into], *ids, self.end_id]

    def example(self, source: str, target: str, into: Language) -> Example:
        pieces = self.target.encode(target, out_type=str)
        ids = [self.ids.get(piece, self.unknown_id) for piece in pieces]
        return self.encode(source, into), [*ids, self.end_id]

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self.target.decode_pieces([self.pieces.get(i, "<unk>") for i in ids])
        # A piece that only the source side knows keeps its word-start mark.
        return text.replace("▁", " ").strip()
