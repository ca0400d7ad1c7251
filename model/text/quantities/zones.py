"""Finds time zones, by their abbreviations and their Chinese names in Unicode's CLDR."""

from collections.abc import Iterator
from functools import cache

import regex
from babel import Locale

from model.language import Language
from model.text.quantities.quantity import Quantity, in_both

LOCALES = ("en", "en_GB", "en_AU", "en_IN", "en_SG")  # each has the abbreviations of its region
NOT_THE_PLACE = regex.compile("北美|标准|时间?$")
AFTER_TIME = r"(?<=(?i:[0-9] ?[ap]\.?m\.?|[0-9]:[0-9]{2}|noon|midnight) \(?)"
CANDIDATE = regex.compile(rf"(?P<after_time>{AFTER_TIME})?\b(?P<name>[A-Za-z]{{2,4}})\b")
WORDS = frozenset("AT ACT HAT WET WEST HAST GST".split())  # in capitals too, these are no zones
PLACES = {
    "北京": ("Beijing time", "beijing|china|chinese|CST|UTC|GMT"),
    "美东": ("US Eastern time", "east|E[SD]?T"),
    "美西": ("US Pacific time", "pacific|west|P[SD]?T"),
}
PLACE_TIME = regex.compile(rf"({'|'.join(PLACES)})时间")


@cache
def chinese_names() -> dict[str, str]:
    """For each abbreviation, a pattern."""
    chinese, names = Locale("zh").meta_zones, {"UTC": "世界时|世界标准时"}
    for locale in LOCALES:
        for zone, forms in Locale.parse(locale).meta_zones.items():
            for abbreviation in forms.get("short", {}).values():
                place = NOT_THE_PLACE.sub("", chinese[zone]["long"]["standard"])
                spoken = {"America_Pacific": "|美西", "America_Eastern": "|美东"}.get(zone, "")
                names.setdefault(abbreviation, place + spoken)
    return names


def find_zones(text: str) -> Iterator[Quantity]:
    if not regex.search(r"(?i)t\b|utc|时间", text):
        return
    for match in CANDIDATE.finditer(text):
        name, is_after_time = match["name"], match["after_time"] is not None
        if name.upper() in WORDS or not (is_after_time or (name.isupper() and len(name) > 2)):
            continue
        chinese = chinese_names().get(name.upper())
        if chinese or (is_after_time and name.isupper() and name.endswith("T")):
            evidence = "|".join(filter(None, [rf"(?<![a-z]){name}(?![a-z])", chinese]))
            written = dict.fromkeys(Language, name.upper())
            yield Quantity(*match.span(), frozenset({name.upper()}), written, evidence=evidence)
    for match in PLACE_TIME.finditer(text):
        english, evidence = PLACES[match[1]]
        yield Quantity(*match.span(), frozenset(), in_both(english, match[0]), evidence=evidence)
