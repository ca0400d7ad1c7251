"""What the bot makes of Discord's first answers."""

import discord
import pytest

from bot.syncing import sync_if_changed
from bot.token import NO_INTENT, WRONG_TOKEN
from worker.settings import SetupError


@pytest.fixture
def gateway(monkeypatch, stack):
    """Stands where discord.py would open its socket, which simcord never does."""
    logins = []

    async def connect(client, reconnect):
        logins.append(client)
        raise discord.ConnectionClosed(None, shard_id=None, code=4004)

    monkeypatch.setattr(discord.Client, "connect", connect)
    yield logins
    for key in stack.redis.keys("fanyi:refused:*"):
        stack.redis.delete(key)


async def test_without_the_portals_switch_the_gateway_is_never_reached(reading, gateway):
    with pytest.raises(SetupError) as refusal:
        await reading.env.bot.connect()
    assert (str(refusal.value), gateway) == (NO_INTENT, [])


async def test_a_refusal_by_the_gateway_is_a_sentence_and_is_not_repeated(server, gateway):
    for _ in range(3):
        with pytest.raises(SetupError) as refusal:
            await server.env.bot.connect()
        assert str(refusal.value) == WRONG_TOKEN
    assert len(gateway) == 1


async def test_the_bot_is_unhealthy_while_the_gateway_is_down(server):
    bot, states = server.env.bot, []
    for event in ("ready", "disconnect", "resumed"):
        bot.dispatch(event)
        await server.env.settle()
        states.append(bot.is_healthy)
    assert states == [True, False, True]


async def test_only_the_installs_that_the_application_has_are_offered(server, monkeypatch):
    async def application_info(client):
        data = await client.http.application_info()
        return discord.AppInfo(client._connection, data | {"integration_types_config": {"0": {}}})

    monkeypatch.setattr(discord.Client, "application_info", application_info)
    await server.restart()
    commands = [request.json for request in server.env.http_requests if request.method == "PUT"][-1]
    assert {(*own["integration_types"], 2 in own["contexts"]) for own in commands} == {(0, False)}


async def test_a_refused_sync_gives_discords_reason(server, stack):
    stack.redis.delete(*stack.redis.keys("fanyi:commands:*"))
    server.env.inject_error("PUT", "/applications/*", status=400, message="Not supported")
    with pytest.raises(SetupError, match="refused the bot's commands: Not supported"):
        await sync_if_changed(server.env.bot.tree, stack.redis)
