"""The ledger in a real Redis. The test plays the workers, so that it decides who acts when."""

import json

import pytest

from benchmarks.cluster import wait_for
from model.errors import FanyiError
from model.text.glossary import Term
from tests.support.jobs import assert_complete, numbered, submit, work
from tests.support.paths import FIXTURES
from worker.queues.bulk.job import JobState
from worker.tasks.bulk.claims import claim_next
from worker.tasks.bulk.task import FAILED, MAX_TRIES, serve
from worker.tasks.bulk.work import Result


@pytest.fixture
def jobs(idle_host, monkeypatch):
    monkeypatch.setattr("worker.tasks.bulk.plan.CHUNK_BYTES", 1)  # a line to a chunk
    return idle_host.jobs()


def expire_leases(jobs, job_id):
    key = f"fanyi:job:{job_id}:todo"
    jobs.ledger.redis.zadd(key, dict.fromkeys(jobs.ledger.redis.zrange(key, 0, -1), 1))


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


def test_owners_take_turns_however_many_jobs_each_has(jobs):
    for owner in "1112":
        submit(jobs, numbered(5), owner)
    records = [claim_next(jobs.ledger, "A").record for _ in range(6)]
    assert [record.owner for record in records] == list("121212")
    assert len({record.id for record in records}) == 4


def test_a_chunk_done_twice_counts_once(jobs, translate_all):
    job_id = submit(jobs, numbered(1))
    slow = claim_next(jobs.ledger, "A")
    assert claim_next(jobs.ledger, "A") is None
    expire_leases(jobs, job_id)
    slow.renew()
    assert claim_next(jobs.ledger, "A") is None
    expire_leases(jobs, job_id)
    work(jobs, translate_all, pieces=1)
    slow.save({text: Result("late", False, False) for text in slow.chunk})
    work(jobs, translate_all)
    job = jobs.get("1", job_id)
    assert job.segments_done == 1
    assert_complete(jobs.output(job), 1)


def test_one_file_never_mixes_two_models(jobs, translate_all):
    job_id = submit(jobs, numbered(3))
    first, late = claim_next(jobs.ledger, "old"), claim_next(jobs.ledger, "old")
    first.save({text: Result("old", False, False) for text in first.chunk})
    assert claim_next(jobs.ledger, "new") is None
    jobs.ledger.redis.delete("fanyi:jobs:model:old")  # as when its last worker has gone
    work(jobs, translate_all, "new", pieces=1)
    late.save({text: Result("old", False, False) for text in late.chunk})
    work(jobs, translate_all, "new")
    assert_complete(jobs.output(jobs.get("1", job_id)), 3)


def test_a_piece_that_kills_every_worker_is_given_up(jobs, translate_all):
    def crash_until_given_up():
        for _ in range(MAX_TRIES):
            assert claim_next(jobs.ledger, "A")
            expire_leases(jobs, job_id)
        work(jobs, translate_all, pieces=1)

    job_id = submit(jobs, b"\nHello")
    crash_until_given_up()
    work(jobs, translate_all)
    job = jobs.get("1", job_id)
    assert (jobs.output(job), str(job.summary)) == (b"\nHello", "1 segment; 1 doubtful (line 2).")

    job_id = submit(jobs, b"Hello")
    work(jobs, translate_all, pieces=1)
    crash_until_given_up()
    assert (jobs.get("1", job_id).state, jobs.get("1", job_id).error) == (JobState.FAILED, FAILED)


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
    job_id = submit(jobs, numbered(2))
    claim = claim_next(jobs.ledger, "A")
    assert jobs.owned_by("2") == []
    for owner, named in [("2", job_id), ("1", f"{job_id}:todo")]:
        with pytest.raises(FanyiError, match="no job with that id"):
            jobs.get(owner, named)
        with pytest.raises(FanyiError, match="no job with that id"):
            jobs.remove(owner, named, even_if_ended=True)
    jobs.remove("1", job_id, even_if_ended=False)
    serve(claim, translate_all)
    assert claim_next(jobs.ledger, "A") is None
    assert jobs.ledger.redis.keys() == [b"fanyi:jobs:model:A"]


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
    work(jobs, translate_all)
    assert jobs.output(done).decode() == "我爱你。"
    assert jobs.output(jobs.get("1", half_done.record.id)).decode() == "苦力怕\n我爱你。"
