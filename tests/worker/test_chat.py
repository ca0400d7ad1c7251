"""The client against a real Redis and real workers, healthy and not."""

import signal
from concurrent.futures import wait

import pytest

from benchmarks.cluster import wait_for
from model.errors import FanyiError
from model.language import Target
from model.text.glossary import Term
from tests.support.jobs import submit
from worker.queues.app import CHAT
from worker.queues.chat.client import NO_WORKER, QUEUE_FULL, REDIS_DOWN, ChatClient, Pending
from worker.queues.chat.messages import FAILED, REPLY_SECONDS, ChatRequest, replies_key, request_key
from worker.queues.glossaries import GlossaryRevision, GlossaryStore
from worker.tasks.chat.task import MAX_DEATHS
from worker.tasks.retention import REWRITE_EVERY_SECONDS, REWRITTEN_KEY, rewrite_if_due

# Distinct sentences, enough to keep a worker busy for a few seconds.
LONG_TEXT = " ".join(
    f"The guild has {n} members and they all want to play tonight." for n in range(300)
)


def refusal(future):
    """The timeout is the promise to users: an answer within 10 seconds."""
    error = future.exception(timeout=10)
    assert isinstance(error, FanyiError)
    return str(error)


def send_by_hand(queue, request_id, content):
    queue.redis.set(request_key(request_id), content, ex=60)
    queue.app.send_task(CHAT.task, [request_id])


def test_each_of_many_requests_gets_its_own_answer(queue):
    futures = {n: queue.submit([f"I have {n} books."], None) for n in range(100, 300)}
    for number, future in futures.items():
        (translation,) = future.result(60)
        assert str(number) in translation.text
        assert "书" in translation.text
    assert queue.redis.keys("fanyi:re[qp]*") == []


def test_the_target_and_glossary_travel_with_the_request(queue, translate):
    request = ("I saw a creeper.", Target.TRADITIONAL, (Term("creeper", "苦力怕"),))
    (translation,) = queue.submit([request[0]], *request[1:]).result(60)
    assert translation.text == translate(*request).text
    assert "苦力怕" in translation.text


def test_a_servers_glossary_travels_as_its_revision(queue, stack):
    terms = [Term("creeper", "苦力怕"), *(Term(f"term{n}", f"词{n}") for n in range(4000))]
    for translation in ("苦力怕", "爬行者"):
        GlossaryStore(stack.redis).add_terms(77, [*terms, Term("creeper", translation)])
        named = GlossaryRevision(77, stack.redis.hget("fanyi:server:77", "revision").decode())
        (result,) = queue.submit(["I saw a creeper."], None, server_glossary=named).result(60)
        assert translation in result.text
    stack.redis.delete("fanyi:server:77", "fanyi:glossary:77")


def test_an_unreadable_reply_fails_its_own_request_at_most(queue, stack):
    queue.pending["odd"] = odd = Pending()
    junk = [b"\xff", b"[]", b"{}", b'{"request_id": []}', b'{"request_id": "odd", "error": 7}']
    stack.redis.rpush(replies_key(queue.id), *junk)
    assert refusal(odd.result) == FAILED
    assert queue.submit(["I love you."], None).result(60)[0].text == "我爱你。"


def test_a_reply_that_nobody_collects_expires(queue):
    send_by_hand(queue, "orphan", ChatRequest(client_id="gone", texts=["Hello"]).model_dump_json())
    wait_for(lambda: queue.redis.exists(replies_key("gone")))
    assert 0 < queue.redis.ttl(replies_key("gone")) <= REPLY_SECONDS
    queue.redis.delete(replies_key("gone"))


def test_redis_down_frozen_and_back(host):
    with ChatClient(host.url, 500) as queue:
        assert refusal(queue.submit(["Hello"], None)) == REDIS_DOWN
        redis = host.start_redis()
        assert refusal(queue.submit(["Hello"], None)) == NO_WORKER
        host.start_worker()

        def answers():
            return not queue.submit(["Hello"], None).exception(60)

        redis.send_signal(signal.SIGSTOP)
        futures = [queue.submit(["Hello"], None) for _ in range(50)]
        assert {refusal(future) for future in reversed(futures)} == {REDIS_DOWN}
        redis.send_signal(signal.SIGCONT)
        wait_for(answers)

        redis.kill()
        redis.wait()
        assert refusal(queue.submit(["Hello"], None)) == REDIS_DOWN
        host.start_redis()
        wait_for(answers)


def test_a_frozen_worker_fills_the_queue_and_what_was_given_up_is_dropped(host):
    host.start_redis()
    worker = host.start_worker()
    with ChatClient(host.url, queue_limit=3) as queue:
        worker.send_signal(signal.SIGSTOP)
        futures = [queue.submit(["Hello"], None) for _ in range(6)]
        assert refusal(futures[-1]) == QUEUE_FULL
        assert refusal(futures[0]) == NO_WORKER
        wait_for(lambda: not host.redis.keys("fanyi:request:*"))
    host.redis.config_resetstat()
    worker.send_signal(signal.SIGCONT)
    wait_for(lambda: not host.redis.exists(CHAT.name, "fanyi:unacked"))
    commands = host.redis.info("commandstats")
    assert "cmdstat_get" in commands  # it looked for the requests
    assert "cmdstat_rpush" not in commands  # and answered none


def test_sigterm_finishes_the_work_in_hand(host):
    host.start_redis()
    worker = host.start_worker()
    with ChatClient(host.url, 500) as queue:
        host.redis.config_resetstat()
        future = queue.submit([LONG_TEXT], None)
        wait_for(lambda: "cmdstat_get" in host.redis.info("commandstats"))
        worker.terminate()
        assert not future.done()
        assert "299" in future.result(60)[0].text
    assert worker.wait(30) == 0


def redeliver(host):
    """As if the visibility timeout had passed."""
    tasks = wait_for(lambda: host.redis.zrange("fanyi:unacked-index", 0, -1))
    host.redis.zadd("fanyi:unacked-index", dict.fromkeys(tasks, 0))
    wait_for(lambda: host.redis.zcount("fanyi:unacked-index", 1, "inf") == len(tasks))


def test_another_worker_takes_over_from_a_killed_one(idle_host):
    host = idle_host
    host.allow_faults()
    workers = {worker.pid: worker for worker in (host.start_worker(), host.start_worker())}
    with ChatClient(host.url, 500) as queue:
        futures = [queue.submit([f"{LONG_TEXT} Don't stall."], None) for _ in range(2)]
        wait_for(lambda: host.redis.hlen("fanyi:unacked") == 2)
        holder = wait_for(host.stalled_pids)[0]  # it is in the middle of one of the two
        workers.pop(holder).kill()
        wait_for(lambda: set(host.stalled_pids()) - {holder})
        while not all(future.done() for future in futures):
            (host.folder / "stalled").unlink(missing_ok=True)
            wait(futures, 0.1)
        assert all("299" in future.result(110)[0].text for future in futures)
    (second,) = workers.values()
    assert second.poll() is None


def test_a_slow_worker_is_not_taken_for_dead_however_often_its_task_is_delivered(idle_host):
    host = idle_host
    host.allow_faults()
    host.start_worker(), host.start_worker()
    with ChatClient(host.url, 500) as queue:
        future = queue.submit(["I have 77 books in my stall."], None)
        wait_for(host.stalled_pids)
        for _ in range(MAX_DEATHS + 1):
            redeliver(host)
        assert len(host.stalled_pids()) == 1
        host.end_stall()
        assert "77" in future.result(60)[0].text
    wait_for(lambda: not host.redis.keys("fanyi:holders:*") + host.redis.keys("fanyi:unacked"))


def test_a_stuck_worker_counts_as_dead_and_then_ends(idle_host):
    idle_host.allow_faults()
    idle_host.change_constants({"worker.tasks.chat.service.STUCK_AFTER_SECONDS": 8})
    worker = idle_host.start_worker()
    with ChatClient(idle_host.url, 500) as queue:
        assert str(queue.submit(["Please stall."], None).exception(60)) == NO_WORKER
    assert worker.wait(60) == -signal.SIGALRM


def test_a_request_that_kills_every_worker_is_given_up(idle_host):
    idle_host.allow_faults()
    workers = [idle_host.start_worker() for _ in range(3)]
    with ChatClient(idle_host.url, 500) as queue:
        future = queue.submit(["This is poison."], None)
        for dead in (1, 2):
            wait_for(lambda dead=dead: sum(w.poll() is not None for w in workers) == dead)
            (task,) = idle_host.redis.zrange("fanyi:unacked-index", 0, -1)
            idle_host.redis.zadd("fanyi:unacked-index", {task: 0})  # as if 20 s had passed
        assert str(future.exception(110)) == FAILED
        assert queue.submit(["I love you."], None).result(60)[0].text == "我爱你。"
    assert sum(worker.poll() is None for worker in workers) == 1


def test_redis_at_its_memory_limit_is_a_clear_refusal_and_passes(idle_host):
    worker = idle_host.start_worker()
    with ChatClient(idle_host.url, 500) as queue:
        idle_host.redis.config_set("maxmemory", 1)
        assert refusal(queue.submit(["Hello"], None)) == QUEUE_FULL
        with pytest.raises(FanyiError, match="no room"):
            submit(idle_host.jobs(), b"Hello")
        beat = idle_host.redis.zrange("fanyi:alive:worker", 0, 0, withscores=True)
        wait_for(lambda: idle_host.redis.zrange("fanyi:alive:worker", 0, 0, withscores=True) > beat)
        idle_host.redis.config_set("maxmemory", 0)
        assert queue.submit(["I love you."], None).result(60)[0].text == "我爱你。"
    assert (worker.poll(), idle_host.redis.keys("fanyi:job*")) == (None, [])


def test_no_text_reaches_a_log_even_when_its_task_fails(host):
    host.start_redis()
    host.allow_faults()
    worker = host.start_worker()
    with ChatClient(host.url, 500) as queue:
        send_by_hand(queue, "malformed", '{"texts": "zebra marker"}')
        bad = queue.submit(["The zebra marker will explode."], None)
        good = queue.submit(["The zebra marker likes cats."], None)
        assert str(bad.exception(60)) == FAILED
        translation = good.result(60)[0].text
    worker.terminate()
    worker.wait(30)
    assert "ValueError" in host.log
    assert "ValidationError" in host.log
    assert "zebra" not in host.log
    assert translation not in host.log


def test_the_rewrite_takes_old_text_off_the_disk(host):
    def on_disk():
        return b"".join(path.read_bytes() for path in host.folder.rglob("*.aof*") if path.is_file())

    host.start_redis()
    host.redis.set("request", "zebra marker")
    host.redis.delete("request")
    assert b"zebra" in on_disk()
    host.start_worker()
    wait_for(lambda: b"zebra" not in on_disk())
    assert 0 < host.redis.ttl(REWRITTEN_KEY) <= REWRITE_EVERY_SECONDS <= 24 * 3600


@pytest.mark.parametrize(("append_only", "rewrites"), [("no", 0), ("yes", 1)])
def test_only_an_append_only_file_in_use_is_rewritten_and_only_when_due(
    host, append_only, rewrites
):
    host.start_redis(["redis-server", "--appendonly", append_only, "--save", ""])
    rewrite_if_due(host.redis)
    rewrite_if_due(host.redis)
    calls = host.redis.info("commandstats").get("cmdstat_bgrewriteaof", {"calls": 0})["calls"]
    assert calls == rewrites
