import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import FanyiError
from model.training.corpus import Pair, Split, parse_corpus, read_corpus, split_of

PAIRS = [Pair("Hi, Tom.", "你好，汤姆。"), Pair('"No," he said.', "他说不。")]


@pytest.mark.parametrize(
    ("content", "bad_lines"),
    [
        ('Hi, Tom.\t你好，汤姆。\n"No," he said.\t他说不。', []),
        ('\ufeffHi, Tom.\t你好，湯姆。\tCC-BY\r\n\t\r\n"No," he said.\t他說不。\tCC-BY\r\n', []),
        ('My pairs\nChinese\tEnglish\n你好，汤姆。\t"Hi, Tom."\n他说不。\t"""No,"" he said."', [1]),
        ('Hi, Tom.\t你好，汤姆。\nBye.\t\tCC-BY\n\t再见\tCC-BY\n"No," he said.\t他说不。', [2, 3]),
    ],
)
def test_a_file_as_people_save_it(tmp_path, content, bad_lines):
    (tmp_path / "pairs.txt").write_bytes(content.encode())
    corpus = read_corpus(tmp_path / "pairs.txt")
    assert (corpus.pairs, corpus.bad_lines) == (PAIRS, bad_lines)


def test_a_file_with_no_tabs_is_refused(tmp_path):
    (tmp_path / "pairs.csv").write_text("Hi,你好\n")
    with pytest.raises(FanyiError, match="a tab"):
        read_corpus(tmp_path / "pairs.csv")


def test_the_split_is_fixed_and_ignores_case_and_punctuation():
    held_out = [n for n in range(100) if split_of(f"Tom is my friend number {n}.") is Split.TEST]
    assert held_out == [1, 16, 64, 96]
    assert split_of("TOM is my friend, number 16!") is Split.TEST


@given(st.lists(st.text("a好\t ")))
def test_every_line_is_a_pair_or_reported_or_blank(lines):
    corpus = parse_corpus("\n".join(["Hi\t好", *lines]))
    assert len(corpus.pairs) + len(corpus.bad_lines) == 1 + sum(bool(s.strip()) for s in lines)
