"""Generated Markdown keeps its structure, with the real network and with ones made to fail."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.language import Target
from model.pipeline.translator import Translator
from model.text.markup.parser import mask_markup
from model.text.markup.tokens import mask_leftovers
from model.text.masks import Masks
from model.translation import Request
from tests.support.decoders import SECRET, BadDecoder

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
