"""A catalogue's header, made right for the language that it is filled in."""

import re

from model.language import Language, Target
from worker.formats.context import Context
from worker.formats.locales.names import code_for, target_of

TWO_FORMS = "nplurals=2; plural=(n != 1);"
PLURAL_RULES = {Language.CHINESE: "nplurals=1; plural=0;", Language.ENGLISH: TWO_FORMS}


def field(header: str, name: str) -> str:
    found = re.search(rf"(?i)(?:^|\\n){name}: *(.*?)(?:\\n|$)", header)
    return found[1].strip() if found else ""


def plural_count(header: str) -> int:
    rule = re.search(r"nplurals *= *([1-9])", field(header, "Plural-Forms"))
    return int(rule[1]) if rule else 0


def wanted_fields(header: str, forms_in_use: int, line: int, context: Context) -> dict[str, str]:
    """Those that must change. `forms_in_use` is how many its translated plurals have, if any."""
    language, fields = field(header, "Language"), {}
    stated = target_of(language)
    if stated and stated is not Target.ENGLISH:  # a template may call itself English
        context.state_target(stated)
    if language and not stated and not context.options.to:
        raise context.refusal(
            line,
            "this catalogue is for “{language}”; name a language to fill it anyway",
            language=language[:20],
        )
    if stated is not context.target:
        fields["Language"] = code_for(context.target, "_")
    if not field(header, "Content-Type").lower().endswith("charset=utf-8"):
        fields["Content-Type"] = "text/plain; charset=UTF-8"
    rule = PLURAL_RULES[context.target.language]
    if plural_count(header) != (forms_in_use or int(rule[len("nplurals=")])):
        fields["Plural-Forms"] = {1: PLURAL_RULES[Language.CHINESE], 2: TWO_FORMS}.get(
            forms_in_use, rule
        )
    return fields


def with_fields(header: str, fields: dict[str, str]) -> list[str]:
    """Its lines, still escaped."""
    lines = [line for line in header.split("\\n") if line]
    for name, value in fields.items():
        names = [line.partition(":")[0].lower() for line in lines]
        at = names.index(name.lower()) if name.lower() in names else len(lines)
        lines[at : at + 1] = [f"{name}: {value}"]
    return [line + "\\n" for line in lines]
