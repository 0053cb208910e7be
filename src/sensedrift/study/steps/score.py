"""Score a word under every model."""

from collections.abc import Iterator
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from sensedrift.change.evidence import Evidence
from sensedrift.change.settings import Measuring
from sensedrift.change.stored import NO_TABLE, Scored, ScoredHeader, pairs_in
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Scoring(Settings):
    measuring: Measuring  # for the primary model
    models: list[str]
    primary: str

    @classmethod
    def of(cls, plan: Plan, group: str) -> Self:
        config = plan.config
        measuring = Measuring(
            periods=list(plan.periods),
            min_uses=config.change.min_uses,
            pairs=plan.compared,
            sense_limits=config.change.sense_limits,
            added={name: plan.plugins[f"measure {name}"] for name in config.added_measures},
            ranked=config.measure,
        )
        models = plan.models_with("binary" if group == "random" else "graded")
        return cls(measuring=measuring, models=models, primary=config.primary_model)

    def like(self, targets: pd.DataFrame) -> Self:
        """Have random words scored in every pair of periods that the targets' scores have."""
        measuring = self.measuring.model_copy(update={"pairs": pairs_in(targets)})
        return self.model_copy(update={"measuring": measuring})


@word_by_word
def score(store: Store, word: Word, given: Scoring) -> Files:
    return placed([store.cached(Scored, word.name, _scored, word, given)])


def score_rows(word: Word, given: Scoring) -> Iterator[dict[str, Any]]:
    """Compute them, without the cache."""
    from sensedrift.change.scoring import score_target

    plain = given.measuring.model_copy(update={"ranked": None})
    for model, under in zip(given.models, map(word.under, given.models), strict=True):
        senses = under.clustered.clusterings() if under.has("senses") else pd.DataFrame()
        how = given.measuring if model == given.primary else plain
        rows = score_target(Evidence.of(word.sample, under.embedded), senses, how)
        yield from ({"model": model} | row for row in rows)


def _scored(word: Word, given: Scoring) -> tuple[pa.Table, ScoredHeader]:
    return NO_TABLE, ScoredHeader(rows=list(score_rows(word, given)))
