"""Jobs for tests: files whose every line can be told apart, and a worker's steps one at a time."""

import base64
import json
import re

from worker.queues.app import BULK
from worker.queues.bulk.job import Inputs, new_record
from worker.queues.bulk.options import Options
from worker.tasks.bulk.piece import PLAN
from worker.tasks.bulk.task import run_piece

LINE = "The guild has {} members and they all want to play tonight.\n"


def numbered(count):
    return "".join(LINE.format(n) for n in range(1000, 1000 + count)).encode()


def assert_complete(output, count):
    lines = output.decode().splitlines()
    assert [re.findall(r"\d+", line) for line in lines] == [[str(1000 + n)] for n in range(count)]
    assert not re.search("[a-z]{3}", output.decode())


def submit(jobs, content, owner="1", name="a.txt", glossary=()):
    record = new_record(owner, name, Options(), jobs.settings)
    jobs.submit(record, Inputs(content, glossary))
    return record.id


def queued(jobs):
    """The job and the piece of each task on Celery's queue, the next one first."""
    messages = map(json.loads, jobs.ledger.redis.lrange(BULK.name, 0, -1)[::-1])
    return [tuple(json.loads(base64.b64decode(message["body"]))[0]) for message in messages]


def take_task(jobs):
    task = queued(jobs)[0]
    jobs.ledger.redis.rpop(BULK.name)
    return task


def work(jobs, translate, model="A", pieces=1000):
    """Does the queued tasks, as a worker would. Plans don't count among the `pieces`."""
    while (tasks := queued(jobs)) and (pieces or tasks[0][1] == PLAN):
        pieces -= tasks[0][1] != PLAN
        run_piece(jobs.ledger, *take_task(jobs), model, translate)
