"""Tells Discord about the commands, but only when they have changed: it limits how often."""

import asyncio
import hashlib
import json
from contextlib import suppress

from discord import HTTPException, app_commands
from redis import Redis, RedisError

from worker.settings import SetupError


async def sync_if_changed(tree: app_commands.CommandTree, redis: Redis) -> None:
    assert tree.translator
    payloads = [await c.get_translated_payload(tree, tree.translator) for c in tree.get_commands()]
    digest = hashlib.sha256(json.dumps(payloads, sort_keys=True).encode()).hexdigest()
    key = f"fanyi:commands:{tree.client.application_id}"
    with suppress(RedisError):
        if await asyncio.to_thread(redis.get, key) == digest.encode():
            # Another program with the same token may have replaced them since.
            known = {command.name for command in await tree.fetch_commands()}
            if known == {payload["name"] for payload in payloads}:
                return
    try:
        await tree.sync()
    except HTTPException as error:
        if error.status >= 500 or error.status == 429:
            raise
        raise SetupError(
            f"Discord refused the bot's commands: {' '.join(error.text.split())}"
        ) from None
    with suppress(RedisError):
        await asyncio.to_thread(redis.set, key, digest)
