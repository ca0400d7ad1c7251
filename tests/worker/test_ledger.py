"""The ledger in a real Redis. The test plays the workers, so that it decides who acts when."""

import json

import pytest

from benchmarks.cluster import wait_for
from model.errors import FanyiError
from model.text.glossary import Term
from tests.support.jobs import assert_complete, numbered, queued, submit, take_task, work
from tests.support.paths import FIXTURES
from worker.queues.app import BULK
from worker.queues.bulk.job import JobState
from worker.queues.heartbeats import beat
from worker.tasks.bulk.piece import begin
from worker.tasks.bulk.task import FAILED, MAX_DEATHS, serve
from worker.tasks.bulk.work import Result


@pytest.fixture
def jobs(idle_host, monkeypatch):
    monkeypatch.setattr("worker.tasks.bulk.plan.CHUNK_BYTES", 1)  # a line to a chunk
    return idle_host.jobs()


@pytest.fixture
def begin_as(jobs, monkeypatch):
    """Begins the next task as another worker."""

    def act(holder, model="A"):
        with monkeypatch.context() as patch:
            patch.setattr("worker.tasks.bulk.piece.process_name", lambda: holder)
            return begin(jobs.ledger, *take_task(jobs), model)

    return act


def planned(jobs, content, owner="1"):
    job_id = submit(jobs, content, owner)
    work(jobs, None, pieces=0)
    return job_id


def let_time_run_out(jobs, job_id):
    redis, key = jobs.ledger.redis, f"fanyi:job:{job_id}:todo"
    redis.zadd(key, dict.fromkeys(redis.zrangebyscore(key, "(0", "+inf"), 1))
    jobs.ledger.sweep()


def let_die(jobs, holder):
    jobs.ledger.redis.delete(f"fanyi:alive:bulk:{holder}")
    jobs.ledger.redis.set("fanyi:alive:since", 1, ex=60)  # the others' beats have had no gap
    jobs.ledger.sweep()


def answer(piece, text):
    piece.store_results(
        chunk := piece.chunk(), dict.fromkeys(chunk.counts, Result(text, False, False))
    )


def test_a_job_goes_from_waiting_to_done_and_keeps_only_its_output(jobs, translate_all):
    job_id = submit(jobs, numbered(3), glossary=(Term("guild", "猫猫团"),))
    assert str(jobs.get("1", job_id).status) == "waiting for a worker"
    work(jobs, translate_all, pieces=1)
    assert str(jobs.get("1", job_id).status).startswith("█████░░░░░░░░░░░ 1/3, about ")
    with pytest.raises(FanyiError, match="not finished"):
        jobs.output(jobs.get("1", job_id))
    work(jobs, translate_all)
    job = jobs.get("1", job_id)
    assert str(job.status) == "done, kept for 7 days"
    assert_complete(jobs.output(job), 3)
    assert jobs.output(job).decode().count("猫猫团") == 3
    assert b"guild" not in b"".join(jobs.ledger.redis.hvals(f"fanyi:job:{job_id}"))
    assert jobs.unannounced() == [job_id]


def test_owners_take_turns_however_many_jobs_each_has(jobs, translate_all):
    owners = {submit(jobs, numbered(5), owner): owner for owner in "1112"}
    done = []
    while len(done) < 10:
        assert len(queued(jobs)) <= 4
        job_id, piece = queued(jobs)[0]
        serve(begin(jobs.ledger, *take_task(jobs), "" if piece == "plan" else "A"), translate_all)
        jobs.ledger.send_next(owners[job_id])
        done += [job_id] if piece != "plan" else []
    assert [owners[job_id] for job_id in done].count("2") == 5
    assert len(set(done)) == 4


def test_one_job_keeps_every_worker_busy(jobs):
    planned(jobs, numbered(20))
    for name in "abcd":
        beat(jobs.ledger.redis, "bulk", name)
    jobs.ledger.sweep()
    assert len(queued(jobs)) == jobs.ledger.redis.zcard("fanyi:alive:bulk") + 1 >= 5


def test_a_task_that_redis_lost_is_queued_again(jobs, translate_all):
    job_id = planned(jobs, numbered(3))
    jobs.ledger.redis.delete(BULK.name)
    jobs.ledger.sweep()
    assert queued(jobs) == []
    let_time_run_out(jobs, job_id)
    work(jobs, translate_all)
    assert_complete(jobs.output(jobs.get("1", job_id)), 3)


def test_a_slow_worker_keeps_its_piece_and_counts_as_no_death(jobs, begin_as):
    job_id = planned(jobs, numbered(1))
    task = queued(jobs)[0]
    slow = begin_as("slow")
    for _ in range(MAX_DEATHS + 1):
        jobs.ledger.send([[part.encode() for part in task]])  # as Celery delivers it again
        let_die(jobs, "somebody else")
        assert begin_as("other") is None
    let_time_run_out(jobs, job_id)
    assert (slow.deaths, begin_as("other").deaths) == (0, 0)


def test_nobody_counts_as_dead_just_after_an_outage(jobs, begin_as):
    planned(jobs, numbered(1))
    begin_as("first")
    jobs.ledger.redis.delete(*jobs.ledger.redis.keys("fanyi:alive:*"))
    beat(jobs.ledger.redis, "bulk", "second")
    jobs.ledger.sweep()
    assert queued(jobs) == []


def test_a_chunk_done_twice_counts_once(jobs, translate_all, begin_as):
    job_id = planned(jobs, numbered(1))
    slow = begin_as("slow")
    let_time_run_out(jobs, job_id)
    work(jobs, translate_all, pieces=1)
    answer(slow, "late")
    work(jobs, translate_all)
    job = jobs.get("1", job_id)
    assert job.segments_done == 1
    assert_complete(jobs.output(job), 1)


def test_one_file_never_mixes_two_models(jobs, translate_all, begin_as):
    job_id = planned(jobs, numbered(3))
    first, late = begin_as("first", "old"), begin_as("late", "old")
    answer(first, "old")
    jobs.ledger.sweep()
    assert begin_as("third", "new") is None
    jobs.ledger.redis.delete("fanyi:jobs:model:old")  # as when its last worker has gone
    let_die(jobs, "late")
    work(jobs, translate_all, "new", pieces=1)
    answer(late, "old")
    work(jobs, translate_all, "new")
    assert_complete(jobs.output(jobs.get("1", job_id)), 3)


def test_a_piece_that_kills_every_worker_is_given_up(jobs, translate_all, begin_as):
    def crash_until_given_up(model="A"):
        for deaths in range(MAX_DEATHS):
            assert begin_as(f"worker {deaths}", model).deaths == deaths
            let_die(jobs, f"worker {deaths}")
        work(jobs, translate_all, pieces=1)

    job_id = planned(jobs, b"\nHello")
    crash_until_given_up()
    work(jobs, translate_all)
    job = jobs.get("1", job_id)
    assert (jobs.output(job), str(job.summary)) == (b"\nHello", "1 segment; 1 doubtful (line 2).")

    assembling = submit(jobs, b"Hello")
    work(jobs, translate_all, pieces=1)
    crash_until_given_up()
    reading = submit(jobs, b"Hello")
    crash_until_given_up(model="")
    for job in (jobs.get("1", assembling), jobs.get("1", reading)):
        assert (job.state, str(job.error)) == (JobState.FAILED, FAILED)


def test_a_file_that_is_too_slow_to_read_is_refused(jobs, monkeypatch):
    monkeypatch.setattr("worker.tasks.bulk.plan.PARSE_SECONDS", 0.05)
    monkeypatch.setattr("worker.tasks.bulk.plan.PARSE_SECONDS_PER_MIB", 0)
    job_id = submit(jobs, b">" * 60 + b" a\n" * 199_000, name="a.md")
    work(jobs, None)
    job = jobs.get("1", job_id)
    assert job.was_refused
    assert str(job.error).startswith("a.md takes more than the limit of")
    assert not jobs.ledger.redis.hexists(f"fanyi:job:{job_id}", "input")


def test_the_limits_of_whoever_queued_a_job_hold_on_the_worker(idle_host):
    jobs = idle_host.jobs(fanyi_file_segments=2)
    job = jobs.get("1", planned(jobs, numbered(3)))
    assert str(job.error) == "a.txt has more than the limit of 2 segments."


def test_a_segment_that_raises_costs_only_itself(idle_host, translate_all):
    def translate(requests):
        if any(request.text == "explode" for request in requests):
            raise ValueError
        return translate_all(requests)

    jobs = idle_host.jobs()
    job_id = submit(jobs, "I love you.\nexplode\n你好".encode())
    work(jobs, translate)
    job = jobs.get("1", job_id)
    assert jobs.output(job).decode() == "我爱你。\nexplode\n你好"
    assert (job.summary.doubtful_lines, job.summary.unchanged) == ([2], 1)


def test_only_the_owner_sees_or_cancels_a_job_and_cancelling_leaves_nothing(jobs, translate_all):
    job_id = planned(jobs, numbered(2))
    piece = begin(jobs.ledger, *take_task(jobs), "A")
    assert jobs.owned_by("2") == []
    for owner, named in [("2", job_id), ("1", f"{job_id}:todo")]:
        with pytest.raises(FanyiError, match="no job with that id"):
            jobs.get(owner, named)
        with pytest.raises(FanyiError, match="no job with that id"):
            jobs.remove(owner, named, even_if_ended=True)
    jobs.remove("1", job_id, even_if_ended=False)
    serve(piece, translate_all)
    work(jobs, translate_all)
    assert jobs.ledger.redis.keys("fanyi:[jb]*") == [b"fanyi:jobs:model:A"]


def test_a_late_cancel_does_not_delete_a_result(jobs, translate_all):
    job_id = submit(jobs, numbered(1))
    work(jobs, translate_all)
    with pytest.raises(FanyiError, match="already ended"):
        jobs.remove("1", job_id, even_if_ended=False)
    assert_complete(jobs.output(jobs.get("1", job_id)), 1)


def test_limits_refuse_a_job_and_store_none_of_it(idle_host, translate_all):
    jobs = idle_host.jobs(fanyi_jobs_per_user=1, fanyi_job_storage_mib=1)
    submit(jobs, b"Hello")
    with pytest.raises(FanyiError, match="unfinished jobs"):
        submit(jobs, b"Hello")
    with pytest.raises(FanyiError, match="no room"):
        submit(jobs, numbered(5000), owner="2")
    assert len(jobs.ledger.redis.keys("fanyi:job:*")) == 2
    work(jobs, translate_all)
    submit(jobs, b"Hello")
    assert [job.state for job in jobs.owned_by("1")] == [JobState.WAITING, JobState.DONE]


def test_a_job_expires(idle_host):
    jobs = idle_host.jobs(fanyi_job_days=0.2 / 86400)
    submit(jobs, b"Hello")
    wait_for(lambda: not jobs.ledger.redis.keys("fanyi:job:*"), seconds=10)
    assert jobs.owned_by("1") == []


def test_jobs_stored_in_version_1_open_and_finish(jobs, translate_all):
    stored = json.loads((FIXTURES / "jobs-v1.json").read_text())
    for command in stored:
        jobs.ledger.redis.execute_command(*command)
    half_done, done = jobs.owned_by("1")
    assert (half_done.segments_done, done.state) == (1, JobState.DONE)
    jobs.ledger.sweep()
    work(jobs, translate_all)
    assert jobs.output(done).decode() == "我爱你。"
    assert jobs.output(jobs.get("1", half_done.record.id)).decode() == "苦力怕\n我爱你。"


def test_jobs_stored_in_version_2_finish_with_their_column_and_glossary(jobs, translate_all):
    for command in json.loads((FIXTURES / "jobs-v2.json").read_text()):
        jobs.ledger.redis.execute_command(*command)
    jobs.ledger.sweep()
    work(jobs, translate_all)
    outputs = [jobs.output(job).decode("utf-8-sig") for job in jobs.owned_by("1")]
    assert outputs == ["a,b,b (zh)\nHi you,zork,佐克\n"] * 2


def test_a_real_worker_finishes_a_job_that_version_1_left_queued(idle_host):
    redis, jobs, key = idle_host.redis, idle_host.jobs(), "fanyi:job:258c2b081e"
    for command in json.loads((FIXTURES / "jobs-v1.json").read_text()):
        redis.execute_command(*command)
    redis.hdel(key, "model", "result:1", "chunks_done", "segments_done")
    redis.hset(key, "state", "waiting")
    redis.zadd(f"{key}:todo", {"1": 1})  # leased to a worker that is gone; chunk 2 never was
    idle_host.start_worker()
    wait_for(lambda: jobs.get("1", "258c2b081e").has_ended)
    assert jobs.output(jobs.get("1", "258c2b081e")).decode() == "苦力怕\n我爱你。"


def test_a_job_that_failed_in_version_1_keeps_its_reason(jobs):
    for command in json.loads((FIXTURES / "jobs-v1.json").read_text()):
        jobs.ledger.redis.execute_command(*command)
    failure = {"state": "failed", "error": "{a}.txt is broken."}
    jobs.ledger.redis.hset("fanyi:job:9c44ecda43", mapping=failure)
    assert str(jobs.get("1", "9c44ecda43").error) == "{a}.txt is broken."
