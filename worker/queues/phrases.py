"""A phrase as JSON, for the bot to put into its reader's language later."""

from pydantic import TypeAdapter

from model.wording import Phrase

PHRASE_JSON = TypeAdapter(Phrase)
