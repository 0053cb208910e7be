"""Decide which words changed. Thresholds, q and percentiles depend on all words."""

import pandas as pd

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.stored import SCORES, Assessed, Scores
from sensedrift.store.folders import Folder, Output, Shard
from sensedrift.store.frames import read_frame, write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.text.condition import CONDITION, differences

TITLE = "Giving the verdicts"


class Given(Settings):
    deviations: dict[str, float]
    model: str
    measure: str
    verdict: str
    fdr: float
    percentile: float
    pairs: list[tuple[str, str]]
    withholds: bool
    by_vocabulary: bool  # whether the percentiles are discovery's


def settings(plan: Plan) -> Given:
    config = plan.config
    return Given(
        deviations=config.deviations,
        model=config.primary_model,
        measure=config.measure,
        verdict=config.verdict,
        fdr=config.change.fdr,
        percentile=config.change.percentile,
        pairs=plan.compared,
        withholds=plan.withholds,
        by_vocabulary=config.percentiles_by_vocabulary,
    )


def main(
    job: Job,
    given: Given,
    out: Output,
    scores: list[Scores],
    assessed: Shard[Assessed],
    discovered: Folder | None,
    condition: Folder | None,
) -> None:
    from sensedrift.change.verdicts import among_vocabulary, decide, withheld

    choice = Choice.read(discovered)
    table = decide(
        pd.concat([own.read() for own in scores], ignore_index=True),
        assessed,
        deviations=given.deviations,
        model=given.model,
        measure=given.measure,
        verdict=given.verdict,
        fdr=given.fdr,
        percentile=given.percentile,
        untested=choice.passed_over,
    )
    if given.by_vocabulary:
        table = among_vocabulary(table, choice.percentiles, given.model, given.measure)
    if condition and given.withholds:
        texts = read_frame(condition / CONDITION)
        table = withheld(table, {pair: list(differences(texts, pair)) for pair in given.pairs})
    write_frame(table, out / SCORES)
