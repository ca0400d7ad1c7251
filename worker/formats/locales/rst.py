"""reStructuredText's inline markup, as Sphinx puts it into catalogues."""

import regex

from model.text.masks import MASK
from worker.formats.syntax.shield import Shield

ROLE = r":[\w:+.-]{1,40}:"
# A role or a link with a target of its own, so that its words are free.
TITLED = regex.compile(rf"({ROLE}`)([^`<>]+?)(\s*+<[^`<>]++>`)|(`)([^`<>]+?)(\s++<[^`<>]++>`__?)")
VERBATIM = regex.compile(
    rf"``[^`]++``|{ROLE}`[^`]++`|`[^`]++`__?|\[[\w#*]++\]_|\|\w++\|_{{0,2}}|::$"
)
SIGN = regex.compile(rf"``|{ROLE}`|`_")
EMPHASIS = regex.compile(r"(?<![\w*])(\*\*?)([^*\s][^*]*+)(?<!\s)(\1)(?![\w*])")


def hide_markup(shield: Shield) -> bool:
    """Returns whether there was any."""
    if not SIGN.search(shield.text):
        return False

    def as_pair(found: regex.Match[str]) -> str:
        opening, words, closing = filter(None, found.groups())
        return words.join(shield.pair(opening, closing))

    shield.text = TITLED.sub(as_pair, shield.text)
    shield.hide(VERBATIM)
    shield.text = EMPHASIS.sub(as_pair, shield.text)
    return True


def spaced(translation: str) -> str:
    """Markup that touches a word is not markup, and Chinese has no spaces."""
    translation = regex.sub(rf"(?<=[\w（])(?=<t[0-9]|{MASK.pattern})", " ", translation)
    return regex.sub(rf"(?<=</t[0-9]+>|{MASK.pattern})(?=[\w（])", " ", translation)
