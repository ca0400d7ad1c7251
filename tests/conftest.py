import signal

import pytest
from hypothesis import HealthCheck, settings
from simcord import interactions

from model.networks.checkpoint import BUNDLED
from model.pipeline.translator import Translator
from model.store.loading import load_sentence_translator
from model.translation import Request
from tests.support.discord_server import open_server
from tests.support.services import Host
from worker.queues.chat.client import ChatClient

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def decoder():
    return load_sentence_translator(BUNDLED, threads=1)


@pytest.fixture(scope="session")
def translate_all(decoder):
    return Translator.using(decoder).translate


@pytest.fixture(scope="session")
def translate(translate_all):
    return lambda *request: translate_all([Request(*request)])[0]


@pytest.fixture
def host(tmp_path):
    """Nothing runs on it yet, and a test may break whatever it starts."""
    host = Host(tmp_path)
    yield host
    host.close()


@pytest.fixture
def idle_host(host):
    """A Redis, and no worker."""
    host.start_redis()
    return host


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """A Redis and a worker that the tests share, and leave running."""
    host = Host(tmp_path_factory.mktemp("stack"))
    try:
        host.start_redis()
        host.start_worker()
        yield host
    finally:
        host.close()


@pytest.fixture
def queue(stack):
    with ChatClient(stack.url, queue_limit=500) as client:
        yield client


@pytest.fixture
async def server(queue, stack):
    async with open_server(queue, stack.jobs()) as server:
        yield server


@pytest.fixture
def locale(monkeypatch):
    """Sets the language of the users' Discord, which simcord fixes as English."""
    english = interactions.base_payload

    def choose(code):
        def payload(*arguments, **options):
            record, body = english(*arguments, **options)
            return record, body | {"locale": code}

        monkeypatch.setattr(interactions, "base_payload", payload)

    return choose
