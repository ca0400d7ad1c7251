"""Text to ids and back, by a Marian checkpoint's SentencePiece files and vocab.json."""

import json
from collections.abc import Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from model.decoding.protocols import Example
from model.language import Language
from model.networks.checkpoint import TARGET_IDS, CheckpointError

TARGET_TOKENS = {Language.CHINESE: ">>cmn_Hans<<", Language.ENGLISH: ">>eng<<"}


class MarianVocabulary:
    def __init__(self, folder: Path) -> None:
        try:
            self.source = SentencePieceProcessor(model_proto=(folder / "source.spm").read_bytes())
            self.target = SentencePieceProcessor(model_proto=(folder / "target.spm").read_bytes())
            self.ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
            self.target_ids = self.ids
            if (folder / TARGET_IDS).exists():
                self.target_ids = json.loads((folder / TARGET_IDS).read_bytes())
            self.unknown_id, self.end_id = self.ids["<unk>"], self.ids["</s>"]
        except (OSError, RuntimeError, ValueError, KeyError, TypeError) as error:
            raise CheckpointError(folder, "its vocabulary files are damaged") from error
        self.pieces = {number: piece for piece, number in self.target_ids.items()}
        # A checkpoint with no target token at all is a one-way model, and needs none.
        self.prefixes = {
            language: [self.ids[token]] if token in self.ids else []
            for language, token in TARGET_TOKENS.items()
        }
        self.languages = [language for language in Language if self.prefixes[language]]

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
        ids = [self.target_ids.get(piece, self.unknown_id) for piece in pieces]
        return self.encode(source, into), [*ids, self.end_id]

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self.target.decode_pieces([self.pieces.get(i, "<unk>") for i in ids])
        # A piece that only the source side knows keeps its word-start mark.
        return text.replace("▁", " ").strip()
