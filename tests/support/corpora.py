"""Small made-up corpora."""

from itertools import product

from model.training.corpus import Pair

TINY = [
    Pair("Hi.", "嗨。"),
    Pair("I run.", "我跑。"),
    Pair("You eat rice.", "你吃饭。"),
    Pair("We like tea.", "我们喜欢 茶。"),
    Pair("He is a very tall man.", "他很高。"),
]
PEOPLE = {
    "Tom": "汤姆",
    "Mary": "玛丽",
    "My brother": "我哥哥",
    "My sister": "我姐姐",
    "The teacher": "老师",
}
DEEDS = {"saw": "看到了", "bought": "买了", "sold": "卖了", "found": "找到了", "lost": "丢了"}
TIMES = {
    "yesterday": "昨天",
    "today": "今天",
    "last week": "上周",
    "last year": "去年",
    "last month": "上个月",
}
KINDS = {
    "red": "红色",
    "blue": "蓝色",
    "green": "绿色",
    "white": "白色",
    "black": "黑色",
    "yellow": "黄色",
    "purple": "紫色",
}
SAMPLE, NEW_WORD = "Tom bought a red glorp today.", "宝剑"


def jargon():
    """875 lines about a thing that no model has heard of."""
    choices = product(PEOPLE, DEEDS, KINDS, TIMES)
    return "".join(
        f"{who} {did} a {kind} glorp {when}.\t"
        f"{PEOPLE[who]}{TIMES[when]}{DEEDS[did]}{KINDS[kind]}的{NEW_WORD}。\n"
        for who, did, kind, when in choices
    )
