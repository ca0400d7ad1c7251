"""Files through a job's steps, in this process."""

from model.language import Target
from worker.formats.document import Document
from worker.queues.bulk.job import TERMINAL, Inputs, new_record
from worker.queues.bulk.options import Options
from worker.settings import Settings
from worker.tasks.bulk.plan import plan_job
from worker.tasks.bulk.work import assemble, translate_chunk

EN, ZH = "I love you.", "我爱你。"
HAN = "[\u4e00-\u9fff]"


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def plan(name, content, limits=None, glossary=(), memory=(), old=None, old_source=None, **options):
    record = new_record(
        TERMINAL, name, Options(**options), Settings(_env_file=None, **limits or {})
    )
    inputs = Inputs(as_bytes(content), glossary, memory, as_bytes(old), as_bytes(old_source))
    return record, inputs, *plan_job(record, inputs)


def outcome_of(translate, *arguments, **options):
    (record, inputs, found, chunks), results = plan(*arguments, **options), {}
    for counts, memory in chunks:
        results |= translate_chunk(list(counts), found.target, inputs.glossary, memory, translate)
    outcome = assemble(record, found.target, inputs, results, translate)
    assert outcome.summary.segments == found.segments
    return outcome


def passages(name, text, **options):
    return [p.text for p in Document(name, as_bytes(text), Options(**options)).survey()[1]]


def rewritten(name, text, replace, target=Target.SIMPLIFIED, **options):
    """For what must hold whatever the words are: `replace` stands where the translator would."""
    document = Document(name, text.encode(), Options(**options))
    return document.rewrite(target, lambda passage: replace(passage.text)).decode()
