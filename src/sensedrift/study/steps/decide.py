"""Decide which words changed. Thresholds, q and percentiles depend on all words."""

from typing import Self

import pandas as pd

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.settings import Rule
from sensedrift.change.stored import all_moves, all_tests
from sensedrift.config.change import TESTED
from sensedrift.store.folders import Folder
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.text.condition import CONDITION, differences


class Deciding(Settings):
    rule: Rule
    deviations: dict[str, float]
    pairs: list[tuple[str, str]]
    withholds: bool
    by_vocabulary: bool  # whether the percentiles are discovery's

    @classmethod
    def of(cls, plan: Plan) -> Self:
        config = plan.config
        return cls(
            rule=plan.rule,
            deviations=config.deviations,
            pairs=plan.compared,
            withholds=plan.withholds,
            by_vocabulary=config.percentiles_by_vocabulary,
        )


def decide(
    scores: list[pd.DataFrame],
    words: list[Word],
    given: Deciding,
    choice: Choice,
    condition: Folder | None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give the scores with their verdicts, and the events behind the ranking's."""
    from sensedrift.change.binary import apply_thresholds
    from sensedrift.change.events import events_in
    from sensedrift.change.verdicts import among_vocabulary, judge, withheld

    table, rule = pd.concat(scores, ignore_index=True), given.rule
    tested = rule.ranks(table) & (rule.verdict in TESTED)
    table = apply_thresholds(table, deviations=given.deviations, tested=tested)
    moves = all_moves(assessed := [word.assessed for word in words])
    table = judge(table, all_tests(assessed), moves, rule, choice.passed_over)
    table = table.sort_values(["model", "role", "target"], kind="stable")
    if given.by_vocabulary:
        table = among_vocabulary(table, choice.percentiles, rule)
    if condition and given.withholds:
        texts = read_frame(condition / CONDITION)
        table = withheld(table, {pair: list(differences(texts, pair)) for pair in given.pairs})
    return table, events_in(table, moves, rule)
