"""Cuts Simplified Chinese into words, with jieba's dictionary."""

from itertools import accumulate

import regex

CHINESE_GRAMMAR = frozenset(
    "的了我你他她它们們在是吗嗎呢吧啊这這那个個么麼不没沒很也都就把被给給请請和要有"
)
RUN = regex.compile(r"(\p{Han}+)|\P{Han}+")


def tagged_words(han: str) -> list[tuple[str, str]]:
    """Each with its part of speech. No unknown word is guessed at: its characters come singly."""
    import rjieba  # it reads its dictionary on import

    return rjieba.tag(han, False)


def words_of(text: str) -> list[str]:
    """They join up to the text again. Whatever is between Chinese runs counts as one word."""
    return [
        word
        for run in RUN.finditer(text)
        for word in ([word for word, _ in tagged_words(run[0])] if run[1] else [run[0]])
    ]


def word_boundaries(text: str) -> list[int]:
    return list(accumulate(map(len, words_of(text)), initial=0))


def is_word(text: str) -> bool:
    return words_of(text) == [text]
