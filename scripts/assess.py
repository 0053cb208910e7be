"""Test a shard's targets, look for confounds, and date their change."""

import pyarrow as pa

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.significance import most_tests
from sensedrift.change.stored import Assessed, AssessedHeader
from sensedrift.models.vectors import UseVectors
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.stored import Senses
from sensedrift.store.folders import Folder, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.text.dates import period_pairs
from sensedrift.uses.tables import Uses

TITLE = "Testing"


class Test(Settings):
    periods: list[str]
    grouped: bool
    measure: str
    plugin: str | None  # the measure's fingerprint
    testable: bool
    min_uses: int
    language: str
    seed: int


class Given(Settings):
    test: Test
    targets: int  # rounded up


def settings(plan: Plan, model: str, shard: str) -> Given:
    config = plan.config
    test = Test(
        periods=list(plan.periods),
        grouped=bool(config.groups),
        measure=config.measure,
        plugin=plan.plugins.get(f"measure {config.measure}"),
        testable=config.is_testable,
        min_uses=config.change.min_uses,
        language=config.language,
        seed=config.seed,
    )
    return Given(test=test, targets=1000 * (len(plan.targets) // 1000 + 1))


def main(
    job: Job,
    given: Given,
    out: Out[Assessed],
    uses: Shard[Uses],
    vectors: Shard[UseVectors],
    senses: Shard[Senses] | None,
    discovered: Folder | None,
) -> None:
    words = given.targets + Choice.read(discovered).ranked
    tests = most_tests(words * len(period_pairs(given.test.periods, given.test.grouped)))
    for file in job.each(uses):
        own = senses[file.name] if senses else None
        job.cached(out[file.name], assess, given.test, tests, file, vectors[file.name], own)


def assess(
    test: Test, tests: int, uses: Uses, vectors: UseVectors, senses: Senses | None
) -> tuple[pa.Table, AssessedHeader]:
    from sensedrift.change.assessing import Assessment

    masked, text = vectors.masked(), uses.header
    assessment = Assessment(
        uses.name.target,
        uses.read(),
        with_masked(vectors.read(), masked),
        text.documents,
        text.shuffled,
        test.periods,
        test.min_uses,
        test.seed,
        tests,
        test.grouped,
        text.balance,
        text.following,
    )
    labels = senses.labels(test.measure.removeprefix("jsd_")) if senses else None
    table = assessment.table(test.measure, labels, test.language, testable=test.testable)
    return table, AssessedHeader(timing=assessment.timing(), masked=masked is not None)
