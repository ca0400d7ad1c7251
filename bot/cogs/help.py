"""/help."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.locale.catalogue import tell

HELP = """\
**Fanyi translates between English and Chinese, on its operator's own machine.**
- `/translate`: a text. Buttons on the answer translate it back, or give pinyin or Traditional.
- Right-click a message, then Apps → Translate: only you see the answer.
- `/bulk`: a whole file. `/jobs` lists yours.
- `/settings me`: Simplified or Traditional, and private replies.
- `/glossary` and the rest of `/settings` are for those who manage the server.
- `/status`: how Fanyi is doing. `/forget`: delete what it stores about you.
-# It is a small model and makes mistakes. Your text is never logged or trained on."""
FLAG_HELP = "- React with 🇨🇳 🇹🇼 🇬🇧 or 🇺🇸 to have a message translated for everyone."


class HelpCog(commands.Cog):
    @app_commands.command(description="What Fanyi can do")
    async def help(self, interaction: discord.Interaction) -> None:
        lines = HELP.split("\n")
        if interaction.client.intents.message_content:
            lines.insert(3, FLAG_HELP)
        await tell(interaction, "\n".join(lines))
