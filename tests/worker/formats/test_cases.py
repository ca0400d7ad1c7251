"""Small files that once came back damaged, each standing for its kind."""

import re
import shutil
import subprocess

import pysubs2
import pytest
from markdown_it import MarkdownIt

from model.language import Target
from tests.support.files import EN, HAN, ZH, passages, rewritten
from tests.support.paths import FIXTURES

FILES = FIXTURES / "files"
# What must come back, in order, with ¤ for a stretch that has been translated.
SHAPES = {
    "amp-colour.json": '"quest.wood.text": "¤&e¤&r¤"|"&c¤"',
    "patchouli.json": "$(item)¤$()|$(br2)¤|$(l:basics/mill)¤$(/l)",
    "rpgmaker.json": r"\\C[2]¤\\C[0]|\\V[12]|\\N[1]",
    "stardew-dialogue.json": '@|$h#$b#¤$s"',
    "colon-field.json": ":attribute¤:min|:number|:date",
    "icu-quotes.json": "''{name}''|'{'|{n, plural, one {#¤} other {#¤}}",
    "json-ids.json": '"bakery:main/first_bread"|"type": "text", "text": "¤"|"image"|gui/oven.png',
    "json-commands.json": '"¤","type":"item"|"red","rarity":"common"|"command","command":"give '
    '@p diamond 1"',
    "json-in-string.json": r'"{\"text\": \"¤\", \"color\": \"yellow\"}"',
    "json-comments.json": '// Shown in the mailbox|"¤"|/* Shop */|"¤"',
    "mkdocs-admonition.md": '!!! warning "¤"\n\n    ¤',
    "mkdocs-tabs.md": '=== "¤"\n\n    ¤\n\n=== "¤"\n\n    ¤',
    "definition-list.md": "¤\n\n:   ¤",
    "attr-list.md": '/join){ .md-button .md-button--primary }|![¤](map.png){ width="300" '
    "loading=lazy }",
    "md-directive.md": "[[toc]]|++ctrl+shift+delete++¤",
    "mdx.md": 'export const meta = {\n  title: "Getting started",\n  draft: false\n};\n\n¤',
    "wiki-link.md": "[[Server Rules]]",
    "html-block-sentence.md": '<p align="center">\n  |¤<a href="rules.md">¤</a>|\n</p>',
    "html-block-kbd.md": "<kbd>Shift</kbd> + <kbd>Enter</kbd></td><td>¤</td>",
    "www-link.md": "¤ www.example.org/help ",
    "empty-link.md": "[![¤](https://example.org/badge.svg)]()",
    "bilingual-source.srt": "我们明天去海边\n¤\n|别忘了带水\n¤",
    "srt-ass-break.srt": r"¤\N¤",
    "srt-long-ms.srt": "00:00:02,1000\n¤",
    "srt-number-after-blank.srt": "00:00:06,000\n\n500\n\n3\n",
    "utf16.srt": "00:00:03,000\r\n¤",
    "po-shortcut.po": '"¤(_A)…"|"¤(_X)"',
    "po-wrapped.po": r'msgstr "¤\n¤"',
    "po-rst.po": "`¤ <https://example.org/guide>`_|:ref:`¤ <setup>`",
    "percent-number.po": 'msgstr "|%1',
    "strftime.po": 'msgstr "|%H:%M|msgstr "|%Y-%m-%d',
    "c-format.po": 'msgstr "|%zu|msgstr "|%.*s',
    "quoted.tsv": '1\t"First line here.\nSecond\tline here."\t"¤\n¤"\n2\tI like tea.\t¤',
}


@pytest.mark.parametrize(("name", "shape"), SHAPES.items(), ids=list(SHAPES))
def test_the_syntax_stays_and_the_words_are_translated(run, name, shape):
    pattern = ".*".join(map(re.escape, shape.split("|"))).replace("¤", r"[^\x00-/:-~]+")
    assert re.search(pattern, run(name, (FILES / name).read_bytes()), re.S)


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize(
    "header",
    [
        "",
        'msgid ""\nmsgstr "Language: en\\nPlural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n',
        *(path.read_text() + "\n" for path in sorted(FILES.glob("*.po"))),
    ],
    ids=lambda header: str(len(header)),
)
def test_gettext_accepts_a_catalogue(run, header):
    entries = (
        '#, c-format\nmsgid "%d book"\nmsgid_plural "%d books"\nmsgstr[0] ""\nmsgstr[1] ""\n\n'
        '#, c-format\nmsgid "\\n%s is 50 percent off, 100% done\\n"\nmsgstr ""\n'
    )
    output = run("a.po", header + entries)
    assert "nplurals=1;" in output
    subprocess.run(
        ["msgfmt", "-c", "--use-fuzzy", "-o", "-", "-"],
        input=output.encode(),
        check=True,
        stdout=subprocess.DEVNULL,
    )


def test_a_sentence_over_cues_is_one_passage_and_is_spread_over_them(run):
    text = (FILES / "sentence-over-cues.srt").read_text()
    assert "Make sure that you do not delete the old folder." in passages("a.srt", text)
    before, after = (pysubs2.SSAFile.from_string(own) for own in (text, run("a.srt", text)))
    assert [(cue.start, cue.end) for cue in after] == [(cue.start, cue.end) for cue in before]
    assert all(re.search(HAN, cue.text) for cue in after)
    assert "不" in after[-2].text + after[-1].text


def test_a_rolling_caption_is_one_phrase_in_each_cue():
    text = (FILES / "youtube-rolling.vtt").read_text()
    assert set(passages("a.vtt", text)) == {
        "today we are going to bake bread",
        "you will need some warm water",
    }


@pytest.mark.parametrize(
    "line", ["00:00:03,000 -> 00:00:04,000\nHi", "Hi", "00:01:02,500 is the record"]
)
def test_what_pysubs2_reads_is_not_refused(line):
    text = f"1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n{line}\n"
    assert rewritten("a.srt", text, str.upper) == text.upper()


def test_blanks_of_a_target_column_are_filled(run):
    text = (FILES / "half-translated.csv").read_text()
    before, after = (
        own.lstrip("\ufeff").splitlines() for own in (text, run("a.csv", text, columns=["name"]))
    )
    assert after[:3] == before[:3]
    assert all(
        re.fullmatch(f"{re.escape(old)}[^,]+", new)
        for old, new in zip(before[3:], after[3:], strict=True)
    )


def test_json_keeps_trailing_commas_obeys_key_patterns_and_counts_its_data(job):
    text = '{"menu": {"a": "@", "b": ["@",],}, "note": "@", "kind": "item", /* , */}'.replace(
        "@", EN
    )
    for options, count, data in [
        ({}, 3, 1),
        ({"keys": ["menu.*"]}, 2, 2),
        ({"skip_keys": ["n?te"]}, 2, 2),
    ]:
        outcome = job("a.json", text, **options)
        assert (outcome.output.decode(), outcome.summary.data_values) == (
            text.replace(EN, ZH, count),
            data,
        )


def test_a_locale_files_labels_are_not_data():
    text = '{"type": "Type", "color": "color", "yes": "yes", "a.type": "axe", "id": "Bad id"}'
    assert len(passages("a.json", text)) == 5


def test_a_plugins_settings_are_data():
    text = (
        "when: dd/MM/yyyy HH:mm\nsword: {material: IRON_AXE, name: axe, commands: ['[op] say hi']}"
    )
    assert passages("a.yml", text) == ["axe"]


def test_a_translation_adds_no_quote_that_would_hide_an_icu_field():
    output = rewritten("a.json", '"删除{name}"', lambda _: "Delete '{name}'", Target.ENGLISH)
    assert output == '"Delete ‘{name}’"'


def test_a_link_to_a_heading_still_arrives(run):
    html = MarkdownIt().render(run("a.md", f"[{EN}](#i-love-you-1)\n\n# {EN}\n\n# {EN}\n"))
    assert html.endswith(f'<h1>{ZH}</h1>\n<h1><a id="i-love-you-1"></a>{ZH}</h1>\n')


@pytest.mark.parametrize(
    "text",
    [
        "** a b**",
        'a*"b"*',
        "_a _b_ c_",
        "*a **b *c* d** e*",
        "``\na b\n``",
        "[a](  /u\n 'b'  )",
        "> <div>\n> a",
    ],
)
def test_commonmarks_corners_keep_their_structure(text):
    def tags(markdown):
        return re.findall("(?s)<code.*?</code>|<[^>]*>", MarkdownIt().render(markdown))

    assert tags(rewritten("a.md", text, lambda text: re.sub(r" ?\b[a-e]\b ?", "好", text))) == tags(
        text
    )
