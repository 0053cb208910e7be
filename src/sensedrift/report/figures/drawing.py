"""What the figures of one study share, and those that are drawn from counts over time."""

from dataclasses import dataclass, field

import pandas as pd

from sensedrift.report.charts import Look
from sensedrift.report.figures.bins import Bins
from sensedrift.report.figures.layout import BY_PERIOD, Figure, Layout
from sensedrift.report.figures.panels import panel_chart
from sensedrift.senses.frequencies import rates

_AXES = {"share": "Shares", "per_million": "Uses per million tokens"}


@dataclass
class Drawing:
    title: str  # of the corpus
    periods: list[str]
    unit: str  # "period" or "group"
    layout: Layout = field(default_factory=Layout)

    @property
    def corpus(self) -> str:
        """The corpus within a sentence. Most titles are a file's or a folder's name."""
        return self.title if self.title.startswith("the ") else f"the corpus “{self.title}”"

    def bins(self, dated: pd.DataFrame, usual: int | None = None) -> Bins:
        """Give the user's bins, or else the groups or the `usual` ones, over these rows' years."""
        usual = BY_PERIOD if self.unit == "group" else usual
        size = usual if self.layout.bins is None else self.layout.bins
        return Bins.over(dated["year"], size, self.periods, self.unit)

    def panels(
        self,
        name: str,
        series: dict[Look, pd.DataFrame],
        bins: Bins,
        text: pd.DataFrame,
        *,
        title: str,
        status: str,
        caption: str,
    ) -> Figure:
        """Draw frames that have a row for each bin, and a `share` or else a rate `per_million`.

        The `status` stands in the chart, and says whether it was audited.
        """
        value = "share" if "share" in next(iter(series.values())) else "per_million"
        about = {"name": name, "title": self.layout.titled(title)}
        about["note"] = f"{_AXES[value]}, by {bins.unit}. {status}".strip()
        svg, remarks = panel_chart(series, value, bins, text, self.layout.pixels, **about)
        frames = [text.join(rows).assign(sense=look.name) for look, rows in series.items()]
        table = pd.concat(frames).reset_index(names=bins.column)
        table = table[["sense", *table.columns[:-1]]].dropna(axis="columns", how="all")
        return Figure(name, svg, table, f"{caption} {remarks}".strip())

    def frequencies(
        self, series: dict[Look, pd.DataFrame], text: pd.DataFrame, of: str, **about: str
    ) -> Figure | None:
        """Draw the rates of some of a census's rows, which may stand for several `uses` each.

        `about` has the figure's `title` and `status`, and what its caption says of the `senses`.
        """
        sizes = (bins := self.bins(text)).sizes(text)
        if not (series and sizes["tokens"].astype(float).any()):
            return None
        tables = {}
        for look, rows in series.items():
            uses = rows.assign(uses=rows.get("uses", 1)).groupby([bins.of(rows), "unit"])["uses"]
            tables[look] = rates(uses.sum(), sizes)[["uses", "per_million", "ci_low", "ci_high"]]
        total = sum(table["uses"].sum() for table in tables.values())
        caption = (
            f"Frequency of {of} in {self.corpus}, per million tokens and by {bins.unit} "
            f"({total:,} occurrences). Shaded ranges are 95% intervals for the choice of "
            f"documents. {about.pop('senses', '')}"
        )
        return self.panels("frequencies", tables, bins, sizes, caption=caption.strip(), **about)
