import pytest

from tests.support.discord_server import open_server


@pytest.fixture
async def reading(queue, stack):
    async with open_server(queue, stack.jobs(fanyi_read_messages=True)) as server:
        yield server


@pytest.fixture
async def automatic(reading):
    await reading.manage("settings automatic", enabled=True)
    return reading
