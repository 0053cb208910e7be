"""Test a word, look for confounds, and date its change."""

from typing import Self

import pyarrow as pa

from sensedrift.change.evidence import Evidence
from sensedrift.change.settings import Permuting
from sensedrift.change.significance import most_tests
from sensedrift.change.stored import NO_TABLE, Assessed, AssessedHeader
from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Senses
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.text.dates import period_pairs
from sensedrift.uses.tables import Uses


class Assessing(Settings):
    test: Permuting
    targets: int  # rounded up

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        config = plan.config
        test = Permuting(
            periods=list(plan.periods),
            grouped=bool(config.groups),
            measure=config.measure,
            plugin=plan.plugins.get(f"measure {config.measure}"),
            testable=config.is_testable,
            min_uses=config.change.min_uses,
            language=config.language,
            seed=config.seed,
        )
        return cls(test=test, targets=1000 * (len(plan.targets) // 1000 + 1))


@word_by_word
def assess(store: Store, word: Word, given: Assessing, ranked: int) -> Files:
    """The more words are tested, those that discovery `ranked` too, the finer p has to be."""
    pairs = period_pairs(given.test.periods, given.test.grouped)
    tests = most_tests((given.targets + ranked) * len(pairs))
    files = word.sample, word.embedded, word.clustered if word.has("senses") else None
    return placed([store.cached(Assessed, word.name, _assessed, given.test, tests, *files)])


def _assessed(
    test: Permuting, tests: int, uses: Uses, vectors: UseVectors, senses: Senses | None
) -> tuple[pa.Table, AssessedHeader]:
    from sensedrift.change.assessing import Assessment

    word = Evidence.of(uses, vectors)
    labels = senses.labels(test.measure.removeprefix("jsd_")) if senses else None
    assessment = Assessment(word, test, tests, labels)
    rows, timing = list(assessment.rows()), assessment.timing()
    return NO_TABLE, AssessedHeader(rows=rows, timing=timing, masked=word.masked is not None)
