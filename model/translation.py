"""What a translator is asked, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from model.errors import FanyiError
from model.language import Target
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from model.wording import translatable

MAX_CHARACTERS = 50_000
DOUBT_MARK = "〔?〕"


def without_marks(marked: str) -> str:
    return marked.replace(f"{DOUBT_MARK} ", "").replace(DOUBT_MARK, "")


@dataclass(frozen=True)
class Request:
    text: str
    target: Target | None = None  # None: the language that the text is not in
    glossary: tuple[Term, ...] = ()
    memory: tuple[MemoryEntry, ...] = ()  # the entries that the text may use, oldest first

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise FanyiError(
                "That text has {count:,} characters, and one message may have {limit:,} at most.",
                count=len(self.text),
                limit=MAX_CHARACTERS,
            )


class Unchanged(Enum):
    """Why a text came back as it was."""

    ALREADY_TRANSLATED = "already-in-target"
    THIRD_SCRIPT = "other-script"
    NO_WORDS = "no-words"


@dataclass(frozen=True)
class Translation:
    text: str
    target: Target
    confidence: float | None = None  # of its least sure sentence; None if no network wrote any
    doubtful_sentences: tuple[str, ...] = ()
    marked: str | None = None  # the text with DOUBT_MARK before those, if they are not all of it
    unchanged: Unchanged | None = None

    @property
    def doubtful(self) -> bool:
        return bool(self.doubtful_sentences)

    @property
    def notice(self) -> str | None:
        """What the reader should be told besides the text."""
        match self.unchanged:
            case Unchanged.ALREADY_TRANSLATED:
                if self.target is Target.ENGLISH:
                    return translatable("Left as it is: already in English.")
                return translatable("Left as it is: already in Chinese.")
            case Unchanged.THIRD_SCRIPT:
                return translatable("Left as it is: Fanyi reads only English and Chinese.")
            case Unchanged.NO_WORDS:
                return translatable("Left as it is: there are no words to translate.")
        if self.marked:
            return f"Unsure of the sentences after {DOUBT_MARK}. 标有{DOUBT_MARK}的句子可能不准确。"
        return "Unsure of this translation. 此译文可能不准确。" if self.doubtful else None


# Called between the steps of a translation. It may translate other texts with the same translator.
Pause = Callable[[], None]


def no_pause() -> None:
    pass


Translate = Callable[[Sequence[Request]], list[Translation]]
