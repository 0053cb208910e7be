"""Find the occurrences that were judged blind, and settle which form a random sample."""

from typing import Self

import pyarrow as pa

from sensedrift.audit.design import Design
from sensedrift.audit.drawing import items_of
from sensedrift.audit.judgments import Judgment
from sensedrift.audit.stored import Audited, AuditedHeader, judged_table
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import ByWord, Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.uses.occurrences import uses_at


class Auditing(Settings):
    judgments: ByWord[list[Judgment]]
    annotators: list[str]

    @classmethod
    def of(cls, plan: Plan, number: str) -> Self:
        judgments = {t: rows for t, rows in plan.judgments.items() if plan.share(number).has(t)}
        return cls(judgments=judgments, annotators=plan.annotators)


@word_by_word
def audit(store: Store, word: Word, given: Auditing) -> Files:
    if not (judgments := given.judgments.get(word.name.target)):
        return {}
    return placed([store.cached(Audited, word.name, _audited, word, judgments, given.annotators)])


def design_of(word: Word, judgments: list[Judgment]) -> Design:
    return Design(word.profile(), word.census.rows, items_of(word.blocks), judgments)


def _audited(
    word: Word, judgments: list[Judgment], annotators: list[str]
) -> tuple[pa.Table, AuditedHeader]:
    design = design_of(word, judgments)
    judged, acts = design.judged(annotators), word.profile().corrected
    by_hand = {*acts.labelled, *acts.excluded} if acts else set()
    drawn = uses_at(word.blocks, [use.row for use in judged if use.is_drawn])
    header = AuditedHeader(
        senses=design.senses,
        periods=design.periods,
        corrected=sum(use.id in by_hand for use in drawn),
        warnings=design.warnings,
    )
    return judged_table(judged), header
