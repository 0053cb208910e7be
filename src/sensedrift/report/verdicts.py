"""The parts of a word's page that depend on the other words, since `q` and percentiles do."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sensedrift.change.ranking import ranking
from sensedrift.change.settings import Rule
from sensedrift.config.schema import Config
from sensedrift.report.events import evidence, movement, with_senses
from sensedrift.report.prose import as_shown
from sensedrift.report.rendering import render
from sensedrift.report.stored import Summary, Wording
from sensedrift.report.story import Story


def story_of(
    scores: pd.DataFrame,
    events: pd.DataFrame,
    targets: dict[str, Summary],
    config: Config,
    rule: Rule,
) -> Story:
    """Put the decided scores and events of the targets into words."""
    events, grouped = with_senses(events.query("role == 'target'"), targets), bool(config.groups)
    ranked = as_shown(ranking(scores, rule), events, grouped)
    labels = {(t, n): sense.label for t, s in targets.items() for n, sense in enumerate(s.senses)}
    return Story(ranked, events, dict(config.change), grouped, labels)


@dataclass
class Verdicts:
    study: Wording
    story: Story
    periods: list[str]

    def gaps(self, target: str, matches: dict[str, int]) -> dict[str, str]:
        """Give the text for each gap in the word's page."""
        rows, best, events = (
            self._rows[target],
            self.story.row(target),
            self.story.events_of(target),
        )
        scored = [row for row in rows if pd.notna(row["score"])]
        values = {"config": self.study, "rankings": rows, "best": best, "matches": matches}
        opening = self.story.opening(target, len(scored)) if rows else ""
        standing = list(self.story.standing(target))
        return {
            "verdict": render("verdict.html", **values, opening=opening, standing=standing),
            "events": render("events.html", events=events, movement=movement, evidence=evidence),
            "comparisons": render("comparisons.html", **values, rule=self.story.rule) * bool(rows),
        } | {
            f"frame {event['sense']}": render("frame.svg", sense=event["sense"]) for event in events
        }

    @cached_property
    def _rows(self) -> dict[str, list[dict[str, Any]]]:
        """Each target's rows of the ranking, in order of time."""
        by_target, order = defaultdict(list), self.periods.index
        rows = self.story.ranking.to_dict("records")
        for row in sorted(rows, key=lambda r: (order(r["period_a"]), -order(r["period_b"]))):
            by_target[row["target"]].append(row)
        return by_target


def filled(page: str, gaps: dict[str, str]) -> str:
    """Fill the page's gaps. Corpus text cannot pass for one, as its angle brackets are escaped."""
    for name, text in gaps.items():
        page = page.replace(f"<!--{name}-->", text, 1)
    return page
