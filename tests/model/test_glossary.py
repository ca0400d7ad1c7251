import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import FanyiError
from model.language import Target
from model.pipeline.translator import Translator
from model.text.glossary import Glossary, Term
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.translation import Request
from tests.support.decoders import ScriptedDecoder
from worker.formats.tables.glossary_file import parse_glossary, read_glossary, write_glossary

GLOSSARY = Glossary(
    Term(*row.split(","))
    for row in (
        "sword,剑;fire sword,火剑;sword of doom,末日之剑;wolf,狼;ally,盟友;boss,首领;can,罐子;"
        "末影龙,Ender Dragon;Node.js,节点;C++,;Steve,;PvP,对战;mouse,鼠标;Create,机械动力;"
        "crash,崩溃;nerf,削弱;DM,私信;car,汽车;grind,肝;skeleton,小白;The End,末地;IT,信息技术;"
        "Creeper,苦力怕;launch,开服"
    ).split(";")
)


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("a SWORD, two Swords", "zh", "a 剑, two 剑"),
        ("swordfish broadsword sword2 my_sword sword.png `sword`", "zh", None),
        ("I can't", "zh", None),
        ("**sword**'s _sword_", "zh", "**剑**'s _剑_"),
        ("a fire sword", "zh", "a 火剑"),
        ("a fire  sword", "zh", "a 火剑"),
        ("a fire sword of doom", "zh", "a fire 末日之剑"),
        ("swords of doom, wolves, allies, bosses", "zh", "末日之剑, 狼, 盟友, 首领"),
        ("ｓｗｏｒｄ node.js pvp PvP", "zh", "剑 节点 对战 对战"),
        ("STEVE likes c++", "zh", None),
        ("ender dragon mouse", "zh-Hant", "末影龍 鼠標"),
        ("末影龍拿着火剑和劍", "en", "Ender Dragon拿着fire sword和sword"),
        ("Create a new world, or create two. Create 3 more", "zh", None),
        ("How To Create Your World", "zh", None),
        ("Create is fun. I like Create", "zh", "机械动力 is fun. I like 机械动力"),
        ("it is the end, ask IT in the End", "zh", "it is the end, ask 信息技术 in 末地"),
        ("a creeper", "zh", "a 苦力怕"),
        ("crashed, nerfed, DMing, grinding", "zh", "崩溃, 削弱, 私信, 肝"),
        ("caring for the ground", "zh", None),
        ("小白兔打开服务器", "en", None),
        ("小白们等开服", "en", "skeleton们等launch"),
    ],
)
def test_matching(text, target, expected):
    masks = Masks()
    masked = GLOSSARY.mask(mask_markup(text, masks), Target(target), masks)
    assert masks.unmask(masked) == (expected or text)


def test_a_term_can_be_for_one_direction(translate):
    text = "English,中文,Direction\ncat,喵喵,one way\npuppy,狗,EN\nfox,狐,"
    terms = parse_glossary(text, "terms.csv")
    assert terms == (Term("cat", "喵喵", True), Term("狗", "puppy", True), Term("fox", "狐"))
    assert parse_glossary(write_glossary(terms).decode("utf-8-sig"), "export.csv") == terms
    for message, target, expected in [
        ("cat puppy", "zh", "喵喵 puppy"),
        ("喵喵狗", "en", "喵喵puppy"),
    ]:
        masks = Masks()
        assert masks.unmask(Glossary(terms).mask(message, Target(target), masks)) == expected


@pytest.mark.parametrize(
    ("chinese", "answers", "expected"),
    [
        ("游戏崩溃了", {"游戏崩溃了": "The game keeps crashing"}, "The game keeps crashing"),
        ("游戏崩溃了", {"游戏<x0>了": "The game is <x0>"}, "The game is crashed"),
        ("游戏崩溃了", {"游戏<x0>了": "The game <x0>"}, "The game crashed"),
        ("游戏一直崩溃", {"游戏一直<x0>": "The game keeps <x0>"}, "The game keeps crashing"),
        ("这是崩溃", {"这是<x0>": "This is a <x0>"}, "This is a crash"),
        ("3次崩溃", {"3次<x0>": "3 <x0>"}, "3 crashes"),
    ],
)
def test_into_english_a_term_is_inflected_or_left_to_the_model(decoder, chinese, answers, expected):
    translator = Translator.using(ScriptedDecoder(decoder.vocabulary, answers))
    assert (
        translator.translate([Request(chinese, None, (Term("crash", "崩溃"),))])[0].text == expected
    )


TERMS = (Term("fire sword", "火剑"), Term("Steve", ""), Term("hit, run", "打带跑"))


@pytest.mark.parametrize(
    "content",
    [
        'fire sword,火剑\nSteve\n"hit, run",打带跑',
        '\ufeffSource,Target\r\nfire sword,火剑\r\nSteve,\r\n,\r\n\r\n"hit, run",打带跑\r\n',
        "sep=;\nfire sword;火剑\nSteve;Leave as is\nhit, run;打带跑",
        "Our terms\n\nENGLISH\t中文\n fire  sword \t火剑\rSteve\t\rhit, run\t打带跑",
        'id,译文,notes,原文\n1,火剑,"rare\nitem",fire sword\n2,,,Steve\n3,打带跑,,"hit, run"',
        "fire sword，火剑\nSteve，\nhit, run，打带跑\nFire Sword，火剑",
        ',fire sword,火剑\n,Steve,\n,"hit, run",打带跑',
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    (tmp_path / "terms.CSV").write_bytes(content.encode())
    assert read_glossary(tmp_path / "terms.CSV") == TERMS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sword,剑\nwolf,狼".encode("gbk"), "line 1: this is not UTF-8"),
        ("sword,剑\nSword,刀".encode(), "lines 1 and 2"),
        ("sword,剑\nhit, run,打带跑".encode(), "line 2: there are more than 2 columns"),
        ('sword,剑\n"wolf,狼\nboss,首领'.encode(), "line 2: .*quote"),
        ("sword,剑\n,狼".encode(), "line 2: there is a translation but no term"),
        ("Word,Meaning\nsword,剑".encode(), "line 1: .* could be a header"),
        ("sword 剑\nwolf 狼".encode(), "line 1: .*comma"),
        (b"source,target\n", "no terms"),
        (b"a" * 101, "100 characters"),
        (b"a\n" * 2**22, "5 MiB"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "terms.csv").write_bytes(content)
    with pytest.raises(FanyiError, match=message):
        read_glossary(tmp_path / "terms.csv")


@given(
    st.dictionaries(
        st.text('ab,;"|', min_size=1), st.text('剑,;"，', min_size=1), min_size=1, max_size=6
    ),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_reads_back(terms, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("source", "target"), *terms.items()])
    assert parse_glossary(file.getvalue(), "file") == tuple(Term(*term) for term in terms.items())
