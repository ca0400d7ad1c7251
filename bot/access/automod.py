"""A server's AutoMod keyword rules, which Discord applies to members but not to bots."""

import asyncio
import math
import time
from collections.abc import Iterable
from contextlib import suppress

import discord
import regex

RULES_SECONDS = 300
PATTERN_SECONDS = 0.5
STOPPING = (discord.AutoModRuleActionType.block_message, discord.AutoModRuleActionType.timeout)


def keyword_pattern(keywords: Iterable[str], to_word_ends: bool = False) -> str:
    """A * at either end lets the word go on there. Chinese has no spaces, so it needs none."""
    rest = "[a-z0-9]*" if to_word_ends else ""
    return "|".join(
        (rest if word.startswith("*") else "(?<![a-z0-9])" * word[0].isascii())
        + regex.escape(word.strip("*"))
        + (rest if word.endswith("*") else "(?![a-z0-9])" * word[-1].isascii())
        for word in keywords
        if word.strip("*")
    )


def is_blocked(rule: discord.AutoModRule, text: str) -> bool:
    trigger = rule.trigger
    for shown in {text, discord.utils.remove_markdown(text, ignore_links=False)}:
        if allowed := keyword_pattern(trigger.allow_list, to_word_ends=True):
            shown = regex.sub(allowed, " ", shown, flags=regex.IGNORECASE)
        for pattern in filter(
            None, [keyword_pattern(trigger.keyword_filter), *trigger.regex_patterns]
        ):
            try:
                with suppress(regex.error):  # Rust's syntax goes a little beyond ours
                    if regex.search(pattern, shown, regex.IGNORECASE, timeout=PATTERN_SECONDS):
                        return True
            except TimeoutError:
                return True
    return False


class AutoMod:
    def __init__(self) -> None:
        self.rules: dict[int, tuple[float, list[discord.AutoModRule]]] = {}

    @staticmethod
    def can_read(server: discord.Guild) -> bool:
        return server.me.guild_permissions.manage_guild

    def forget(self, server: int) -> None:
        self.rules.pop(server, None)

    async def blocks(self, member: discord.Member, channels: set[int], text: str) -> bool:
        server = member.guild
        if not self.can_read(server) or member.guild_permissions.manage_guild:
            return False
        valid_until, known = self.rules.get(server.id, (-math.inf, []))
        if valid_until < time.monotonic():
            known = await server.fetch_automod_rules()
            self.rules[server.id] = time.monotonic() + RULES_SECONDS, known
        roles = {role.id for role in member.roles}
        rules = [
            rule
            for rule in known
            if rule.enabled
            and rule.trigger.type is discord.AutoModRuleTriggerType.keyword
            and any(action.type in STOPPING for action in rule.actions)
            and not (rule.exempt_role_ids & roles or rule.exempt_channel_ids & channels)
        ]
        return bool(rules) and await asyncio.to_thread(
            any, (is_blocked(rule, text) for rule in rules)
        )
