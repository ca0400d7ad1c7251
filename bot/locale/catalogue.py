"""Puts the bot's own words into the reader's language, with gettext.

messages.po has the sentences, and commands.po the names and descriptions of the commands. Both are
in Simplified Chinese, and Traditional is converted from that.
"""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from discord import Locale, app_commands

from model.text.chinese.conversion import to_traditional
from model.wording import ENGLISH, Phrase, phrase

FOLDER = Path(__file__).parent
TAIWAN_WORDS = {"許可權": "權限", "發佈": "發布", "“": "「", "”": "」"}


@cache
def catalogue(domain: str, locale: Locale) -> NullTranslations:
    if locale not in (Locale.chinese, Locale.taiwan_chinese):
        return ENGLISH
    with (FOLDER / f"{domain}.po").open("rb") as file:
        messages = read_po(file)
    if locale is Locale.taiwan_chinese:
        for message in messages:
            forms = message.string or ""
            message.string = (
                for_taiwan(forms) if isinstance(forms, str) else [*map(for_taiwan, forms)]
            )
    compiled = io.BytesIO()
    write_mo(compiled, messages)
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def for_taiwan(text: str) -> str:
    text = to_traditional(text)
    for converted, usual in TAIWAN_WORDS.items():
        text = text.replace(converted, usual)
    return text


def say(locale: Locale, message: str | Phrase, /, **arguments: object) -> str:
    return phrase(message, **arguments).render(catalogue("messages", locale))


class CommandTranslator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        translated = catalogue("commands", locale).gettext(string.message)
        return None if translated == string.message else translated
