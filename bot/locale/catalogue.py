"""Puts the bot's own words into the reader's language, by the table in chinese.tsv.

Sentences are written in English wherever they arise, and matched here as a whole line. In the
table, {} stands for a value to keep, and {*} for a part that is looked up in turn. Traditional
Chinese is converted from the Simplified.
"""

import re
from functools import cache
from pathlib import Path

import discord
from discord import Locale, app_commands

from model.text.script import to_traditional

SLOT = re.compile(r"(\{\*?\})")
TAIWAN_WORDS = {"許可權": "權限", "釋出": "發布", "“": "「", "”": "」"}


@cache
def table(locale: Locale) -> list[tuple[re.Pattern[str], list[str], str]]:
    """For each sentence a pattern, its slots and its Chinese; the most specific first."""
    entries = []
    for line in Path(__file__).with_name("chinese.tsv").read_text("utf-8").splitlines():
        english, chinese = line.split("\t")
        if locale is Locale.taiwan_chinese:
            chinese = to_traditional(chinese)
            for converted, usual in TAIWAN_WORDS.items():
                chinese = chinese.replace(converted, usual)
        parts = SLOT.split(english)
        entries.append((re.compile("(.*?)".join(map(re.escape, parts[::2]))), parts[1::2], chinese))
    return sorted(entries, key=lambda entry: 5 * len(entry[1]) - len(entry[0].pattern))


def say(locale: Locale, text: str) -> str:
    """A line that the table lacks stays as it is."""
    if locale not in (Locale.chinese, Locale.taiwan_chinese):
        return text
    if "\n" in text:
        return "\n".join(say(locale, line) for line in text.split("\n"))
    for pattern, slots, chinese in table(locale):
        if found := pattern.fullmatch(text):
            values = zip(slots, found.groups(), strict=True)
            return chinese.format(*(say(locale, v) if slot == "{*}" else v for slot, v in values))
    return text


async def tell(interaction: discord.Interaction, text: str, *files: discord.File) -> None:
    """Answers privately, in the user's language."""
    answered, text = interaction.response.is_done(), say(interaction.locale, text)
    send = interaction.followup.send if answered else interaction.response.send_message
    await send(text, files=files, ephemeral=True)


class CommandTranslator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        translated = say(locale, string.message)
        return None if translated == string.message else translated
