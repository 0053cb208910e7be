"""The figures of a word's senses: in its sample, in the whole corpus, and as audited."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sensedrift.audit.estimates import Audit
from sensedrift.audit.stored import OTHER_SENSE
from sensedrift.change.shares import Share
from sensedrift.report.audits import AuditSummary, audit_table
from sensedrift.report.charts import OTHER, Look, sense_looks
from sensedrift.report.figures.bars import Bars, bar_chart
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.layout import BY_PERIOD, Figure
from sensedrift.senses.census import Census
from sensedrift.senses.documents import document_numbers
from sensedrift.senses.profile import Profile, Row

NOT_AUDITED = "Not audited."
_MOST_VALUES = 12


@dataclass
class SenseFigures:
    drawing: Drawing
    word: Profile
    min_uses: int
    columns: list[str]  # of the metadata
    census: Census | None = None
    audit: Audit | None = None

    def __iter__(self) -> Iterator[Figure]:
        if self.word.senses:
            figures = self.shares(), *self.by_metadata().values(), self.frequencies()
            yield from filter(None, [*figures, *self.audited()])

    @cached_property
    def looks(self) -> dict[int, Look]:
        return sense_looks(self.word)

    @cached_property
    def members(self) -> list[Row]:
        """The sample's uses that have a sense."""
        documents = document_numbers(self.word.uses, self.word.shuffled, self.word.deal_by)
        return [
            member
            | {"look": self.looks.get(member["sense"], OTHER), "document": documents[member["row"]]}
            for member in self.word.members
        ]

    @cached_property
    def legend(self) -> list[Look]:
        used = {member["look"] for member in self.members}
        return [look for look in (*self.looks.values(), OTHER) if look in used]

    def shares(self) -> Figure | None:
        origins = [use.origin.date for use in self.word.uses]
        dates = pd.DataFrame(origins, columns=["year", "last_year", "period"])
        bins = self.drawing.bins(dates, BY_PERIOD)
        members = self._members_by(bins.of(dates).tolist())
        labels = [label for label in bins.labels if members[label] or not bins.years]
        bars = {label: self._bars(members[label], self.min_uses) for label in labels}
        return self._bar_figure(
            "shares", bars, bins.unit, bins.column, "" if bins.years else "period"
        )

    def by_metadata(self) -> dict[str, Figure]:
        """Chart the senses' shares for each column's commonest values."""
        figures, origins = {}, [use.origin for use in self.word.uses]
        for number, column in enumerate(self.columns):
            by_value, bars = self._members_by([origin.value(column) for origin in origins]), {}
            for members in sorted(by_value.values(), key=len, reverse=True)[:_MOST_VALUES]:
                written = Counter(origins[member["row"]].written(column) for member in members)
                bars[written.most_common(1)[0][0]] = self._bars(members, 1)
            only = f"Only the {len(bars)} commonest of {len(by_value)} values." * (
                len(by_value) > len(bars)
            )
            about = column, column, f"column{number}", only
            if len(bars) > 1 and (figure := self._bar_figure(f"shares by {column}", bars, *about)):
                figures[column] = figure
        return figures

    def frequencies(self) -> Figure | None:
        if not self.census:
            return None
        rows, target = self.census.rows, self.word.name.target
        series = {self.looks[n]: rows[rows["sense"] == n] for n in self._chosen if n in self.looks}
        rest = rows[(rows["sense"] >= 0) & ~rows["sense"].isin(list(self.looks))]
        series |= {OTHER: rest} if not self.drawing.layout.senses else {}
        return self.drawing.frequencies(
            {look: some for look, some in series.items() if len(some)},
            self.census.text,
            f"the senses of “{target}”",
            title=f"“{target}”: senses in the whole corpus",
            status=NOT_AUDITED,
            senses=f"A sample's senses were {self._whose}, and a classifier extended them to all "
            "occurrences. These counts were not audited, so the intervals do not allow for "
            "its errors.",
        )

    def audited(self) -> Iterator[Figure]:
        """Yield the corrected shares and, where the text's size is known, the frequencies."""
        if not ((audit := self.audit) and audit.drawn):
            return
        rows, text = (frame.dropna(subset="period") for frame in audit.census)
        bins = self.drawing.bins(text if len(text) else rows, BY_PERIOD)
        table, target = audit_table(audit, bins).set_index("bin"), self.word.name.target
        looks = self.looks | {OTHER_SENSE: OTHER._replace(name=audit.names[OTHER_SENSE])}
        senses = self._chosen if self.drawing.layout.senses else list(audit.names)
        if not (senses := [sense for sense in senses if sense in audit.names]):
            return
        sizes = bins.sizes(text)
        cells = audit.cells(bins.of(audit.census.rows), bins.labels)
        has_gaps = (cells.sizes * (cells.answers.sum(axis=-1) == 0)).any()
        remarks = {
            f"Uses were drawn at random from all {len(rows):,} occurrences, by {self.drawing.unit} "
            "and guessed sense, and shown without the guess or the date.": True,
            "The occurrences include those that we excluded elsewhere.": self.word.excluded,
            AuditSummary.of(audit).told(target): True,
            "Shaded ranges are 95% intervals for the true values in these texts, and allow for "
            "wrong guesses.": True,
            "Where no use of a guessed sense was decided, the estimate takes the guess, and the "
            "interval allows any sense.": has_gaps,
        }
        method = " ".join(remark for remark, applies in remarks.items() if applies)
        kinds = {"shares": ["share", "ci_low", "ci_high"]}
        if sizes["tokens"].astype(float).any():
            kinds["frequencies"] = ["per_million", "per_million_low", "per_million_high"]
        for kind, columns in kinds.items():
            shown = table[["sense", "occurrences", "decided", "guessed", *columns]]
            shown = shown.set_axis([*shown.columns[:-2], "ci_low", "ci_high"], axis="columns")
            what = f"{kind.capitalize()} of the senses of “{target}” in {self.drawing.corpus}"
            yield self.drawing.panels(
                f"audited {kind}",
                {looks[n]: shown[shown["sense"] == n].drop(columns="sense") for n in senses},
                bins,
                sizes,
                title=f"“{target}”: audited senses",
                status=f"Audited (n = {len(audit.drawn):,}).",
                caption=f"{what}, by {bins.unit}, corrected by an audit. {method}".strip(),
            )

    @cached_property
    def _chosen(self) -> list[int]:
        names = {sense: look.name for sense, look in self.looks.items()}
        other = {OTHER_SENSE: self.audit.names[OTHER_SENSE]} if self.audit else {}
        return self.drawing.layout.chosen(names | other, self.word.name.target) or list(names)

    @cached_property
    def _judged(self) -> list[Look]:
        """The looks of the senses that are not set aside."""
        used = {m["look"] for m in self.members if m["sense"] not in self.word.set_aside}
        return [look for look in self.legend if look in used]

    @property
    def _whose(self) -> str:
        return f"found by a model{' and corrected by us' * bool(self.word.corrected)}"

    def _members_by(self, values: list[str]) -> dict[str, list[Row]]:
        """Group the members by a value for each row of the sample."""
        members = defaultdict(list)
        for member in self.members:
            members[values[member["row"]]].append(member)
        return members

    def _bars(self, members: list[Row], least: int) -> Bars:
        members = [member for member in members if member["sense"] not in self.word.set_aside]
        documents = np.array([member["document"] for member in members], int)
        keys = np.array([member["look"].key for member in members])
        looks = self._judged if len(members) >= least else []
        shares = {look: Share.of(keys == look.key, documents) for look in looks}
        return Bars(len(members), len(set(documents)), shares)

    def _bar_figure(
        self, name: str, bars: dict[str, Bars], by: str, column: str, field: str, only: str = ""
    ) -> Figure | None:
        layout, target = self.drawing.layout, self.word.name.target
        looks = (
            [self.looks[n] for n in self._chosen if n in self.looks]
            if layout.senses
            else self._judged
        )
        if not (looks := [look for look in looks if look in self._judged]):
            return None
        title, aside = layout.titled(f"“{target}”: senses by {by}"), self.word.set_aside
        note = f"Shares of a sample, with 95% intervals. {NOT_AUDITED} {only}".strip()
        svg = bar_chart(bars, looks, field, layout.pixels, name=name, title=title, note=note)
        rows = [
            (look.name, value, row.uses, row.documents, *row.shares.get(look, [None] * 4))
            for look in looks
            for value, row in bars.items()
        ]
        numbers = {"uses": "Int64"} | dict.fromkeys(["share", "ci_low", "ci_high"], "float64")
        table = pd.DataFrame(rows, columns=["sense", "value", "sampled", "documents", *numbers])
        header = f"data_{column}" if column in table else column
        caption = (
            f"Senses of “{target}” in {self.drawing.corpus}, by {by}. A bar is a sense's share "
            f"of a random sample{', without names and set phrases' * bool(aside)}. Each row gives "
            "the sample's uses and the documents that they are from (docs). Whiskers are 95% "
            f"intervals, which allow for clustering by document. The senses were {self._whose}, "
            f"and these shares were not audited. {only}"
        )
        return Figure(
            name, svg, table.astype(numbers).rename(columns={"value": header}), caption.strip()
        )
