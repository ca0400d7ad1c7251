"""The one place that turns a failure into a reply."""

import logging
from contextlib import suppress

import discord

from bot.access.admission import ChannelError
from bot.locale.catalogue import say
from bot.ui.rendering import plain
from bot.ui.responding import tell
from model.errors import FanyiError
from model.wording import verbatim

log = logging.getLogger(__name__)

LONGEST_SENTENCE = 900  # even with every character escaped, it fits a message


def sentence_for(error: Exception, locale: discord.Locale) -> str:
    cause = getattr(error, "original", error)
    if not isinstance(cause, FanyiError):
        log.error("A request failed", exc_info=cause)
        return say(locale, "Something went wrong; please try again.")
    sentence = say(locale, cause.phrase)[:LONGEST_SENTENCE]
    return sentence if isinstance(cause, ChannelError) else plain(sentence)


async def report(interaction: discord.Interaction, error: Exception) -> None:
    with suppress(discord.HTTPException):  # the interaction has expired: nobody is left to tell
        await tell(interaction, verbatim(sentence_for(error, interaction.locale)))
