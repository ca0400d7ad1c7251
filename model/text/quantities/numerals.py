"""Finds the numbers in English or Chinese text, however they are written."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import regex

from model.language import Language

HAN_DIGITS = {
    c: i for i, cs in enumerate("零〇 一 二两俩 三 四 五 六 七 八 九".split()) for c in cs
}
HAN_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SUFFIXES = {"k": 1000, "w": 10**4, "m": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
CARDINALS = {
    word: value
    for value, word in zip(
        [*range(20), *range(20, 100, 10)],
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy "
        "eighty ninety".split(),
        strict=True,
    )
}
MONTHS = "january february march april may june july august september october november december"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
# Words that a translation may turn into a number, or a number into.
IMPLIED: dict[str, tuple[int, ...]] = {
    **{word: (n,) for words in (MONTHS, ORDINALS) for n, word in enumerate(words.split(), 1)},
    **{word[:3]: (n,) for n, word in enumerate(MONTHS.split(), 1)},
    **{word.replace("ty", "tie") + "th": (n,) for word, n in CARDINALS.items() if n > 12},
    **{word: (n,) for word, n in SCALES.items()},
    **dict.fromkeys(("a", "an", "once", "single", "每", "首"), (1,)),
    **dict.fromkeys(("twice", "both", "double", "couple", "pair", "双"), (2,)),
    **dict.fromkeys(("noon", "midnight", "dozen"), (12,)),
    **dict.fromkeys(("half", "半"), (30, 50)),
    **{"decade": (10,), "century": (100,), "quarter": (4, 15), "sept": (9,)},
}

DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]++)(?:\.[0-9]++)?"
HAN_DIGIT, HAN_UNIT = f"[{''.join(HAN_DIGITS)}]", f"[{''.join(HAN_UNITS)}]"
CARDINAL, SCALE = f"(?:{'|'.join(CARDINALS)})", f"(?:{'|'.join(SCALES)})"
COUNT = f"(?:{DIGITS}|{HAN_DIGIT})"
UNIT_WORD = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
BELOW_HUNDRED = rf"{CARDINAL}\b(?:(?<=ty)[ -]{UNIT_WORD})?"
# 1.5万, 1万5 and 三百五十, but not the 千 of 千米 or the 百 of 百分之.
IN_CHINESE = (
    rf"{COUNT}?(?:(?!千[米克瓦卡]|百分){HAN_UNIT}零?{COUNT}?){{1,12}}"
    rf"|{HAN_DIGIT}{{1,12}}(?:点{HAN_DIGIT}{{1,6}}(?!{HAN_UNIT}))?"
)
IN_WORDS = rf"{BELOW_HUNDRED}(?:(?:[ -]{SCALE}\b){{1,2}}(?:(?: and)? {BELOW_HUNDRED})?){{0,6}}"
IN_DIGITS = rf"(?<![0-9]){DIGITS}(?:[ -]{SCALE}\b|(?:k|bn|mil)(?![a-z]))?"
FIGURE = rf"(?>{IN_CHINESE}|{IN_DIGITS}|(?<![a-z]){IN_WORDS})"
NUMBER = regex.compile(
    rf"(?P<currency>\p{{Sc}} ?)?(?P<sign>(?<!\S)-)?(?:(?P<han>{IN_CHINESE})"
    rf"|(?<![a-z])(?P<month>(?-i:{MONTHS.title().replace(' ', '|')}))(?= [0-9])"
    r"|(?P<clock>[0-9]{1,2}(?::[0-9]{2}){1,2})(?![0-9])"
    rf"|(?P<digits>{DIGITS})"
    rf"(?:[ -](?P<scale>{SCALE})\b|(?P<suffix>bn|mil|[kwmb]|st|nd|rd|th|'?s)(?![a-z]))?"
    rf"|(?<![a-z])(?P<words>{IN_WORDS})"
    r")(?P<percent>%)?",
    regex.IGNORECASE,
)
AFTERNOON = regex.compile(r"(?i) ?p\.?m\b")


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    readings: frozenset[Decimal]  # a translation may use any one of these values
    certain: bool  # False where it may well be an idiom: "one", 十分, 万一
    written: dict[Language, str]  # how to write it without the network's help


def chinese_value(text: str) -> Decimal:
    if not regex.search(HAN_UNIT, text):
        return Decimal("".join(str(HAN_DIGITS.get(character, ".")) for character in text))
    terms: list[Decimal] = []
    pending, last_unit = None, 1
    for token in regex.findall(rf"{DIGITS}|.", text):
        if token in HAN_UNITS:
            last_unit = HAN_UNITS[token]
            smaller = [term for term in terms if term < last_unit]
            count = sum(smaller, pending or Decimal(0)) or Decimal(1)
            terms, pending = [t for t in terms if t >= last_unit] + [count * last_unit], None
        elif token == "零":
            last_unit = 1
        else:
            pending = Decimal(HAN_DIGITS.get(token, token.replace(",", "")))
    if pending and pending < 10 and last_unit > 10:
        pending *= last_unit // 10  # 一万五 is 15,000
    return sum(terms, pending or Decimal(0))


def english_value(text: str) -> Decimal:
    total = current = 0
    for word in regex.findall("[a-z]+", text.lower()):
        if word == "hundred":
            current *= 100
        elif word in SCALES:
            total, current = total + current * SCALES[word], 0
        else:
            current += CARDINALS.get(word, 0)
    return Decimal(total + current)


def figure_value(figure: str) -> Decimal:
    """Of what FIGURE matches."""
    if regex.search(f"{HAN_DIGIT}|{HAN_UNIT}", figure):
        return chinese_value(figure)
    if digits := regex.match(DIGITS, figure):
        scale = figure[digits.end() :].strip(" -").lower()
        return Decimal(digits[0].replace(",", "")) * (SCALES | SUFFIXES).get(scale, 1)
    return english_value(figure)


def in_digits(value: Decimal, language: Language) -> str:
    if language is Language.ENGLISH:
        return f"{value.normalize():,f}"
    unit = next((unit for unit in "亿万" if value >= HAN_UNITS[unit]), "")
    return f"{(value / HAN_UNITS.get(unit, 1)).normalize():f}{unit}"


def customary_readings(value: Decimal, after: str) -> set[Decimal]:
    """The other figures that the other language uses to say the same."""
    if AFTERNOON.match(after):
        return {value + 12}
    if after.startswith(("点", "时", ":")) and value > 12:
        return {value - 12}
    if after.startswith(" decad"):
        return {value * 10}
    if 1000 <= value < 2100 and regex.match(r"'?s\b", after):  # the 1960s: 20世纪60年代
        return {value % 100, value // 100 + 1}
    if after.startswith("年代") and value < 100:
        return {1900 + value, 2000 + value}
    return set()


def find_numbers(text: str) -> Iterator[Number]:
    for match in NUMBER.finditer(text):
        form = next(name for name in ("han", "month", "clock", "digits", "words") if match[name])
        body, suffix = match[form], (match["suffix"] or "").lower()
        written = dict.fromkeys(Language, match[0])
        if form == "month":
            (month,) = IMPLIED[body.lower()]
            yield Number(
                *match.span(),
                frozenset({Decimal(month)}),
                True,
                written | {Language.CHINESE: f"{month}月"},
            )
            continue
        if form == "clock":
            start = match.start(form)
            hour, *rest = map(Decimal, body.split(":"))
            after = text[match.end(form) : match.end(form) + 6]
            hours = {hour} | customary_readings(hour, ":") | customary_readings(hour, after)
            yield Number(match.start(), match.end(), frozenset(hours), True, written)
            for part in rest:  # 10:00 is also "10点"
                yield Number(start, start, frozenset({part}), bool(part), {})
            continue
        if form == "digits":
            value, certain = Decimal(body.replace(",", "")), True
            value *= SCALES.get((match["scale"] or "").lower(), 1)
            certain = not regex.match("世纪[0-9]{2}年代", text, pos=match.end())
        elif form == "han":
            value = chinese_value(body)
            beside = text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
            certain = body[0].isascii() or (
                bool(regex.match(rf"[一二两三四五六七八九]{HAN_UNIT}|十{HAN_DIGIT}", body))
                and not regex.search(f"{HAN_DIGIT}|[几点]", beside)
            )
        else:
            value = english_value(body)
            # Not "nineteen ninety-seven", "nine thirty" or "thirty-first", which are one number.
            certain = value > 2 and not (
                regex.match(
                    rf"(?i)[ -]{CARDINAL}\b|-[a-z]+(?:st|nd|rd|th)\b", text, pos=match.end()
                )
                or regex.match(rf"(?i)(?<=\b{CARDINAL}[ -])", text, pos=match.start())
            )
        readings = {value * SUFFIXES.get(suffix, 1)}
        if suffix in ("m", "b", "w"):  # or minutes, metres, bytes, watts
            readings.add(value)
        readings |= customary_readings(value, text[match.end(form) : match.end(form) + 6])
        if form != "digits" or match["scale"]:
            before = (match["currency"] or "") + (match["sign"] or "")
            after = match["percent"] or ""
            written = {into: before + in_digits(value, into) + after for into in Language}
        elif suffix in ("st", "nd", "rd", "th"):
            written[Language.CHINESE] = f"第{body}"
        start, end = match.span()
        if text[end : end + 1] == "月" and value in range(1, 13):
            end, written[Language.ENGLISH] = end + 1, MONTHS.title().split()[int(value) - 1]
        yield Number(start, end, frozenset(readings), certain, written)
