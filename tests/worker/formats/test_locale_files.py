"""Games' and programs' locale files, HTML and ASS, read back by other libraries."""

import re
from html.parser import HTMLParser
from io import StringIO
from xml.etree import ElementTree

import javaproperties
import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tests.support.files import EN, ZH, passages, rewritten

# ¶ is translated; ¤ is the same sentence where it must stay.
TEMPLATES = {
    "a.yml": "# ¤\nspeed: 3\nsound: BLOCK_BELL\nmessages:\n  a: ¶  # ¤\n  b: &b '&a¶'\n  c: *b\n"
    '  "¤": [ "¶", 7 ]\n  d: |- # ¤\n    ¶\n\n    ¶\n\n  e: >\n      ¶\n\n      ¶\n  f: !x ¤\n  '
    "g: yes\n",
    "a.properties": "# é ¤\n! ¤\na.b = ¶\nc\\ d:¶\\n¶\nurl=https\\://a.org\n",
    "a.lang": "## ¤\nitem.a.name=§a¶\t# ¤\n\nb=¶",
    "a.xml": '<?xml version="1.0"?>\n<!DOCTYPE resources [<!ENTITY app "¤">]>\n<resources '
    'xmlns:xliff="x">\n'
    '<!-- ¤ --><string name="a">¶</string><string name="b" translatable="false">¤</string>\n'
    '<string name="c"><b>¶</b>\\n&app;</string><string name="d">@string/a</string><string '
    'name="e"/>\n'
    '<plurals name="f"><item quantity="other">"¶"</item></plurals><color name="g">¤</color>\n'
    '<string name="h"><![CDATA[<i>¶</i>]]></string><string name="i">¶\\n<xliff:g>¤</xliff:g>'
    "</string></resources>",
    "a.resx": '<root>\n<resheader name="a"><value>¤</value></resheader>\n<data name="b" '
    'xml:space="preserve">\n'
    '<value>¶</value><comment>¤</comment></data><data name="c" type="Point"><value>¤</value>'
    "</data>\n"
    '<data name="&gt;&gt;d"><value>¤</value></data></root>',
    "a.html": '<!DOCTYPE html>\n<title>¶</title><meta name=description content="¶">'
    '<style>a{content:"¤"}</style>\n'
    '<!-- ¤ --><script>if (a < b) c("<p>¤")</script><p class="¤">\n  ¶<br>¶\n<p '
    'translate="no">¤</p>\n'
    '<nav><a href="a>b">¶</a> <a>¶</a></nav><img alt="¶" src="¤"><pre>¤</pre><code>¤</code>{% '
    "if a %}¶",
    "a.ass": "[Script Info]\nTitle: ¤\n\n[Events]\nFormat: Layer, Start, End, Style, Name, "
    "MarginL, MarginR, "
    "MarginV, Effect, Text\nComment: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,¤\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,A,¤,0,0,0,,{\\pos(1,2)}¶\\N¶\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,A,,0,0,0,,{\\p1}m 0 0 l 9 9\n",
    "a.mdx": "import A from './a'\n\n<Tabs>\n  <Tab label=\"¤\" on={() => 1}>\n\n    ¶\n\n  "
    "</Tab>\n</Tabs>\n\n"
    ":::tip[¶]\n¶\n:::\n\n## ¶ {#own}\n\n{/* ¤ */}\n",
}


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_only_the_text_changes_both_ways(run, name, line_break):
    def fill(text):
        return TEMPLATES[name].replace("¶", text).replace("¤", EN).replace("\n", line_break)

    assert run(name, fill(EN)) == fill(ZH)
    assert run(name, fill(ZH)) == fill(EN)


def test_a_locales_own_name_follows_its_translation(run):
    assert run("en.yml", f"en:\n  a: {EN}\n") == f"zh-CN:\n  a: {ZH}\n"
    paradox = '\ufeffl_{}:\n # a\n a.1:0 "§Y{}§!\\n[GetName] $A|Y$" # "b"\n b: "#bold {}#!"\n'
    assert run("a.yml", paradox.format("english", EN, EN)) == paradox.format("simp_chinese", ZH, ZH)
    html = '<html lang="{}"><meta charset="{}">{}'
    assert run("a.html", html.format("en", "gbk", EN)) == html.format("zh-CN", "utf-8", ZH)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '<xliff version="1.2"><file source-language="en"><body><trans-unit id="a">\n '
            '<source><g id="1">¤'
            '</g></source></trans-unit><trans-unit id="b"><source>Old</source>'
            "<target>旧</target></trans-unit>"
            '<trans-unit id="c" translate="no"><source>¤</source></trans-unit></body></file>'
            "</xliff>",
            [("zh-CN", 'state="needs-review-translation"><g id="1">我爱你。</g>'), "旧"],
        ),
        (
            '<xliff version="2.0" srcLang="en" trgLang="zh-TW"><file><unit id="a"><segment>'
            '<source>¤<ph id="1"/>'
            "</source><target/></segment></unit></file></xliff>",
            [("zh-TW", '<target>我愛你。<ph id="1"/></target>')],
        ),
    ],
)
def test_xliff_gets_the_targets_that_it_lacks(run, before, after):
    output = run("a.xlf", before.replace("¤", EN))
    assert len(ElementTree.fromstring(output).findall(".//target")) == len(after)
    assert all(part in output for part in after[0])


def test_a_sentence_with_tags_or_breaks_is_one_passage():
    assert passages("a.html", "<p>Tom &amp; <b>Ann</b>\n went <img src=a> home.</p>") == [
        "Tom & <t0>Ann</t0> went \U00040000 home."
    ]
    ass = "Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,I {\\i1}do{\\i0}\\Nlove you"
    assert [re.sub("[^ -~]", "", text) for text in passages("a.ass", ass)] == ["I do love you"]


TEXTS = st.lists(
    st.text("x 好'\"\\:#=&<>\n-é😀", max_size=12).map("好{}".format), min_size=1, max_size=4
)


def changed(text):
    return text.replace("好", "坏: '\"")


@given(TEXTS, st.sampled_from([None, "'", '"', "|", ">"]))
def test_yaml_reads_back(texts, style):
    yaml, file = YAML(typ="safe", pure=True), StringIO()
    yaml.default_style, yaml.default_flow_style = style, False
    yaml.dump({"a": texts}, file)
    output = rewritten("a.yml", file.getvalue(), changed)
    assert yaml.load(output) == {"a": list(map(changed, yaml.load(file.getvalue())["a"]))}


@given(TEXTS)
def test_properties_read_back(texts):
    text = javaproperties.dumps({f"key {n}": own for n, own in enumerate(texts)})
    output = rewritten("a.properties", text, changed)
    assert output.isascii()
    assert list(javaproperties.loads(output).values()) == list(map(changed, texts))


@given(TEXTS)
def test_resx_reads_back(texts):
    root = ElementTree.Element("root")
    for text in texts:
        ElementTree.SubElement(ElementTree.SubElement(root, "data", name="a"), "value").text = text
    output = rewritten("a.resx", ElementTree.tostring(root).decode(), changed)
    assert [value.text for value in ElementTree.fromstring(output).iter("value")] == list(
        map(changed, texts)
    )


def test_androids_own_escapes_are_written():
    text = '<resources><string name="a">好 %1$s</string></resources>'
    output = rewritten("a.xml", text, lambda _: '@Tom\'s "5%" & %1$s')
    assert ElementTree.fromstring(output)[0].text == '\\@Tom\\\'s \\"5%%\\" & %1$s'


def test_html_and_ass_are_read_alike_by_other_readers(run):
    def tags(html):
        parser, found = HTMLParser(), []
        parser.handle_starttag = lambda tag, attributes: found.append((tag, len(attributes)))
        parser.feed(html)
        return found

    def events(ass):
        return [(e.start, e.type, e.name) for e in pysubs2.SSAFile.from_string(ass, "ass")]

    for name, read in [("a.html", tags), ("a.ass", events)]:
        text = TEMPLATES[name].replace("¶", "Tom & I can't go").replace("¤", EN)
        assert read(run(name, text)) == read(text) != []
