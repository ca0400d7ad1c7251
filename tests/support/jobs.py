"""Jobs for tests: files whose every line can be told apart, and a worker's steps one at a time."""

import re

from worker.formats.context import Options
from worker.tasks.bulk.claims import claim_next
from worker.tasks.bulk.plan import plan_job
from worker.tasks.bulk.task import serve

LINE = "The guild has {} members and they all want to play tonight.\n"


def numbered(count):
    return "".join(LINE.format(n) for n in range(1000, 1000 + count)).encode()


def assert_complete(output, count):
    lines = output.decode().splitlines()
    assert [re.findall(r"\d+", line) for line in lines] == [[str(1000 + n)] for n in range(count)]
    assert not re.search("[a-z]{3}", output.decode())


def submit(jobs, content, owner="1", name="a.txt", glossary=()):
    plan = plan_job(owner, name, content, Options(), glossary, jobs.settings)
    jobs.submit(plan)
    return plan.record.id


def work(jobs, translate, model="A", pieces=1000):
    for _ in range(pieces):
        if not (claim := claim_next(jobs.ledger, model)):
            return
        serve(claim, translate)
