"""Test a word, look for confounds, and find the senses that moved."""

from typing import Self

import pyarrow as pa

from sensedrift.change.evidence import Evidence
from sensedrift.change.settings import Moving, Permuting
from sensedrift.change.significance import most_tests
from sensedrift.change.stored import NO_TABLE, Assessed, AssessedHeader
from sensedrift.config.change import SENSE_MEASURES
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
    moving: Moving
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
        primary = plan.sense_models.get(config.primary_model)
        moving = Moving(
            clustering=config.method,
            sense_limits=config.change.sense_limits,
            log_odds=primary.log_odds if primary else None,
        )
        return cls(test=test, moving=moving, targets=1000 * (len(plan.targets) // 1000 + 1))


@word_by_word
def assess(store: Store, word: Word, given: Assessing, ranked: int) -> Files:
    """The more words are tested, those that discovery `ranked` too, the finer p has to be."""
    pairs = period_pairs(given.test.periods, given.test.grouped)
    tests = most_tests((given.targets + ranked) * len(pairs))
    shared = given.test, tests, word.sample, word.embedded
    compared = word.clustered if given.test.measure in SENSE_MEASURES else None
    tested = store.cached(Assessed, word.name, _tested, *shared, compared)
    assessed = store.cached(
        Assessed, word.name, _moved, *shared, given.moving, word.clustered, tested
    )
    return placed([assessed]) | placed([tested], "tested")  # Other senses need no new test of uses.


def _tested(
    test: Permuting, tests: int, uses: Uses, vectors: UseVectors, senses: Senses | None
) -> tuple[pa.Table, AssessedHeader]:
    from sensedrift.change.assessing import Assessment

    word = Evidence.of(uses, vectors)
    labels = senses.labels(test.measure.removeprefix("jsd_")) if senses else None
    rows = list(Assessment(word, test, tests, labels).rows())
    return NO_TABLE, AssessedHeader(rows=rows, masked=word.masked is not None)


def _moved(
    test: Permuting,
    tests: int,
    uses: Uses,
    vectors: UseVectors,
    moving: Moving,
    senses: Senses,
    tested: Assessed,
) -> tuple[pa.Table, AssessedHeader]:
    from sensedrift.change.history import SenseHistory

    labels, users = (
        senses.labels(moving.clustering),
        senses.header.own.made if senses.header.own else [],
    )
    history = SenseHistory(Evidence.of(uses, vectors), test, tests, moving, labels, users)
    rows = history.rows(tested.header.rows)
    return NO_TABLE, tested.header.model_copy(update={"rows": rows})
