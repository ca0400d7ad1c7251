import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.cluster import wait_for
from model.pipeline.translator import Translator
from model.translation import Request
from tests.support.paths import FIXTURES
from worker.tasks.chat.batcher import Batcher


@pytest.fixture
def burst(decoder):
    """Sends texts while the batcher is busy. Returns their futures and the batches it made."""

    def send(texts, unwanted=()):
        batches, gate = [], threading.Event()

        def translate(requests, pause):
            batches.append([request.text for request in requests])
            gate.wait()
            if "poison" in batches[-1]:
                raise ValueError("poison")
            return Translator.using(decoder).translate(requests, pause)

        batcher = Batcher(translate)
        with ThreadPoolExecutor(len(texts) + 1) as pool:
            pool.submit(batcher.translate, [Request("Hello")])
            wait_for(lambda: batches)
            futures = [
                pool.submit(batcher.translate, [Request(text)], lambda t=text: t not in unwanted)
                for text in texts
            ]
            wait_for(lambda: len(batcher.waiting) == len(texts))
            gate.set()
        return futures, batches

    return send


def test_a_lone_request_goes_at_once_and_those_that_queue_up_go_together(burst, translate):
    texts = ["I like cats.", "谢谢你。", "Where is the door?"]
    futures, batches = burst(texts)
    assert [sorted(batch) for batch in batches] == [["Hello"], sorted(texts)]
    assert [future.result()[0].text for future in futures] == [translate(t).text for t in texts]


def test_one_bad_request_fails_alone(burst):
    (cats, poison, dogs), _ = burst(["I like cats.", "poison", "I like dogs."])
    assert isinstance(poison.exception(), ValueError)
    assert "猫" in cats.result()[0].text
    assert "狗" in dogs.result()[0].text


def test_a_request_no_longer_wanted_is_not_decoded(burst):
    (gone, kept), batches = burst(["gone", "I like cats."], unwanted=["gone"])
    assert gone.result() is None
    assert "猫" in kept.result()[0].text
    assert batches[1:] == [["I like cats."]]


def test_a_short_message_shares_no_batch_with_a_long_one(burst):
    long = "I like cats. " * 40
    _, batches = burst([long, "I like dogs.", "I like tea."])
    assert sorted(map(len, batches)) == [1, 1, 2]
    assert [long] in batches


@pytest.fixture
def busy(decoder, monkeypatch):
    """A batcher in the middle of a slow message, which is wanted until the event is set."""
    monkeypatch.setattr("worker.tasks.chat.batcher.TURN_SECONDS", 0)
    slow = Request((FIXTURES / "slow-message.txt").read_text())
    started, unwanted, translator = threading.Event(), threading.Event(), Translator.using(decoder)

    def translate(requests, pause):
        started.set()
        return translator.translate(requests, pause)

    batcher = Batcher(translate)
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(batcher.translate, [slow], lambda: not unwanted.is_set())
        started.wait()
        yield batcher, future, unwanted
        unwanted.set()


def test_short_messages_pass_a_slow_one_which_stops_when_nobody_waits(busy):
    batcher, slow, unwanted = busy
    for _ in range(20):
        assert batcher.translate([Request("I love you.")])[0].text == "我爱你。"
    assert not slow.done()
    unwanted.set()
    assert slow.result() is None


def test_upkeep_goes_on_while_no_message_comes():
    """It is what makes an idle worker forget its recent sentences."""
    calls = []
    Batcher(None, lambda: calls.append(None))
    wait_for(lambda: len(calls) >= 2)
