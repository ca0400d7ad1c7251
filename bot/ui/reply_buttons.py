"""The buttons under a reply. Each reads the message itself, so none needs anything stored."""

import asyncio
import re
from enum import StrEnum
from typing import Any, Self

import discord

from bot.access.permissions import check_user, to_post_in
from bot.backend import Backend, backend_of
from bot.locale.catalogue import say
from bot.ui.errors import report
from bot.ui.rendering import Rendered, read_back
from model.errors import FanyiError
from model.language import Target
from model.text.chinese.pinyin import to_pinyin
from model.text.chinese.traditional import in_traditional
from model.translation import Translation, without_marks
from model.wording import translatable

PINYIN = "pinyin"  # a reply is written in this, or in a Target


class Action(StrEnum):
    BACK = "back"
    PINYIN = "pinyin"
    TRADITIONAL = "traditional"
    SEND = "send"


LABELS = {
    Action.BACK: translatable("Translate back"),
    Action.PINYIN: translatable("Pinyin"),
    Action.TRADITIONAL: translatable("Traditional"),
    Action.SEND: translatable("Send"),
}
ACTIONS: dict[str, list[Action]] = {
    Target.SIMPLIFIED: [Action.BACK, Action.PINYIN, Action.TRADITIONAL],
    Target.TRADITIONAL: [Action.BACK, Action.PINYIN],
    Target.ENGLISH: [Action.BACK],
    PINYIN: [],
}


def with_notice(translation: Translation, locale: discord.Locale) -> Rendered:
    notice = translation.notice
    return Rendered(translation.marked or translation.text, say(locale, notice) if notice else None)


def buttons_for(
    locale: discord.Locale, written_in: str, form: str, can_send: bool
) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for action in [*ACTIONS[written_in], Action.SEND] if can_send else ACTIONS[written_in]:
        view.add_item(ReplyButton(action, written_in, form, say(locale, LABELS[action])))
    return view


async def reply(
    interaction: discord.Interaction, shown: Rendered, written_in: str, private: bool, **more: Any
) -> None:
    view = buttons_for(interaction.locale, written_in, shown.form, can_send=private)
    await interaction.followup.send(**shown.arguments(), view=view, ephemeral=private, **more)


class ReplyButton(
    discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]],
    template=r"reply:(?P<action>\w+):(?P<written_in>[\w-]+):(?P<form>\w+)",
):
    def __init__(self, action: Action, written_in: str, form: str, label: str) -> None:
        style = discord.ButtonStyle.primary if action is Action.SEND else discord.ButtonStyle.grey
        custom_id = f"reply:{action}:{written_in}:{form}"
        super().__init__(discord.ui.Button(label=label, style=style, custom_id=custom_id))
        self.action, self.written_in, self.form = action, written_in, form

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        action = Action(match["action"])
        return cls(action, match["written_in"], match["form"], LABELS[action])

    async def callback(self, interaction: discord.Interaction) -> None:
        assert interaction.message
        backend = backend_of(interaction)
        try:
            act = self.send if self.action is Action.SEND else self.rewrite
            await act(interaction, interaction.message, backend)
        except Exception as error:  # discord.py has no error handler for these buttons
            await report(interaction, error)

    async def rewrite(
        self, interaction: discord.Interaction, message: discord.Message, backend: Backend
    ) -> None:
        sizes = [
            len(message.content),
            *map(len, message.embeds),
            *(a.size for a in message.attachments),
        ]
        requester = await backend.admission.admit(interaction, sum(sizes))
        await interaction.response.defer(ephemeral=True, thinking=True)
        text = await read_back(message, self.form)
        if self.action is not Action.TRADITIONAL:
            text = without_marks(text)
        if self.action is Action.BACK:
            target = requester.script if self.written_in == Target.ENGLISH else Target.ENGLISH
            translation = await backend.translate(requester, text, target)
            shown, written_in = with_notice(translation, interaction.locale), str(target)
        elif self.action is Action.PINYIN:
            shown, written_in = Rendered(await asyncio.to_thread(to_pinyin, text)), PINYIN
        else:
            text = await asyncio.to_thread(in_traditional, text, await backend.glossary(requester))
            shown, written_in = Rendered(text, self.notice(message)), Target.TRADITIONAL
        await reply(interaction, shown, written_in, private=True)

    def notice(self, message: discord.Message) -> str | None:
        """A mark of doubt goes wherever the text does."""
        last_line = message.content.rpartition("\n")[2]
        has_one = self.form.endswith("1") if self.form.isdigit() else last_line.startswith("-# ")
        return last_line.removeprefix("-# ") if has_one else None

    async def send(
        self, interaction: discord.Interaction, message: discord.Message, backend: Backend
    ) -> None:
        user, needed = interaction.user, to_post_in(interaction.channel)
        if isinstance(user, discord.Member) and user.is_timed_out():
            raise FanyiError("You can't post here while you are timed out.")
        if not interaction.client.get_guild(interaction.guild_id or 0):
            needed.append("use_external_apps")
        check_user(interaction, needed)
        await backend.admission.admit(interaction)
        await interaction.response.defer()
        text = await read_back(message, self.form)
        shown = Rendered(text, self.notice(message), heading=f"{user.mention}:")
        check_user(
            interaction, {"embed": ["embed_links"], "file": ["attach_files"]}.get(shown.form, [])
        )
        no_previews = bool(interaction.guild_id) and not interaction.permissions.embed_links
        await reply(interaction, shown, self.written_in, private=False, suppress_embeds=no_previews)
        view = buttons_for(interaction.locale, self.written_in, self.form, can_send=False)
        await interaction.edit_original_response(view=view)
