"""Each experiment by name, from a run's files to its tables."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from sensedrift.config.schema import Config
from sensedrift.errors import InputError, suggestion
from sensedrift.evaluation.experiments import influences, maps, tables
from sensedrift.evaluation.experiments.words import ModelledWord
from sensedrift.spelling import match_names
from sensedrift.text.gold.records import Gold


class Result(NamedTuple):
    table: pd.DataFrame
    details: pd.DataFrame | None = None


@dataclass
class Experiments:
    """A method for each experiment. It is handed only the words and scores that it needs."""

    config: Config
    periods: list[str]
    golds: list[Gold]
    targets: list[ModelledWord]
    merged: list[ModelledWord]  # the pseudowords
    scores: pd.DataFrame
    losses: dict[str, pd.DataFrame]  # of each adapted model

    def run(self, name: str) -> Result:
        if lacking := self.config.lacks(name):
            raise InputError(lacking)
        result: Result = getattr(self, name)()
        if name in self.config.published:
            table = tables.beside_published(result.table, self.config.published[name])
            return result._replace(table=table)
        return result

    def pseudowords(self) -> Result:
        models = [m for m in self.config.pseudoword_models if m in self.config.main_models]
        details = tables.pseudoword_details(self.merged, models)
        return Result(tables.pseudowords(details, seed=self.config.seed), details)

    def sense_clustering(self) -> Result:
        return Result(self._senses(list(self.config.main_models)))

    def graded_change(self) -> Result:
        return Result(self._change(list(self.config.main_models), "spearman"))

    def binary_change(self) -> Result:
        return Result(self._change(list(self.config.main_models), "f1"))

    def thresholds(self) -> Result:
        """Figure 4: the scores behind each model's threshold, from the first period to the last."""
        rows = self.scores[
            self.scores["model"].isin(list(self.config.main_models))
            & self.scores["measure"].isin(["apd", "prt"])
            & (self.scores["period_a"] == self.periods[0])
            & (self.scores["period_b"] == self.periods[-1])
        ]
        return Result(rows[["model", "measure", "role", "target", "score", "threshold", "rule"]])

    def influences(self) -> Result:
        config, gold = self.config, self.config.data.name
        table = influences.influences(
            self.targets, config.main_models, gold=gold, seed=config.seed, language=config.language
        )
        return Result(table)

    def layers(self) -> Result:
        models = list(self.config.layers.variants) if self.config.layers else []
        with_pseudowords = [m for m in models if m in self.config.pseudoword_models]
        details = tables.pseudoword_details(self.merged, with_pseudowords)
        parts = [
            tables.pseudowords(details, seed=self.config.seed).query("row == 'ari'"),
            self._senses(models).query("row in ['ari ward', 'ari one_sense']"),
            self._change(models, "spearman")
            .query("row in ['apd', 'random']")
            .replace({"row": {"apd": "spearman apd", "random": "spearman random"}}),
        ]
        return Result(pd.concat(parts, ignore_index=True))

    def gold_senses(self) -> Result:
        return Result(tables.gold_senses(self.targets))

    def ratings(self) -> Result:
        return Result(tables.ratings(self.targets, self.periods))

    def adaptation(self) -> Result:
        rows = [losses.assign(model=name) for name, losses in self.losses.items()]
        table = pd.concat(rows) if rows else pd.DataFrame()
        return Result(table.reindex(columns=["model", "step", "held_out_loss"]))

    def plots(self) -> Result:
        config, points = self.config, []
        words = {word.name: word for word in [*self.merged, *self.targets]}
        for plot in config.plots:
            if not (name := match_names([plot.target], words).get(plot.target)):
                raise InputError(
                    f'plots: there is no word "{plot.target}". {suggestion(plot.target, words)}'
                )
            model = plot.model or config.primary_model
            points.append(maps.use_map(words[name], model, config.method, seed=config.seed))
        empty = pd.DataFrame(columns=maps.COLUMNS)
        return Result(pd.concat(points, ignore_index=True) if points else empty)

    def _senses(self, models: list[str]) -> pd.DataFrame:
        gold, seed = self.config.data.name, self.config.seed
        return tables.sense_clustering(self.targets, models, gold=gold, seed=seed)

    def _change(self, models: list[str], metric: str) -> pd.DataFrame:
        scores = self.scores[self.scores["model"].isin(models)]
        seed = self.config.seed
        return tables.change(scores, self.golds, metric, periods=self.periods, seed=seed)
