"""Each format through the real weights, and its parser against the format's usual library."""

import csv
import gettext
import io
import json
import re

import polib
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from model.errors import FanyiError
from model.text.glossary import Term
from tests.support.files import EN, HAN, ZH, passages, plan, rewritten
from worker.formats.syntax.wrapping import unwrap, wrap
from worker.formats.tables.rows import as_text
from worker.queues.bulk.file_names import safe_name

CUE = "1\n00:00:01,000 --> 00:00:02,500\n"


# @ is translated; ¤ is the same sentence where it must stay.
TEMPLATES = {
    "a.txt": "---\ntitle: ¤\n---\n@\n\n\t  @  \n\f\n```\n¤\n```\n- @\n| @ | 12 |\n@",
    "b.txt": "---\n@\n---\n~~~~~~\n@\n",
    "a.md": "+++\ntitle = '¤'\n+++\n# @ #\n\n@\n===\n\n> - @\n>   @\n\n    ¤\n\n~~~\n¤\n~~~\n\n"
    "1. @  \n   @\\\n   @\n\n   ```\n   ¤\n   ```\n\n$$\n¤\n$$\n\n> [!NOTE]\n> @\n",
    "b.md": "| @ | @ |\n|:--|--:|\n|@||\n| `¤` | **@** |\n\n@ | @\n--|--\n",
    "c.md": "[@](<a b.md> '¤') \n\n[@][my ref]\n\n[![@](a.png)][my ref]\n\n@[^note]\n\n"
    '[my ref]: https://a.org "¤"\n\n[^note]: @\n',
    "d.md": '<details title="¤">\n<summary>@</summary>\n<!-- ¤\n¤ -->\n</details>\n\n'
    "<pre>\n¤\n</pre>\n\n<a href='/¤'>@</a>\n\n:::tip\n@\n:::\n",
    "a.srt": "7\n00:00:01,000 --> 00:00:02,500 X1:1\n<i>@</i>\n\n\n9\n0:0:3.0-->0:0:4.0\n- @\n-@\n"
    '10\n00:00:05,000 --> 00:00:06,000\n\n11\n00:00:07,000 --> 00:00:08,000\n{\\an8}<font color="r'
    'ed">@</font>\n\n♪ @ ♪\n',
    "a.vtt": "WEBVTT - ¤\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE ¤\n¤\n\n¤\n"
    "00:01.000 --> 00:02.000 align:start\n<v Tom Lee>@\n<v Ann>@</v>\n\n"
    "00:03.000 --> 00:04.000\n<c.loud>@</c>",
    "a.json": '{\n\t"¤" : "@",\n  "a": [1.50, 1e3, null, "", " @\\n", {"a": "@", "a": "menu.go"}],'
    '\n"\\u0041": "\\u2764", "@a": {"description": "¤"}, "b": "<0>@</0>"}\n',
}


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize(("mark", "line_break"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_only_the_text_changes_both_ways(run, name, mark, line_break):
    def fill(text, kept):
        filled = re.sub('@(?!a")', text, TEMPLATES[name]).replace("¤", kept)
        return mark + filled.replace("\n", line_break)

    assert run(name.upper(), fill(EN, EN)) == fill(ZH, EN)
    assert run(name, fill(ZH, EN)) == fill(EN, EN)


def test_one_direction_holds_for_the_whole_file(run):
    assert run("a.txt", f"{EN}\n{ZH * 9}\n{EN}") == f"{ZH}\n{ZH * 9}\n{ZH}"


def test_a_repeated_passage_is_queued_once():
    assert plan("a.txt", f"{EN}\n  {EN}\nHello\n{EN}")[-1] == [({"Hello": 1, EN: 3}, ())]


def test_a_wrapped_markdown_sentence_is_one_passage_and_keeps_its_lines(run):
    lines = ["> My friend and I went to the [big library](a.md) and", "> read `some", "> code`."]
    text = "\n".join([*lines, "> Name: Tom", "> age: old\n"])
    assert len(passages("a.md", text)) == 3
    output = run("a.md", text)
    assert re.fullmatch("(> .+\n){5}", output)
    assert "](a.md)" in output
    assert "`some\n> code`" in output


@pytest.mark.parametrize("link", ["[my book]", "[My Book][]"])
def test_a_reference_link_still_resolves(run, link):
    html = MarkdownIt().render(run("a.md", f"I like {link}.\n\n[my book]: /b\n"))
    assert re.search(f'<a href="/b">{HAN}+</a>', html)


def test_emphasis_still_renders_between_chinese_characters():
    output = rewritten(
        "a.md", "_a_ **b** **c**", lambda _: "我<t0>很</t0>好<t1>好。</t1>的<t2>书</t2>啊"
    )
    assert MarkdownIt().renderInline(output) == (
        "我 <em>很</em> 好<strong>好。</strong> 的<strong>书</strong>啊"
    )


def test_a_cue_wrapped_over_two_lines_is_one_sentence(run):
    assert run("a.srt", f"{CUE}I love\nyou.\n") == f"{CUE}{ZH}\n"
    assert passages("a.srt", f"{CUE}<i>Ask Mr.</i>\n<i>Lee now</i>") == ["Ask Mr. Lee now"]
    output = run("a.srt", f"{CUE}<i>I love</i>\n<i>you.</i>")
    assert re.fullmatch(f"{CUE}<i>{HAN}+</i>\n<i>{HAN}+。</i>", output)


def test_bilingual_cues_keep_their_text_under_the_translation(run):
    second = "\n2\n00:00:03,000 --> 00:00:04,000\n42\n"
    output = run("a.srt", f"{CUE}I love\nyou.\n{second}", bilingual=True)
    assert output == f"{CUE}{ZH}\nI love\nyou.\n{second}"


def test_karaoke_times_stay_in_order():
    cue = "WEBVTT\n\n00:01.000 --> 00:04.000\n"
    output = rewritten("a.vtt", f"{cue}a <00:02.000>b <00:03.000>c", lambda text: text[::-1])
    assert output == f"{cue}c <00:02.000>b <00:03.000>a"


def test_format_fields_and_icu_plurals_survive(run):
    strings = {
        "fields": "{name} gave %d to {{user}} and $t(a.b) for {n, number, ::currency/EUR}",
        "icu": "I have {n, plural, =0 {no books} other {# books {g, select, other {for her}}}}.",
        "half": "\ud83d cats",
    }
    output = json.loads(run("a.json", json.dumps(strings)))
    for field in ("{name}", "%d", "{{user}}", "$t(a.b)", "{n, number, ::currency/EUR}"):
        assert output["fields"].count(field) == 1
    skeleton = re.sub(f"{HAN}|[。，]", "", output["icu"]).replace("# ", "#")
    assert skeleton == "{n, plural, =0 {} other {#{g, select, other {}}}}"
    assert "\ud83d" in output["half"]


PO_HEADER = (
    '# A game.\nmsgid ""\nmsgstr ""\n"Language: {}\\n"\n"Content-Type: text/plain; charset={}\\n"\n'
    '"Plural-Forms: {}\\n"\n\n'
)


def test_po_fills_what_is_empty_and_nothing_else(run):
    done = 'msgid "A long"\n" one\\033"\nmsgstr "保留"\n\n'
    done += '#, c-format\n#~ msgid "Old"\n#~ msgstr ""\n\n'
    before = (
        f'{done}#: a.c:1\n#| msgid "Love"\nmsgctxt "x"\nmsgid ""\n"I love "\n"you.\\n"\n'
        f'msgstr ""\n\n#, c-format\nmsgid "One"\nmsgid_plural "\\033[1m\\n{EN}"\n'
        'msgstr[0] ""\nmsgstr[1] ""\n'
    )
    after = (
        f'{done}#: a.c:1\n#, fuzzy\n#| msgid "Love"\nmsgctxt "x"\nmsgid ""\n"I love "\n"you.\\n"\n'
        f'msgstr "{ZH}\\n"\n\n#, fuzzy, c-format\nmsgid "One"\nmsgid_plural "\\033[1m\\n{EN}"\n'
        f'msgstr[0] "\\033[1m\\n{ZH}"\n'
    )
    template = PO_HEADER.format("", "CHARSET", "nplurals=INTEGER; plural=EXPRESSION;")
    filled = PO_HEADER.format("zh_CN", "UTF-8", "nplurals=1; plural=0;")
    assert run("a.po", template + before) == filled + after


def test_po_obeys_its_header_and_the_result_loads(run):
    text = PO_HEADER.format("zh_TW", "UTF-8", "nplurals=2; plural=(n != 1);") + (
        'msgid "%d book"\nmsgid_plural "%d books"\nmsgstr[0] "保留"\nmsgstr[1] ""\n\n'
        'msgid "&Open..."\nmsgstr ""\n'
    )
    catalogue = polib.pofile(run("a.po", text))
    for entry in catalogue:
        entry.flags.remove("fuzzy")
    loaded = gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))
    assert loaded.ngettext("%d book", "%d books", 1) == "保留"
    assert re.fullmatch("%d.*書.*", loaded.ngettext("%d book", "%d books", 2))
    assert re.fullmatch(rf"{HAN}+\(&O\)\.\.\.", loaded.gettext("&Open..."))


@pytest.mark.parametrize(
    ("name", "before", "after", "options"),
    [
        ("a.csv", "id,text,n\n007,@,=1+1\n", "id,text,text (zh),n\n007,@,¤,=1+1\n", {}),
        ("a.CSV", "\ufeffId;Text\r\n\r\n1,5;@\r\n;", "Id;Text;Text (zh)\r\n\r\n1,5;@;¤\r\n;;", {}),
        ("a.csv", "sep=;\nid;text\n1;@", "id;text;text (zh)\n1;@;¤", {}),
        (
            "a.csv",
            "My lines\nMade,today\n\nk,n,Said\na,1,@",
            "My lines\nMade,today\n\nk,n,Said,Said (zh)\na,1,@,¤",
            {},
        ),
        (
            "a.csv",
            "My lines,\ntext,notes\n@,\n@,",
            "My lines,,\ntext,text (zh),notes\n@,¤,\n@,¤,",
            {},
        ),
        ("a.csv", "1,@\n2,@\n3", "1,@,¤\n2,@,¤\n3", {}),
        ("a.csv", "@\n@", "@,¤\n@,¤", {}),
        ("a.csv", 'key,en\na.b,"@\n@"', 'key,en,en (zh)\na.b,"@\n@","¤\n¤"', {}),
        ("a.csv", "One,Two\n@,@", "One,Two,Two (zh)\n@,@,¤", {"columns": [" two"]}),
        ("a.csv", "id,A,B\n1,@,@", "id,A,A (zh),B\n1,@,¤,@", {"columns": ["2"]}),
        ("a.csv", "n,A,B\n1,你好,@", "n,A,B,B (zh)\n1,你好,@,¤", {"to": "zh"}),
        ("a.tsv", 'id\ttext\n"a\tb\nc"\t@', 'id\ttext\ttext (zh)\n"a\tb\nc"\t@\t¤', {}),
        ("a.tsv", 'id\ttext\n"a\t@\nb\t@', 'id\ttext\ttext (zh)\n"a\t@\t¤\nb\t@\t¤', {}),
        ("a.csv", "id,A,B\n1,@,@", "id,A,A (zh),B,B (zh)\n1,@,¤,@,¤", {"columns": ["B", "A"]}),
        (
            "a.csv",
            "id,name,name_zh\n1,Hi,嗨\n2,@,\n3,@",
            "id,name,name_zh\n1,Hi,嗨\n2,@,¤\n3,@,¤",
            {},
        ),
        ("a.csv", "key,English,Chinese\na,,¤\nb,Hi,嗨", "key,English,Chinese\na,@,¤\nb,Hi,嗨", {}),
        ("a.tsv", 'id\ttext\n5"\t@', 'id\ttext\ttext (zh)\n5"\t@\t¤', {}),
    ],
)
def test_a_table_gains_one_column(run, name, before, after, options):
    expected = "\ufeff" + after.replace("@", EN).replace("¤", ZH)
    assert run(name, before.replace("@", EN).replace("¤", ZH), **options) == expected


def test_nothing_we_write_in_a_table_is_a_formula(run):
    text = f"=text\n- {EN}\n=1+1\n@Tom\n+{EN}\nbomb\n-5"
    rows = list(
        csv.reader(
            io.StringIO(run("a.csv", text, glossary=(Term("bomb", "=cmd()"),), columns=["=text"]))
        )
    )
    assert [row[0] for row in rows] == f"\ufeff{text}".split("\n")
    assert [row[1][:2] for row in rows] == ["'=", "- ", "'=", "@T", "+我", "'=", "-5"]


@pytest.mark.parametrize(
    "cell",
    ["+SUM(1)", "-2+3+cmd|' /C calc'!A0", "@SUM(A1)", " =1", "＝1", "+A1", "-1+1", "+Sheet1!A1"],
)
def test_what_a_spreadsheet_would_run_is_guarded(cell):
    assert as_text(cell) == f"'{cell}"


def test_a_sign_before_words_is_no_formula():
    assert as_text("+15% fire damage") == "+15% fire damage"


def test_another_encoding_can_be_named(run):
    assert run("a.txt", ZH.encode("gbk"), encoding="gb18030") == EN
    assert run("a.txt", EN.encode("utf-16")) == f"\ufeff{ZH}"


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.pdf", "Hi", {}, "not a kind of file"),
        ("a.docx", "Hi", {}, "damaged"),
        ("a.txt", " \n12\n", {}, "no text"),
        ("a.txt", f"Hi\n{ZH}".encode("gbk"), {}, "line 2: this is not UTF-8.*encoding option"),
        ("a.txt", "Hi".encode("utf-16-le"), {}, "not UTF-8 text"),
        ("a.txt", "Hi", {"encoding": "zip"}, "not an encoding"),
        ("a.txt", "Hi", {"columns": ["a"]}, "only for .csv"),
        ("a.txt", "Hi", {"bilingual": True}, "only for .srt"),
        ("a.txt", "Hi\n```\nHi", {}, "line 2: this code block is never closed"),
        ("a.txt", "Hi\n" + "a " * 30_000, {}, "line 2: .*50,000 characters"),
        ("a.txt", "a\n" * 11, {"limits": {"fanyi_file_segments": 10}}, "limit of 10 segments"),
        ("a.md", "\n" * 11, {"limits": {"fanyi_file_segments": 10}}, "limit of 10 lines"),
        ("a.md", "Hi\n\n" + "> " * 5000 + "Hi", {}, "line 3: nesting"),
        ("a.md", "- " * 65 + "Hi", {}, "line 1: nesting"),
        ("a.json", "\n" + "[" * 100_000, {}, "line 2: nesting"),
        ("a.json", '"' + "{n, plural, other {" * 99 + "}}" * 99 + '"', {}, "nesting"),
        ("a.json", '{\n"a": "b"\n"c": "d"}', {}, "line 3: this is not valid JSON"),
        ("a.json", '"' + "<a>" * 10**6 + '"', {}, "over 500,000 characters"),
        ("a.srt", "Hello", {}, "no cue"),
        ("a.ass", "[Events]\nDialogue: 0,Hi", {}, "line 2: this dialogue lacks"),
        ("a.yml", "a: b\n\tc: d", {}, "line 2: this is not valid YAML"),
        ("a.yml", "[" * 9999, {}, "nesting"),
        ("a.xml", "<resources>\n<a></resources>", {}, "line 2: this is not valid XML"),
        ("a.xml", "<a>" * 99, {}, "nesting"),
        ("a.xml", "<project/>", {}, "neither Android's"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]><a/>', {}, "external"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "x"><!ENTITY c "&b;&b;">]><a/>', {}, "holds markup"),
        ("a.json", '{"type": "item"}', {}, "values that look like data"),
        ("a.md", "Hi", {"keys": ["a"]}, "only for JSON"),
        ("a.csv", "id,text\n1," + "a " * 70_000, {}, "line 2: a cell has over 131,072"),
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "b"\nmsgstr "c\n', {}, "line 5: "),
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "b"', {}, "line 4: "),
        ("a.po", PO_HEADER.format("de", "UTF-8", ""), {}, "for “de”"),
        ("a.csv", 'id,text\n1,"Hi there\n2,Bye', {}, "line 2: check the quotes"),
        ("a.csv", "id,text\n1,Hi you\n2,Hi, you\n3,Hi you", {}, "line 3: this row has more cells"),
        ("a.csv", "id,ask,say\n1,Hi you,Go on", {}, "no one obvious.*1 “id”, 2 “ask”, 3 “say”"),
        ("a.csv", "id,text\n1,Hi", {"columns": ["body"]}, "no such column.*2 “text”"),
        ("a.csv", "text,text\nHi,Hi", {"columns": ["text"]}, "2 columns of that name"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_the_cause(name, content, options, message):
    with pytest.raises(FanyiError, match=message):
        plan(name, content, **options)


def test_markdown_nested_to_the_limit_loses_nothing():
    assert passages("a.md", "- " * 64 + "Hi") == ["Hi"]


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../..\\字幕 1.SRT", "字幕 1.SRT"),
        ("a\n\x1b`b.md", "a___b.md"),
        ("长" * 99 + ".po", "长" * 66 + ".po"),
    ],
)
def test_a_file_name_is_only_a_name(name, safe):
    assert safe_name(name) == safe


def shout(text):
    return text.replace("x", "X")


WORDS = st.text('x 好"\\,;\t\n\u2028{}<>#', max_size=12)


@given(
    st.recursive(WORDS | st.integers(), lambda v: st.lists(v) | st.dictionaries(WORDS, v)),
    st.booleans(),
)
def test_json_reads_back_with_only_its_values_changed(value, escaped):
    def expected(value):
        if isinstance(value, dict):
            return {key: expected(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(expected, value))
        return value.replace("好", "坏") if isinstance(value, str) else value

    text = json.dumps(value, ensure_ascii=escaped)
    output = rewritten("a.json", text, lambda text: text.replace("好", "坏"))
    assert json.dumps(json.loads(output)) == json.dumps(expected(value))


@given(st.dictionaries(st.text('x "\\\t\n#', min_size=1, max_size=99), st.sampled_from(["", "好"])))
def test_what_polib_writes_reads_back(entries):
    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=key, msgstr=value) for key, value in entries.items())
    output = polib.pofile(rewritten("a.po", str(catalogue), shout))
    assert [(entry.msgid, entry.msgstr, entry.fuzzy) for entry in output] == [
        (key, value or shout(key), not value) for key, value in entries.items()
    ]


@given(
    st.lists(st.lists(st.text('x ,;"\n', max_size=6), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_keeps_every_cell(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["text", "notes"], *rows])
    output = rewritten("a.csv", file.getvalue(), shout, columns=["text"])[1:]
    assert list(csv.reader(io.StringIO(output, newline=""), delimiter=separator))[1:] == [
        [text, shout(text), notes] for text, notes in rows
    ]


CUE_LINE = st.lists(
    st.sampled_from(["x", "x.", "12", "- x", r"{\i1}x x{\i0}"]), min_size=1, max_size=20
)


@given(
    st.lists(st.lists(CUE_LINE.map(" ".join), min_size=1, max_size=3), min_size=1, max_size=4),
    st.sampled_from(["srt", "vtt"]),
)
def test_what_pysubs2_writes_keeps_its_cues(cues, kind):
    def facts(text):
        events = pysubs2.SSAFile.from_string(text, kind)
        words = [word for event in events for word in event.plaintext.split()]
        return [(event.start, event.end, bool(event.plaintext)) for event in events], words

    file = pysubs2.SSAFile()
    file.extend(pysubs2.SSAEvent(n * 900, n * 900 + 500, r"\N".join(c)) for n, c in enumerate(cues))
    text = file.to_string(kind)
    assert facts(rewritten(f"a.{kind}", text, shout)) == facts(shout(text))


MARKDOWN = [
    *"x x x `c` [x](/u) [x][r] **x** | \\ <b> </b> &amp;".split(),
    *" , ,\n,\n,\n\n,\t,- ,> ,1. ,# ,\n```\n,\n---\n,\n--|--\n,\n\n[r]: /u\n\n".split(","),
    "x " * 25,
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(MARKDOWN), max_size=25).map("".join))
def test_markdown_renders_to_the_same_elements(text):
    def elements(text):
        return re.findall("<[^>]*>", MarkdownIt().enable("table").render(text))

    assert elements(rewritten("a.md", text, shout)) == elements(text)


SOUP = [
    *'x好 \t\n\r\f\xa0\x1c"\\,;|[]{}<>`*-#:$\U00040000',
    CUE,
    "msgid ",
    "msgstr ",
    "WEBVTT",
    "<i>",
    "</i>",
]


@settings(max_examples=600)
@given(
    st.sampled_from(["txt", "md", "srt", "vtt", "csv", "tsv", "json", "po", "mdx", "html", "lang"]),
    st.lists(st.sampled_from(SOUP), max_size=25).map("".join),
)
def test_any_file_is_refused_plainly_or_loses_no_letter(kind, text):
    try:
        output = rewritten(f"a.{kind}", text, shout)
    except FanyiError:
        return
    assert output.lower().count("x") >= text.count("x")
    assert output.count("\U00040000") >= text.count("\U00040000")


@given(
    st.lists(st.sampled_from(["好", "好，", "word ", "`a b` ", "12 "]), min_size=1).map("".join),
    st.integers(1, 6),
)
def test_wrapping_loses_nothing(text, count):
    lines = wrap(text.strip(), count)
    assert len(lines) <= count
    assert unwrap(lines).replace(" ", "") == text.replace(" ", "")
    assert all(line.count("`") % 2 == 0 for line in lines)
