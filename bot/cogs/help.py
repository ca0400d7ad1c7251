"""/help."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.ui.responding import tell
from model.wording import joined, phrase

HELP = [
    phrase("**Fanyi translates between English and Chinese, on its operator's own machine.**"),
    phrase(
        "- `/translate`: a text. Buttons on the answer translate it back, "
        "or give pinyin or Traditional."
    ),
    phrase("- Right-click a message, then Apps → Translate: only you see the answer."),
    phrase("- Fix, under a translation, corrects it for good. `/memory` has those corrections."),
    phrase("- `/bulk`: a whole file. `/jobs` lists yours."),
    phrase("- `/settings me`: Simplified or Traditional, and private replies."),
    phrase("- `/glossary` and the rest of `/settings` are for those who manage the server."),
    phrase("- `/status`: how Fanyi is doing. `/forget`: delete what it stores about you."),
    phrase("-# It is a small model and makes mistakes. Your text is never logged or trained on."),
]
FLAG_HELP = phrase("- React with 🇨🇳 🇹🇼 🇬🇧 or 🇺🇸 to have a message translated for everyone.")


class HelpCog(commands.Cog):
    @app_commands.command(description="What Fanyi can do")
    async def help(self, interaction: discord.Interaction) -> None:
        lines = list(HELP)
        if interaction.client.intents.message_content:
            lines.insert(3, FLAG_HELP)
        await tell(interaction, joined(lines))
