"""Breaks a segment that the network can't manage into easier ones, gentlest way first."""

import regex

from model.pipeline.draft import RUN_CHARACTERS, Segment
from model.text import splitting
from model.text.masks import MASK, MASK_RANGE, Kind
from model.text.script import LETTER

LIST_SEPARATORS = " ,，、;；/&+"
EDGE_ATOMS = regex.compile(rf"^[{MASK_RANGE}] ?|[{MASK_RANGE}][ .。!！?？]*$")


def by_clause(segment: Segment) -> str | None:
    draft, source = segment.draft, segment.source
    listed = draft.group_atoms(source, LIST_SEPARATORS)
    if len(listed) < len(source):
        return draft.plan(listed, segment.continues)
    clauses = splitting.into_clauses(source)
    if sum(bool(LETTER.search(clause)) for clause in clauses) > 1:
        return draft.plan_each(clauses, segment.continues)
    size = RUN_CHARACTERS[draft.source] // 2
    if len(splitting.into_runs(source, size)) > 1:
        return draft.plan_runs([source], size, segment.continues)
    return None


def around_masks(segment: Segment) -> str | None:
    """Ends with the stretches between masks and numbers, which any network can be given."""
    draft, source = segment.draft, segment.source
    edges = [
        m.span() for m in EDGE_ATOMS.finditer(source) if not draft.masks[m[0].strip()[0]].partner
    ]
    if edges:
        return draft.plan_each(splitting.around(source, edges), segment.continues)
    if Kind.OPEN in map(draft.masks.kind, source):
        return draft.plan(draft.group_pairs(source, only_spoilers=False), segment.continues)
    stretches = draft.mask_literals(source)
    if MASK.search(stretches):
        segment.sentence.has_fault = True  # the words stay in the source's order
        return draft.plan_each(splitting.at_masks(stretches, draft.masks, *Kind), segment.continues)
    return None
