"""The LSTMs' vocabularies: a table of tokens for each side, saved one token a line."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

from model.decoding.protocols import Example
from model.language import Language
from model.networks.checkpoint import TOKEN_FILES, CheckpointError
from model.store.manifest import Architecture
from model.training.corpus import Pair

# Only these two are escaped. A token is one character or a word, so a lone backslash is itself.
ESCAPES = {"\t": r"\t", "\n": r"\n"}


class LstmVocabulary(ABC):
    START: ClassVar[str]
    END: ClassVar[str]
    LONGEST: ClassVar[int]  # pairs with this many tokens on a side are not trained on

    def __init__(self, source: list[str], target: list[str]) -> None:
        self.source, self.target = source, target
        self.source_ids = {token: number for number, token in enumerate(source)}
        self.target_ids = {token: number for number, token in enumerate(target)}
        self.start_id, self.end_id = self.target_ids[self.START], self.target_ids[self.END]

    @classmethod
    @abstractmethod
    def learn(cls, pairs: Sequence[Pair]) -> Self: ...

    @staticmethod
    @abstractmethod
    def split(english: str) -> list[str]: ...

    @abstractmethod
    def encode(self, text: str, into: Language) -> list[int]: ...

    @classmethod
    def fits(cls, pair: Pair) -> bool:
        return max(len(cls.split(pair.english)), len(pair.chinese)) < cls.LONGEST

    @classmethod
    def read(cls, folder: Path) -> Self:
        tokens = {written: token for token, written in ESCAPES.items()}
        try:
            # Split on \n alone, and never stripped: a space is a token, and so is U+2028.
            lines = ((folder / name).read_bytes().decode().split("\n")[:-1] for name in TOKEN_FILES)
            return cls(*([tokens.get(line, line) for line in table] for table in lines))
        except (OSError, ValueError, KeyError):
            raise CheckpointError(folder, "its vocabulary files are damaged") from None

    def write(self, folder: Path) -> None:
        for name, table in zip(TOKEN_FILES, (self.source, self.target), strict=True):
            (folder / name).write_bytes("".join(f"{ESCAPES.get(t, t)}\n" for t in table).encode())

    def __contains__(self, piece: str) -> bool:
        return piece in self.source_ids

    def count_pieces(self, text: str) -> int:
        return sum(1 if token in self else 2 for token in self.split(text))

    def example(self, source: str, target: str, into: Language) -> Example:
        ids = [self.target_ids[token] for token in target if token in self.target_ids]
        return self.encode(source, into), [*ids, self.end_id]

    def decode(self, ids: Sequence[int]) -> str:
        return "".join(self.target[number] for number in ids).strip()

    @property
    def barred(self) -> list[int]:
        """The ids that no output holds."""
        special = (
            n for n, token in enumerate(self.target) if len(token) > 1 or token == self.START
        )
        return [number for number in special if number != self.end_id]


class WordVocabulary(LstmVocabulary):
    START, END, LONGEST = "<bos>", "<eos>", 20
    SPECIAL = ("<pad>", START, END, "<unk>")

    @classmethod
    def learn(cls, pairs: Sequence[Pair]) -> Self:
        words = {word for pair in pairs for word in cls.split(pair.english)}
        characters = {character for pair in pairs for character in pair.chinese}
        return cls([*cls.SPECIAL, *sorted(words)], [*cls.SPECIAL, *sorted(characters)])

    @staticmethod
    def split(english: str) -> list[str]:
        return re.findall(r"\w+", english.lower())

    def encode(self, text: str, into: Language) -> list[int]:
        unknown = self.source_ids["<unk>"]
        return [self.source_ids.get(word, unknown) for word in [*self.split(text), self.END]]


class CharacterVocabulary(LstmVocabulary):
    START, END, LONGEST = "\t", "\n", 128

    @classmethod
    def learn(cls, pairs: Sequence[Pair]) -> Self:
        english, chinese = (set("".join(side)) for side in zip(*pairs, strict=True))
        return cls(sorted(english), sorted(chinese | {cls.START, cls.END}))

    @staticmethod
    def split(english: str) -> list[str]:
        return list(english)

    def encode(self, text: str, into: Language) -> list[int]:
        """An unknown character gets the id after the last, which stands for a vector of zeros."""
        return [self.source_ids.get(character, len(self.source)) for character in text or " "]


VOCABULARIES: dict[Architecture, type[LstmVocabulary]] = {
    Architecture.ATTENTION_LSTM: WordVocabulary,
    Architecture.CHAR_LSTM: CharacterVocabulary,
}
