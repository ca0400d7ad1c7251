"""Which buttons a reply has, and what their ids say about it."""

import re
from dataclasses import dataclass
from enum import StrEnum

import discord

from bot.locale.catalogue import say
from model.language import Target
from model.wording import translatable

PINYIN = "pinyin"  # a reply is written in this, or in a Target
BUTTON_ID = re.compile(r"reply:(?P<action>\w+):(?P<written_in>[\w-]+):(?P<form>\w+)")


class Action(StrEnum):
    BACK = "back"
    PINYIN = "pinyin"
    TRADITIONAL = "traditional"
    FIX = "fix"
    EDIT = "edit"
    SEND = "send"


LABELS = {
    Action.BACK: translatable("Translate back"),
    Action.PINYIN: translatable("Pinyin"),
    Action.TRADITIONAL: translatable("Traditional"),
    Action.FIX: translatable("Fix"),
    Action.EDIT: translatable("Edit"),
    Action.SEND: translatable("Send"),
}
REWRITES: dict[str, list[Action]] = {
    Target.SIMPLIFIED: [Action.BACK, Action.PINYIN, Action.TRADITIONAL],
    Target.TRADITIONAL: [Action.BACK, Action.PINYIN],
    Target.ENGLISH: [Action.BACK],
    PINYIN: [],
}


@dataclass(frozen=True)
class Buttons:
    written_in: str
    form: str  # where in the message its text is
    can_fix: bool = False
    can_send: bool = False

    @classmethod
    def of(cls, message: discord.Message) -> "Buttons | None":
        items = (item for row in message.components for item in getattr(row, "children", ()))
        found = [own for item in items if (own := BUTTON_ID.fullmatch(item.custom_id or ""))]
        if not found:
            return None
        actions = {own["action"] for own in found}
        return cls(
            found[0]["written_in"], found[0]["form"], Action.FIX in actions, Action.SEND in actions
        )

    def view(self, locale: discord.Locale) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        extras = [Action.FIX] * self.can_fix + [Action.EDIT, Action.SEND] * self.can_send
        for action in REWRITES[self.written_in] + extras:
            style = (
                discord.ButtonStyle.primary if action is Action.SEND else discord.ButtonStyle.grey
            )
            custom_id = f"reply:{action}:{self.written_in}:{self.form}"
            view.add_item(
                discord.ui.Button(
                    label=say(locale, LABELS[action]), style=style, custom_id=custom_id
                )
            )
        view.stop()  # or discord.py would keep it for ever; ReplyButton answers by the id alone
        return view
