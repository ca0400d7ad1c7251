"""Keeps a translation fit to be given to printf."""

import regex

DIRECTIVE = regex.compile(
    r"%(?:%|(?:[0-9]+\$|\(\w+\))?[-+#0']*(?:[0-9]+|\*)?(?:\.(?:[0-9]+|\*))?(?:hh?|ll?|[Lqjzt])?[A-Za-z@]|<\w+>)"
)


def with_percents_doubled(source: str, translation: str) -> str:
    """The model may write 50% for "half", and printf would take that for a field."""
    if "%" in DIRECTIVE.sub("", source):  # it has such signs itself
        return translation
    return regex.sub(
        rf"{DIRECTIVE.pattern}|%", lambda m: "%%" if m[0] == "%" else m[0], translation
    )
