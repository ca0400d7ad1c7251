"""The options that several commands share."""

from discord import app_commands

from model.language import Target

MAX_CHOICES = 25  # that an autocomplete may offer
CHOICE_LENGTH = 100
TARGET_CHOICES = [
    app_commands.Choice(name="简体中文 (Simplified Chinese)", value=Target.SIMPLIFIED.value),
    app_commands.Choice(name="繁體中文 (Traditional Chinese)", value=Target.TRADITIONAL.value),
    app_commands.Choice(name="English", value=Target.ENGLISH.value),
]
