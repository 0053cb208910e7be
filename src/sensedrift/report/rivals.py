"""A comparison of rival words: its figures, its test, and what that comes to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from sensedrift.change.rivals import COLUMNS, MOST_DOCUMENTS, rival_tests
from sensedrift.change.shares import Share
from sensedrift.report.charts import Look, method_looks
from sensedrift.report.figures.bins import Bins
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.layout import BY_PERIOD, Figure
from sensedrift.report.figures.senses import NOT_AUDITED
from sensedrift.report.rendering import probability, render
from sensedrift.senses.frequencies import rates
from sensedrift.store.frames import typed
from sensedrift.text.dates import period_pairs

_SHARE = {"uses": "Int64"} | dict.fromkeys(["share", "ci_low", "ci_high"], "float64")
TABLE = (
    dict.fromkeys(["rival", "period"], "str")
    | dict.fromkeys(["documents", "tokens"], "Int64")
    | _SHARE
)
TABLE |= dict.fromkeys(["per_million", "per_million_low", "per_million_high"], "float64")
_RATE = {"ci_low": "per_million_low", "ci_high": "per_million_high"}


@dataclass
class Rivalry:
    name: str
    drawing: Drawing
    rivals: dict[str, pd.DataFrame] = field(default_factory=dict)  # their censuses' rows
    text: pd.DataFrame = field(default_factory=pd.DataFrame)
    has_senses: bool = False  # whether any is less than a whole word
    fault: str = ""  # why it has no rivals

    def __iter__(self) -> Iterator[Figure]:
        if not self.rivals:
            return
        drawing, names = self.drawing, {n: look.name for n, look in enumerate(self._looks)}
        words = {n: label.partition(" ‘")[0] for n, label in names.items()}
        chosen = [self._looks[n] for n in drawing.layout.chosen(names, self.name, words) or names]
        status, listed = NOT_AUDITED * self.has_senses, ", ".join(self.rivals)
        senses = "A classifier gave the occurrences their senses, and no audit corrected them."
        about = {"title": f"Rivals: {self.name}", "status": status}
        if len(self.rivals) > 1:
            bins = drawing.bins(self.text)
            caption = (
                f"Shares of the rivals {listed} among themselves in {drawing.corpus}, by "
                f"{bins.unit}. Shaded ranges are 95% intervals for the choice of documents. "
                f"{senses * self.has_senses}"
            )
            shares = self._shares(bins)
            series = {look: shares[look.name] for look in chosen}
            yield drawing.panels(
                "shares", series, bins, bins.sizes(self.text), caption=caption.strip(), **about
            )
        series = {look: self.rivals[look.name] for look in chosen}
        of = f"the rivals {', '.join(look.name for look in chosen)}"
        if figure := drawing.frequencies(
            series, self.text, of, senses=senses * self.has_senses, **about
        ):
            yield figure

    def table(self) -> pd.DataFrame:
        """Give each rival's uses, share and rate in each period."""
        if not self.rivals:
            return typed([], TABLE)
        bins = self.drawing.bins(self.text, BY_PERIOD)
        sizes, frames = bins.sizes(self.text), []
        for rival, shares in self._shares(bins).items():
            uses = self.rivals[rival].groupby(["period", "unit"]).size()
            per_million = rates(uses, sizes).drop(columns="uses")
            frames.append(
                sizes.join([shares, per_million.rename(columns=_RATE)]).assign(rival=rival)
            )
        return pd.concat(frames).reset_index(names="period")[list(TABLE)]

    def tested(self, seed: int, fdr: float) -> tuple[pd.DataFrame, str]:
        """Give the tests, and the comparison as a part of a page."""
        unit, tests = self.drawing.unit, typed([], COLUMNS)
        if self.rivals:
            tests = rival_tests(
                self.rivals, period_pairs(self.drawing.periods, unit == "group"), seed
            )
        return tests, render(
            "rivals.html", rivalry=self, tests=tests, finding=_finding(tests, fdr, unit)
        )

    @cached_property
    def _looks(self) -> list[Look]:
        return method_looks(list(self.rivals))

    def _shares(self, bins: Bins) -> dict[str, pd.DataFrame]:
        uses = pd.concat(
            [rows.assign(rival=n) for n, rows in self.rivals.items()], ignore_index=True
        )
        by_bin = dict(iter(uses.groupby(bins.of(uses))))
        shares = {}
        for rival in self.rivals:
            rows = [
                Share.of((some["rival"] == rival).to_numpy(), pd.factorize(some["unit"])[0])
                if (some := by_bin.get(label)) is not None
                else (0, None, None, None)
                for label in bins.labels
            ]
            shares[rival] = typed(rows, _SHARE).set_axis(bins.labels)
        return shares


def told_rivals(comparisons: dict[str, list[str]], unit: str) -> Iterator[str]:
    """Give the sentences of the methods paragraph."""
    for name, rivals in comparisons.items():
        yield f"As rivals for “{name}” we chose {', '.join(rivals)}."
    if any(len(rivals) > 1 for rivals in comparisons.values()):
        yield (
            f"Rivals' shares of all their occurrences were tested by permuting up to "
            f"{MOST_DOCUMENTS:,} documents a {unit} (Westfall and Young 1993), with a false "
            f"discovery rate over the pairs of {unit}s (Benjamini and Hochberg 1995)."
        )


def rival_label(target: str, senses: Iterable[str]) -> str:
    return " ".join([target, *(f"‘{sense}’" for sense in senses)])


def _finding(tests: pd.DataFrame, fdr: float, unit: str) -> str:
    """Tell the greatest gain that passed the test."""
    if not len(tested := tests.dropna(subset="q")):
        return "There are too few documents for a test." if len(tests) else ""
    gains = (tested["share_b"] - tested["share_a"])[tested["q"] < fdr]
    if not len(gains):
        return f"The rivals' shares differ no more between the {unit}s than chance explains."
    row = tested.loc[gains.idxmax() if gains.max() > 0 else gains.idxmin()]
    return (
        f"Among the rivals, {row['rival']} has {row['share_a']:.0%} in {row['period_a']} and "
        f"{row['share_b']:.0%} in {row['period_b']} (q: {probability(row['q'])})."
    )
