"""The process in which a real worker translates files, when it crashes, hangs or is idle."""

import os
import signal
from pathlib import Path

from benchmarks.cluster import wait_for
from tests.support.jobs import submit
from worker.queues.chat.client import ChatClient


def finished(jobs, job_id):
    wait_for(lambda: jobs.get("1", job_id).has_ended, 240)
    job = jobs.get("1", job_id)
    return jobs.output(job).decode(), job.summary.doubtful


def is_running(pid):
    return Path(f"/proc/{pid}").exists()


def test_a_chunk_that_hangs_is_killed_and_given_up_while_chat_goes_on(idle_host):
    host, jobs = idle_host, idle_host.jobs()
    host.allow_faults()
    host.change_constants(
        {"worker.tasks.bulk.piece.TIME_LIMIT_SECONDS": 25, "worker.tasks.bulk.task.MAX_DEATHS": 1}
    )
    host.start_worker()
    job_id = submit(jobs, b"Please stall.")
    (child,) = wait_for(host.stalled_pids)
    assert os.getpriority(os.PRIO_PROCESS, child) > os.getpriority(os.PRIO_PROCESS, 0)
    with ChatClient(host.url, 500) as queue:
        assert queue.submit(["I love you."], None).result(60)[0].text == "我爱你。"
    assert finished(jobs, job_id) == ("Please stall.", 1)
    assert not is_running(child)
    assert "stall" not in host.log


def test_an_idle_child_ends_and_a_killed_parent_is_started_again(idle_host):
    host, jobs = idle_host, idle_host.jobs()
    host.change_constants({"worker.tasks.bulk.service.IDLE_SECONDS": 1})
    worker = host.start_worker()
    (first,) = wait_for(lambda: host.pids("bulk"))
    assert finished(jobs, submit(jobs, b"I love you.")) == ("我爱你。", 0)
    wait_for(lambda: not is_running(first))
    assert "ERROR" not in host.log

    (second,) = wait_for(lambda: host.pids("bulk") - {first})
    parent = int(Path(f"/proc/{second}/stat").read_text().rpartition(")")[2].split()[1])
    assert parent != worker.pid
    os.kill(parent, signal.SIGKILL)
    wait_for(lambda: not is_running(parent))
    assert finished(jobs, submit(jobs, b"I love you.")) == ("我爱你。", 0)

    worker.kill()
    wait_for(lambda: not host.pids("bulk"))  # it leaves no orphan
