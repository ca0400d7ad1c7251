"""Finds negations: the plain ones that a translation must keep, and whatever could say one."""

import regex

from model.language import Language
from model.text.chinese.words import words_of

# Questions, tags and set phrases, which the other language says with no negation.
ENGLISH_IDIOMS = regex.compile(
    r"(?i)\b(?:not (?:only|just|until|bad|to mention)|why (?:not|don'?t)|or not|if not|n't until"
    r"|no (?:matter|wonder|doubt|way|problem|worries|longer than|more than|less than|thanks|cap)"
    r"|can(?:'?t|not) (?:wait|help|believe)|nothing but|never mind|don'?t (?:mind|mention)"
    r"|last but not)\b"
    r"|(?:^|[,.] *)(?:\w+n'?t|no,) [^.!,]*\?|, \w+n'?t \w+\W*$|\bno\.? ?[0-9]|n't\b[^,.]* "
    r"(?:until|till)\b"
)
PLAIN_ENGLISH = regex.compile(
    r"(?i)\b(?:not|never|cannot|nobody|nothing|no(?= \w)|\w+n't"
    r"|(?:do|does|did|is|are|was|were|has|have|could|should|would|ca|wo)nt)\b"
)
ANY_ENGLISH = regex.compile(
    rf"{PLAIN_ENGLISH.pattern}|\b(?:no|none|nor|neither|nope|nah|nowhere|aint|id[kc]|dunno|nvm|np"
    r"|ngl|w/o"
    r"|without|hardly|barely|rarely|seldom|few|little|only|just|until|till|unless|before|yet"
    r"|still|off"
    r"|instead|rather|except|against|away|out|up|down|gone|over|too|enough|wrong|bad(?:ly)?|poor"
    r"(?:ly)?|hard"
    r"|zero|free|fine|ok(?:ay)?|alright|whatever|whether|if|else|other|empty|stuck|broken?|dead"
    r"|same|all"
    r"|(?:un|non|dis|mis|in|im|il|ir|anti)-?[a-z]{3,}|[a-z]+less(?:ly)?|less|lo(?:st|s[ei]\w*)"
    r"|(?:fail|stop|quit|lack|refus|den[yi]|avoid|prevent|forbid|prohibit|ban|block|keep|kept"
    r"|leave|left"
    r"|skip|ignor|forg[eo]t|hate|doubt|differ|short|trouble|declin|reject|absen|wonder|hope"
    r"|suck|afraid|scared|chang|contra)\w*)\b"
)
# A word of two characters or more is a plain negation only if it is one of these.
PLAIN_CHINESE = regex.compile(
    r"[不没别勿]|[从并绝决还也都]?(?:不[是能会要想用该许准让在再敢懂去来到太够需知喜同可对行]"
    r"|没[有法人能])"
    r"|不(?:知道|喜欢|同意|可能|可以|应该|需要|允许)|无法|请勿|从不|从未|从没|还没|千万别|禁止"
)
CHINESE_IDIOMS = regex.compile(
    r"(\p{Han})\p{Han}?[不没]\1|不是[^，。]*[吗么嘛]|[不没][了呢啊]?[？?]|[不没]$|[要再]不"
    r"|不[^，。]{0,6}不[行可]|不[得能]不"
    r"|没(?:问题|关系|事|错|想到|准)|不(?:就|到[0-9一二两三四五六七八九十半]|小心|客气|好意思)|别的"
)
ANY_CHINESE = regex.compile(
    r"[不没别勿无未非否莫甭禁免难缺少差错失拒停止戒忘才只仅光白空坏懒怕休防假]|除[了非外]|以为|小心|注意"
    r"|算了|讨厌|取消|放心"
)
# "Keep spoilers out" forbids them with no negation, and word for word it asks for them.
KEEPING_OUT = regex.compile(r"(?i)\bkeep(?! \w+ing\b)(?: (?!eyes?\b)\w+){1,3} (?:out|away)\b")
CHINESE_KEEPING_OUT = regex.compile(rf"{ANY_CHINESE.pattern}|[远离外挡避赶躲驱排脱]")


def has_plain_negation(text: str, language: Language) -> bool:
    if language is Language.ENGLISH:
        return bool(PLAIN_ENGLISH.search(ENGLISH_IDIOMS.sub(" ", text)))
    text = CHINESE_IDIOMS.sub(" ", text)
    if not regex.search("[不没别勿无未禁]", text):
        return False
    return any(PLAIN_CHINESE.fullmatch(word) for word in words_of(text))


def has_any_negation(text: str, language: Language) -> bool:
    return bool((ANY_ENGLISH if language is Language.ENGLISH else ANY_CHINESE).search(text))


def changes_negation(source: str, output: str, into: Language) -> bool:
    """Whether one side plainly says no, and the other has no word that could."""
    if KEEPING_OUT.search(source) and not CHINESE_KEEPING_OUT.search(output):
        return True
    sides = ((source, into.other), (output, into))
    return any(
        not has_any_negation(*other) and has_plain_negation(*side)
        for side, other in (sides, sides[::-1])
    )
