"""What a text can be translated into."""

from enum import StrEnum


class Language(StrEnum):
    """What the network reads and writes. Its Chinese is always Simplified."""

    ENGLISH = "en"
    CHINESE = "zh"

    @property
    def other(self) -> "Language":
        return Language.CHINESE if self is Language.ENGLISH else Language.ENGLISH


class Target(StrEnum):
    """What people can ask for."""

    SIMPLIFIED = "zh"
    TRADITIONAL = "zh-Hant"
    ENGLISH = "en"

    @property
    def language(self) -> Language:
        return Language.ENGLISH if self is Target.ENGLISH else Language.CHINESE
