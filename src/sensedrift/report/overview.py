"""The report's first page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pandas as pd

from sensedrift.change.ranking import by_word
from sensedrift.config.schema import Config
from sensedrift.report.charts import metric_chart
from sensedrift.report.events import movement
from sensedrift.report.methods import Facts, describe_methods
from sensedrift.report.references import bibtex, references
from sensedrift.report.rendering import render
from sensedrift.report.stored import Summary
from sensedrift.report.story import Story
from sensedrift.report.sweeps import models_table, sweep_views

_HEADLINE_METRICS = {"Ranking": "spearman", "Verdicts": "f1", "Senses": "ari"}
_MOST_SCORES = 40


@dataclass
class Overview:
    config: Config
    facts: Facts
    story: Story
    scores: pd.DataFrame
    evaluation: pd.DataFrame
    pages: dict[str, str]  # by target
    summaries: dict[str, Summary]  # by target
    timeline: list[str]  # the periods, with any gaps
    warnings: list[str]
    experiments: list[str]  # whole pages, whose bodies become sections
    condition: pd.DataFrame | None = None  # of running text
    following: Sequence[str] = ()  # the metadata columns that only follow the periods
    rivals: dict[str, str] = field(default_factory=dict)  # parts of the page, by comparison

    def render(self) -> str:
        words, config = by_word(self.facts.ranking), self.config
        shown = self.evaluation["model"].isin([*self._models, "baseline"])
        settings = models_table(config).set_index("model").loc[self._models]
        bodies = (page.split('<div id="page">')[1] for page in self.experiments)
        by_gold = self.evaluation[shown].groupby("gold")
        return render(
            "index.html",
            config=config,
            periods=self.facts.periods,
            condition=self.condition,
            excluded=self.facts.excluded,
            following=[column for column in self.following if column != config.groups],
            **ranking_values(self.story, self.summaries, self.pages, self.timeline),
            partial=self._partial_words(),
            skipped=words[words["score"].isna()],
            warnings=self.warnings,
            agreement=self._agreement(),
            by_model={role: self._by_model(role) for role in ("target", "planted")},
            golds={gold: _gold_view(str(gold), rows) for gold, rows in by_gold},
            methods=self._methods,
            rivals=self.rivals,
            sweeps=list(sweep_views(config, self.evaluation)),
            settings={name: row.dropna().to_dict() for name, row in settings.iterrows()},
            references=references(self._methods),
            bibtex=self.bibtex,
            experiments=[body.split("</div></main>")[0] for body in bodies],
        )

    def _partial_words(self) -> dict[str, dict[str, int]]:
        """The words that appear or vanish, or that a group lacks, with their counts elsewhere."""
        periods = self.facts.periods["period"].tolist()
        telling = periods if self.config.groups else [periods[0], periods[-1]]
        matches = {target: summary.matches for target, summary in self.summaries.items()}
        return {
            target: {period: counts[period] for period in periods if counts.get(period)}
            for target, counts in sorted(matches.items())
            if any(counts.values()) and not all(map(counts.get, telling))
        }

    @property
    def bibtex(self) -> str:
        return bibtex(self._methods, version("sensedrift"))

    @cached_property
    def _methods(self) -> str:
        return describe_methods(self.config, self.facts)

    @cached_property
    def _models(self) -> list[str]:
        """The primary model and those in no sweep. A sweep has a section of its own."""
        config, cells = self.config, set(self.config.cells)
        return [n for n in config.main_models if n not in cells or n == config.primary_model]

    @cached_property
    def _overall(self) -> pd.DataFrame:
        """The scores from the first period to the last. A model without the measure gives apd."""
        first, last = self.facts.periods["period"].iloc[[0, -1]]
        rows = self.scores[(self.scores["period_a"] == first) & (self.scores["period_b"] == last)]
        has = rows.loc[rows["measure"] == self.config.measure, "model"]
        measure = rows["model"].isin(has).map({True: self.config.measure, False: "apd"})
        return rows[(rows["measure"] == measure) & rows["model"].isin(self._models)]

    def _scores_of(self, role: str) -> pd.DataFrame:
        rows = self._overall[self._overall["role"] == role]
        table = rows.pivot(index="target", columns="model", values="score")
        return table.reindex(columns=self._models)

    def _by_model(self, role: str) -> pd.DataFrame:
        table = self._scores_of(role).nlargest(_MOST_SCORES, self.config.primary_model)
        return table.dropna(how="all").reset_index(names="word", allow_duplicates=True)

    def _agreement(self) -> pd.DataFrame:
        """How alike the models rank the targets. Rarity is what a score should not follow."""
        scores = self._scores_of("target")
        frequency = self._overall.groupby("target")["frequency"].first()
        scores["baseline: rarer first"] = -frequency.astype(float)
        table = scores.corr("spearman", min_periods=3)[self._models]
        return table.reset_index(names="ranking", allow_duplicates=True)


def ranking_values(
    story: Story, summaries: dict[str, Summary], pages: dict[str, str], timeline: list[str]
) -> dict[str, Any]:
    """Give what the template of the ranking shows."""
    words = by_word(story.ranking)
    scale = max(words[["score", "ci_high"]].fillna(0).to_numpy().max(initial=0), 1e-9)
    values = {"story": story, "summaries": summaries, "pages": pages, "timeline": timeline}
    return values | {"words": words, "scale": scale, "movement": movement}


def _gold_view(gold: str, evaluation: pd.DataFrame) -> dict[str, Any]:
    evaluation = evaluation.sort_values("model", key=lambda name: name == "baseline", kind="stable")
    charts = [
        metric_chart(rows, metric, f"{title}, {str(scope).replace('_', ' ')}: “{gold}”")
        for title, metric in _HEADLINE_METRICS.items()
        for scope, rows in evaluation[evaluation["metric"] == metric].groupby("scope")
        if rows["value"].notna().any()
    ]
    table = evaluation.drop(columns="gold").sort_values(["task", "scope", "metric"], kind="stable")
    skipped = evaluation[evaluation["n"] < evaluation["n_gold"]].nsmallest(1, "n")
    return {"charts": charts, "table": table, "skipped": skipped}
