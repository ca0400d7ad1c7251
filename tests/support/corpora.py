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


SUBJECTS = {
    **PEOPLE,
    "He": "他",
    "She": "她",
    "My father": "我爸爸",
    "My mother": "我妈妈",
    "Your friend": "你的朋友",
    "The doctor": "医生",
    "That boy": "那个男孩",
    "This student": "这个学生",
    "His wife": "他的妻子",
    "Her son": "她的儿子",
}
PREDICATES = {
    "likes music": "喜欢音乐",
    "is very busy": "很忙",
    "can speak French": "会说法语",
    "lives in Boston": "住在波士顿",
    "is reading a book": "在看书",
    "doesn't eat meat": "不吃肉",
    "bought a new car": "买了一辆新车",
    "has two dogs": "有两只狗",
    "wants to go home": "想回家",
    "is at school now": "现在在学校",
    "will come tomorrow": "明天会来",
    "didn't say anything": "什么都没说",
    "opened the window": "打开了窗户",
    "needs our help": "需要我们的帮助",
    "gets up at six": "六点起床",
    "is waiting for you": "在等你",
    "plays tennis every day": "每天打网球",
    "was sick yesterday": "昨天生病了",
    "knows the answer": "知道答案",
    "went to the park": "去了公园",
}


def everyday():
    """300 plain sentences, which even a small model can translate."""
    return [
        Pair(f"{who} {does}.", f"{SUBJECTS[who]}{PREDICATES[does]}。")
        for who, does in product(SUBJECTS, PREDICATES)
    ]
