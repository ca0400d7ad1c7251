"""Only what is plainly words, numbers and sentence punctuation goes to the network."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from model.pipeline.translator import Translator
from model.text.markup.parser import mask_markup
from model.text.markup.tokens import mask_leftovers
from model.text.masks import MASK, Masks
from model.translation import Request
from tests.support.decoders import BadDecoder

CODES = r"""
a.b.zz:25565 t.me ASP.NET System.Console std::vec::Vec org.x:lib:1.0 :min %1 %L2 %hu %.*s
%Y-%m-%d %H:%M %-d $NAME$ 3/4 16:9 2024-01-05 1.20.x UTF-8 Ctrl+C AT&T *.txt x[0] 5*3
print(x) max() C# .env km/h src/main/res minecraft:stone {n}px {a}/{b} \(^o^)/ (´・ω・`) >_<
&& a|b x*y*z my\_name \theta Mods\New \V[12] #公告 user@host __init__.py 100,64,-200
^\d+\.\d+$ git@a.org:b/c.git List<String> key="v" a=1&b=2 Lv.30
""".split()
PROSE = """and/or yes/no/maybe Q&A cats&dogs e.g. U.S. tired.See hello,world wait...what w/o file(s)
10-15% $5.99 -5 18+ 7:30pm 25°C top-10 well-known dogs' Note:this "quoted," (aside) ?!""".split()


def shown(text):
    """What the network would read, with ¤ for each mask."""
    masks = Masks()
    return MASK.sub("¤", mask_leftovers(mask_markup(text, masks), masks))


@pytest.mark.parametrize("token", [*CODES, "<%= user %>", "{% if x %}", "max(a, b)"])
def test_a_code_is_hidden_whole(token):
    assert shown(f"Use {token}, then (see {token}).") == "Use ¤, then (see ¤)."


@pytest.mark.parametrize("token", PROSE)
def test_prose_is_not_hidden(token):
    assert shown(f"Use {token} now") == f"Use {token} now"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("&cYou &eten logs", "¤You ¤ten logs"),
        (r"keys\Non it\NI said", "keys¤on it¤I said"),
        ("Hi, @.$h#$b#Eat it.$s", "Hi, ¤.¤¤Eat it.¤"),
        ("hi😀there <@1>'s", "hi¤there ¤'s"),
    ],
)
def test_a_code_glued_to_a_word_leaves_the_word(text, expected):
    assert shown(text) == expected


def test_a_colour_and_its_reset_leave_the_sentence_whole(translate):
    before, rest = translate("I like &ecats&r very much.").text.split("&e")
    assert "喜欢" in before
    assert rest.startswith("猫&r")


@pytest.mark.parametrize("argument", ["<玩家名>", "<x坐标>"])
def test_a_commands_argument_in_chinese_keeps_its_brackets_around_it(translate, argument):
    assert re.search(r" <\w[a-z' -]*\w> \w", translate(f"输入{argument}来查找").text, re.I | re.A)


NAMES = st.sampled_from(["zq", "Xq", "vz9", "Qz", "z7"])
JOINTS = st.text("!#$%&*+./:;=?@\\^_|~-", min_size=1, max_size=2)


@settings(max_examples=400)
@given(
    NAMES, st.lists(st.tuples(JOINTS, NAMES).map("".join), min_size=1, max_size=3), st.booleans()
)
def test_no_symbol_inside_a_token_is_lost_or_made_full_width(decoder, first, rest, in_chinese):
    token = first + "".join(rest)
    assume(all(token.count(mark) < 2 for mark in "*_~|"))  # Discord reads a pair as emphasis
    message = f"请打开 {token} 看看" if in_chinese else f"Please open {token} and look"
    (result,) = Translator.using(BadDecoder(decoder.vocabulary)).translate([Request(message)])
    symbols = iter(result.text)
    assert all(symbol in symbols for symbol in token if not symbol.isalnum())
