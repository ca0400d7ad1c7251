"""Whole messages through the real weights. These check structure, not choice of words."""

import json
import re

import pytest

from model.language import Target
from model.text.chinese.pinyin import to_pinyin
from model.text.glossary import Term
from model.translation import DOUBT_MARK, Unchanged
from tests.support.paths import FIXTURES

CASES = json.loads((FIXTURES / "messages.json").read_text())
HAN = "[\u4e00-\u9fff]"

PROTECTED = [
    *"<@1> <@!1> <@&1> <#1> <:cup:1> <a:cup:1> <t:1700000000:R> <id:browse> </ban:1>".split(),
    *"@here @mod_team #general :tada: :100: /help !play --force $HOME %APPDATA%".split(),
    *"👍🏽 👨‍👩‍👧‍👦 🇹🇼 1️⃣ ❤️ 🏴󠁧󠁢󠁳󠁣󠁴󠁿 :) :-( ;P xD <3 ^_^ T_T ¯\\_(ツ)_/¯ (╯°□°)╯".split(),
    *"https://a.org/x_y_z?q=1&r=a*b#c https://a.org/A_(b) <https://a.org> www.a.org".split(),
    *"https://youtu.be/abc_ https://zh.wikipedia.org/wiki/中國 discord.gg/abc a.b+c@d.org".split(),
    *r"/etc/hosts ~/.config/a.toml ../src/main.py src/lib/ C:\Users\张三\a.txt notes.txt".split(),
    *"%s %1$d %(name)s %.2f {name} {0} {} {{user}} ${id} <br/> <x0> </s> >>eng<<".split(),
    *"snake_case camelCase player123 xX_Dark_Xx _Steve v1.20.4 10.0.0.1:25565 C++ print()".split(),
    *["</config set prefix:1>", r"C:\Program Files (x86)\Steam\steam.exe", "`a  *b*`", "``a`b``"],
    *["&amp;", "&#x1F600;", "Привет", "한국어", "\U00040000", "\ue000", "\ud83d"],
]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_messages_that_other_translators_mangle(translate, case):
    output = translate(case["text"], case.get("to") and Target(case["to"])).text
    assert [output.count(part) for part in case.get("once", [])] == [1] * len(case.get("once", []))
    assert not [part for part in case.get("gone", []) if part in output]
    assert re.search(case.get("pattern", ""), output)


@pytest.mark.parametrize("span", PROTECTED, ids=ascii)
def test_a_protected_span_is_hidden_whole_and_comes_back_once(
    translate, monkeypatch, decoder, span
):
    prompts, encode = [], decoder.vocabulary.encode
    monkeypatch.setattr(
        decoder.vocabulary, "encode", lambda t, to: prompts.append(t) or encode(t, to)
    )
    for frame, first_prompt in [
        ("I like {} too.", "I like <x0> too."),
        ("我喜欢 {} ，你呢？", "我喜欢<x0>，你呢？"),
    ]:
        prompts.clear()
        assert translate(frame.format(span)).text.count(span) == 1
        assert prompts[0] == first_prompt


@pytest.mark.parametrize("joiner", [", ", " and ", " likes "])
def test_more_spans_than_placeholders(translate, joiner):
    mentions = [f"<@{n}>" for n in range(30)]
    output = translate(f"Please invite {joiner.join(mentions)} to the party.").text
    assert sorted(re.findall(r"<@\d+>", output)) == sorted(mentions)
    assert not re.search("[a-z]", output)


def test_more_emphasis_than_placeholders(translate):
    output = translate(
        "I like **cats** *dogs* __fish__ ~~birds~~ **books** and [tea](https://a.org)"
    ).text
    for opening, closing in (
        ["**", "**"],
        ["*", "*"],
        ["__", "__"],
        ["~~", "~~"],
        ["[", "](https://a.org)"],
    ):
        assert re.search(f"{re.escape(opening)}{HAN}+{re.escape(closing)}", output)


@pytest.mark.parametrize(
    "template",
    [
        "# {0}\n## {0}\n-# {0}",
        "> {0}\n> - {0}\n>>> {0}",
        "1. {0}\n2) {0}\n    * {0}\n- [x] {0}",
        "\n  {0}  \r\n\r\n\r\n{0}\n",
        "**{0}**\n***{0}***\n__{0}__\n_{0}_\n~~{0}~~\n||{0}||\n__**{0}**__",
        "||{0}\n{0}||",
        "[{0}](https://a.org/b_(c))\n![{0}](a.png)\n<i>{0}</i>",
        "| {0} | {0} |\n|---|---|",
        "{0}```py\nI love you.\n```{0}",
        "\\*{0}\\*",
        "§a{0}§r",
    ],
)
def test_markdown_keeps_its_shape_both_ways(translate, template):
    english, chinese = template.format("I love you."), template.format("我爱你。")
    assert (translate(english).text, translate(chinese).text) == (chinese, english)


def test_a_spoilers_words_stay_inside_it(translate):
    before, inside, after = translate("My friend likes ||cats|| very much.").text.split("||")
    assert "猫" in inside
    assert "猫" not in before + after


def test_stray_asterisks_do_not_become_italics(translate):
    assert "5 * 3 * 2" in translate("I think 5 * 3 * 2 is thirty.").text


@pytest.mark.parametrize(
    "text", ["See https://a.org/x, my friend!", "Is [https://a.org/x] your book?"]
)
def test_a_bare_url_does_not_run_into_chinese(translate, text):
    assert re.search(r"https://a\.org/x\]?( |$)", translate(text).text)


def test_chinese_that_follows_a_url_is_not_part_of_it(translate):
    assert not re.search(HAN, translate("请看https://a.org/x这本书").text)


def test_latin_words_in_chinese_survive(translate):
    assert "league of legends" in translate("我昨天在玩League of Legends，你呢？").text.lower()


def test_a_500_word_run_on_loses_no_part(translate):
    text = " and then ".join(f"i bought {n} books for my friend" for n in range(100, 156))
    assert len(text.split()) >= 500
    assert re.findall(r"\d+", translate(text).text) == [str(n) for n in range(100, 156)]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("THE SERVER IS DOWN", "the server is down"),
        ("this is VERY good", "this is very good"),
        ("it’s Tom’s “book”", "it's Tom's \"book\""),
        ("Ｉ　ｈａｖｅ　１２　ｂｏｏｋｓ！", "I have 12 books!"),
        ("this is soooo goooood", "this is so good"),
        ("I  like\u00a0cats", "I like cats"),
        ("Don`t go, it`s late", "Don't go, it's late"),
        ("I canʼt, I′m ill", "I can't, I'm ill"),
        ("I dis\u200bagree", "I disagree"),
        ("tired.See you", "tired. See you"),
        ("這個軟體很好", "这个软件很好"),
    ],
)
def test_typing_habits_make_no_difference(translate, typed, plain):
    assert translate(typed).text == translate(plain).text


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("What does 画蛇添足 mean?", Target.SIMPLIFIED),
        ("这个 bug 怎么 fix", Target.ENGLISH),
        ("我推荐 The Girl Who Was in the Sea and All of Her Friends", Target.ENGLISH),
        ('好看吗 "all of the things that we do in the dark"', Target.ENGLISH),
        ("Have you read 《我的世界里没有你的名字》?", Target.SIMPLIFIED),
        ("I really like 我的世界里没有你的名字", Target.SIMPLIFIED),
        ("好的 I will go to the shop", Target.SIMPLIFIED),
        ("我在玩League of Legends", Target.ENGLISH),
        ("好 `this is a long piece of code` https://example.org/a/b", Target.ENGLISH),
    ],
)
def test_a_mixed_message_goes_by_its_grammar(translate, text, target):
    assert translate(text).target is target


@pytest.mark.parametrize(
    ("text", "target", "reason"),
    [
        ("你好 , 世界  **好**", Target.SIMPLIFIED, Unchanged.ALREADY_TRANSLATED),
        ("這個 bug 很難", Target.TRADITIONAL, Unchanged.ALREADY_TRANSLATED),
        ("it’s  fine ,ok", Target.ENGLISH, Unchanged.ALREADY_TRANSLATED),
        ("Привет, как дела, bro?", None, Unchanged.THIRD_SCRIPT),
        ("今日はいい天気ですね", None, Unchanged.THIRD_SCRIPT),
        ("目的はありません", None, Unchanged.THIRD_SCRIPT),
        ("Я люблю Call of the Wild и другие игры тоже", None, Unchanged.THIRD_SCRIPT),
        ("I can´t, it`s late", Target.ENGLISH, Unchanged.ALREADY_TRANSLATED),
        ("안녕하세요", Target.ENGLISH, Unchanged.THIRD_SCRIPT),
        ("12:30, <@1> `code`!", None, Unchanged.NO_WORDS),
        ("", None, Unchanged.NO_WORDS),
    ],
)
def test_text_that_needs_no_translation_is_left_and_the_user_told(translate, text, target, reason):
    result = translate(text, target)
    assert (result.text, result.unchanged, result.confidence) == (text, reason, None)
    assert result.notice.startswith("Left as it is")


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("这个软件 `软件`", Target.TRADITIONAL, "這個軟體 `软件`"),
        ("這個軟體 `軟體`", Target.SIMPLIFIED, "这个软件 `軟體`"),
        ("这个 bug 很难。\nI love you.", Target.SIMPLIFIED, "这个 bug 很难。\n我爱你。"),
        ("I love you. 我爱你。", Target.ENGLISH, "I love you. I love you."),
    ],
)
def test_only_what_is_not_yet_in_the_target_changes(translate, text, target, expected):
    assert translate(text, target).text == expected


def test_the_glossary_is_obeyed_both_ways(translate):
    terms = (Term("Ender Dragon", "末影龙"), Term("Steve", ""))
    chinese = translate("Steve killed two ender dragons.", None, terms).text
    assert (chinese.count("末影龙"), chinese.count("Steve")) == (1, 1)
    assert re.search(r"\w Ender Dragon\b", translate("我喜歡末影龍。", None, terms).text)
    assert translate("Ender Dragon!", None, terms).text == "末影龙！"


def test_nonsense_is_doubted_and_an_easy_sentence_is_not(translate):
    easy, nonsense = translate("I love you."), translate("frobnicate the gloaming snarks yeet")
    assert nonsense.confidence < easy.confidence
    assert (easy.doubtful, easy.notice, nonsense.doubtful) == (False, None, True)


def test_doubt_marks_the_sentence_and_not_the_message(translate):
    result = translate("I love you. " * 9 + "Frobnicate the gloaming snarks yeet. I love you.")
    (doubted,) = result.doubtful_sentences
    assert result.text == "我爱你。" * 9 + doubted + "我爱你。"
    assert result.marked == "我爱你。" * 9 + DOUBT_MARK + doubted + "我爱你。"
    assert DOUBT_MARK in result.notice


def test_a_long_name_in_a_third_script_leaves_the_sentence_ours(translate):
    name = "Александр Сергеевич Пушкин"
    assert re.fullmatch(f"{HAN}+{name}", translate(f"My name is {name}").text)


def test_each_step_of_a_menu_path_is_translated_in_order(translate):
    output = translate("Open Settings > Privacy -> Friends and tell me.").text
    assert re.search(f"设置 > {HAN}+ -> {HAN}+", output)
    assert not re.search("[A-Za-z]", output)


@pytest.mark.parametrize(
    ("chinese", "expected"),
    [
        ("他高兴地笑了", "gāo xìng de"),
        ("这块地很大", "kuài dì"),
        ("她跑得很快", "pǎo de"),
        ("我得走了", "wǒ děi"),
        ("他得到了", "dé dào"),
        ("获得金币", "huò dé"),
        ("请长按按钮", "cháng àn"),
        ("路很长", "hěn cháng"),
        ("他长得很高", "zhǎng de"),
    ],
)
def test_pinyin_reads_by_words(chinese, expected):
    assert expected in to_pinyin(chinese)


@pytest.mark.parametrize(
    ("simplified", "traditional"),
    [
        ("少数组织", "少數組織"),
        ("镜头发布", "鏡頭發佈"),
        ("数组和头发", "陣列和頭髮"),
        ("比特币", "比特幣"),
    ],
)
def test_traditional_is_converted_by_words(translate, simplified, traditional):
    assert translate(simplified, Target.TRADITIONAL).text == traditional


def test_pinyin_keeps_markup_and_reads_words_in_context():
    message = "# 你好，**銀行**！||行走||<@1>“好” `中文`"
    assert to_pinyin(message) == '# nǐ hǎo, **yín háng**! ||xíng zǒu|| <@1> "hǎo" `中文`'
