"""Generated Markdown keeps its structure, with the real network and with ones made to fail."""

import random
import re
from collections import Counter
from types import MappingProxyType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.decoding.search import Hypothesis
from model.decoding.sentence_translator import Candidate
from model.language import Language, Target
from model.pipeline.translator import Translator
from model.text.markup import mask_leftovers, mask_markup
from model.text.masks import Masks
from model.translation import Request

SPANS = [
    *"<@11> <#22> <:cup:33> <t:44:R> :tada: 👍🏽 👨‍👩‍👧 https://a.org/x_y?z=1 a@b.org".split(),
    *"/etc/hosts %s {name} <x0> @everyone ^_^".split(),
    "`a *b* c`",
]
WORDS = {
    Target.SIMPLIFIED: "the boss,we need,more gold,is down,read it,15 keys,OK. Then,yes; no".split(
        ","
    ),
    Target.ENGLISH: "老板,我们需要,更多金币,倒下了,读这个,15把钥匙,好。然后,是，不".split(","),
}
PAIRS = [("**", "**"), ("__", "__"), ("~~", "~~"), ("||", "||"), ("[", "](https://c.org/d)")]
PREFIXES = ["", "", "# ", "### ", "- ", "  - ", "1. ", "> ", "-# "]
BLOCK = "```py\n# not **a** heading\n```"
SECRET = {Target.SIMPLIFIED: "secret", Target.ENGLISH: "秘密"}


def phrases(target, pairs=tuple(PAIRS)):
    plain = st.sampled_from(WORDS[target]) | st.sampled_from(SPANS)

    def wrapped(pair):
        inner = phrases(target, tuple(p for p in pairs if p != pair)[:2])
        secret = f" {SECRET[target]}" if pair[0] == "||" else ""
        return inner.map(lambda text: f"{pair[0]}{text}{secret}{pair[1]}")

    part = plain | st.sampled_from(pairs).flatmap(wrapped) if pairs else plain
    return st.lists(part, min_size=1, max_size=3 + 2 * len(pairs)).map(" ".join)


def messages(target):
    line = st.tuples(st.sampled_from(PREFIXES), phrases(target)).map("".join)
    lines = st.lists(line | st.sampled_from(["", BLOCK]), min_size=1, max_size=4)
    return st.tuples(lines.map("\n".join), st.just(target))


MESSAGES = messages(Target.SIMPLIFIED) | messages(Target.ENGLISH)


def shape(message):
    """Read without our own parser: each line's marker, and how often it has each span or mark."""
    things = sorted({*SPANS, *(mark for pair in PAIRS for mark in pair)}, key=len, reverse=True)
    pattern = "|".join([*map(re.escape, things), r"[*_|`<>@\[\]]"])
    return [
        (re.match(r"( *(#+|-#?|\d\.|>) )?", line)[0], Counter(re.findall(pattern, line)))
        for line in message.replace(BLOCK, "<block>").split("\n")
    ]


class BadDecoder:
    """Drops, doubles and shuffles tags, invents markup, loops, and says nothing, at random."""

    doubt_below = MappingProxyType({})

    def __init__(self, vocabulary):
        self.vocabulary = vocabulary

    def decode(self, sentences, beam_width, pause):
        return [[self.garble(text, into, n) for n in range(beam_width)] for text, into in sentences]

    def garble(self, text, into, rank):
        rng = random.Random(f"{text}{rank}")
        words = ["甲", "乙丙", "丁。"] if into is Language.CHINESE else ["foo", "bar", "baz."]
        junk = [
            "**",
            "||",
            "`",
            "\n",
            "# ",
            "- ",
            "<@9>",
            "@everyone",
            "<x7>",
            "</b0>",
            "\U00040001",
        ]
        parts = re.findall(r"</?[xb]\d>|\d+", text)
        # Its translation of the secret is recognisable, and is put anywhere at all.
        extras = [*words, *["SECRET"] * any(secret in text for secret in SECRET.values())]
        for word in extras:
            parts.insert(rng.randint(0, len(parts)), word)
        match rng.randrange(8):
            case 0:
                rng.shuffle(parts)
            case 1:
                parts.pop(rng.randrange(len(parts)))
            case 2:
                parts.append(rng.choice(parts))
            case 3:
                parts.insert(rng.randint(0, len(parts)), rng.choice(junk))
            case 4:
                parts = rng.choice([[], words * 9])
        return Candidate(" ".join(parts), Hypothesis([1], -1.0, rng.random() > 0.05))


def check(decoder, message, target):
    output = Translator.using(decoder).translate([Request(message, target)])[0].text
    assert shape(output) == shape(message)
    assert not re.search(r"https://a\.org/x_y\?z=1(\w|[^\x00-\x7f])", re.sub("z=1__", "", output))
    return output


@settings(max_examples=40)
@given(MESSAGES)
def test_with_the_real_network(decoder, case):
    check(decoder, *case)


@settings(max_examples=300)
@given(MESSAGES)
def test_with_a_bad_network(decoder, case):
    output = check(BadDecoder(decoder.vocabulary), *case)
    assert output.count("15") >= case[0].count("15")
    assert not re.search("SECRET|secret|秘密", re.sub(r"\|\|.*?\|\|", "", output))


@settings(max_examples=15)
@given(MESSAGES)
def test_with_a_network_that_has_no_placeholder_tokens(decoder, case):
    ids = {p: n for p, n in decoder.vocabulary.ids.items() if not re.match(r"</?[xb]\d>", p)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoder.vocabulary, "ids", ids)
        check(decoder, *case)


SOUP = st.lists(
    st.sampled_from(
        [*"*_~|`[]()<>:#-\\/%{}@.,!\"' \n\t\ra1好。，國€\0\ud800\U00040000", *SPANS, "Go "]
    )
    | st.characters(),
    max_size=40,
).map("".join)


@settings(max_examples=500)
@given(SOUP)
def test_masking_loses_nothing(text):
    masks = Masks()
    assert masks.unmask(mask_leftovers(mask_markup(text, masks), masks)) == text


@settings(max_examples=500)
@given(SOUP, st.sampled_from([None, *Target]))
def test_any_text_at_all_keeps_its_lines(decoder, text, target):
    (result,) = Translator.using(BadDecoder(decoder.vocabulary)).translate([Request(text, target)])
    assert result.text.count("\n") == text.count("\n")
