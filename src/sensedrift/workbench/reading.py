"""Any word's concordance and frequency, and any use's document. No model is needed for those."""

from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from sensedrift.config.sources import Target
from sensedrift.errors import InputError, suggestion
from sensedrift.report.charts import method_looks
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.layout import Figure
from sensedrift.study.chain import Chain
from sensedrift.study.steps.uses import whole_data
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin
from sensedrift.uses.concordance import Concordance, OfReadyMade, Parts, text_sizes
from sensedrift.uses.documents import corpus_documents
from sensedrift.uses.matching import Positions
from sensedrift.uses.passages import Passage, passage
from sensedrift.uses.suppliers import ReadyMade


class Filters(BaseModel):
    """Which of a word's occurrences are shown, and in what order."""

    model_config = ConfigDict(frozen=True)

    text: str = Field("", max_length=200)
    period: int | None = None  # its number, or -1 for none
    form: str = ""
    values: tuple[str, ...] = ()  # for each metadata column, "=" and a value, or "" for any
    order: Literal["date", "left", "right"] = "date"


class Reading:
    """A study's text. It remembers the last words and searches, so that further pages are quick."""

    def __init__(self, chain: Chain) -> None:
        plan = chain.plan
        self.config, self.periods = plan.config, plan.periods
        self.language = Language(*plan.config.language_settings)
        self._data = whole_data(chain.store, plan.searching([]), chain.data)
        self._parts = chain.data.parts
        self.text = Parts(self._parts, plan.periods, chain.store.threads)
        self._found = lru_cache(2)(self._find)
        self.rows = lru_cache(4)(self._rows)

    def concordance(self, target: Target) -> Concordance:
        return self._found(target.model_dump_json())

    def passage(self, use_id: str, word: str, reach: int) -> Passage:
        if isinstance(self._data, ReadyMade):
            uses = (use for uses in self._data.uses.values() for use in uses if use.id == use_id)
            if not (use := next((u for u in uses if word in ("", u.token.word)), None)):
                raise InputError(f'the data has no use with the id "{use_id}".')
            return Passage(use)
        found = passage(self.text, use_id, word, reach)
        return Passage(found.use) if found.use.period in self.shuffled else found

    @cached_property
    def shuffled(self) -> list[str]:
        """The periods whose sentences' neighbours say nothing."""
        by_sentence, deal_by = self.config.data.by_sentence, self.config.deal_by
        return corpus_documents(
            self._parts, self.periods, by_sentence=by_sentence, deal_by=deal_by
        )[1]

    def summary(self, found: Concordance, word: str) -> dict[str, Any]:
        """Count a word's forms, and its uses by period and by year."""
        counts = np.bincount(found.origins, minlength=len(found.text.origins))
        origins = found.text.origins.assign(uses=counts)
        sums = origins.groupby("period")[["uses", "tokens"]].sum()
        sums = sums.reindex([*range(len(self.periods)), *[-1] * (-1 in sums.index)], fill_value=0)
        names = [*self.periods, f"in no {self.config.unit}"]
        table = pd.DataFrame({self.config.unit: [names[number] for number in sums.index]})
        table["uses"], chart = sums["uses"].to_numpy(), None
        if not self.config.ready_made:
            table["per million tokens"] = (1e6 * sums["uses"] / sums["tokens"]).to_numpy()
            chart = self._chart(word, origins[counts > 0])
        forms = zip(found.spellings, np.bincount(found.forms).tolist(), strict=True)
        return {
            "by_period": table,
            "in_periods": int(counts[origins["period"] >= 0].sum()),
            "period_names": dict(zip(sums.index.tolist(), table[self.config.unit], strict=True)),
            "chart": chart,
            "passed_over": found.passed_over,
            "spellings": {spelling: spelling for spelling in found.spellings},
            "forms": dict(sorted(forms, key=lambda form: -form[1])),
            "columns": {c: _values(origins[counts > 0], c) for c in self.config.data.metadata},
        }

    def rates(self, found: Concordance) -> list[float]:
        """Give a word's uses per million tokens in each period."""
        periods = found.text.origins["period"].to_numpy()
        uses = np.bincount(periods[found.origins] + 1, minlength=len(self.periods) + 1)
        tokens = np.bincount(periods + 1, found.text.origins["tokens"], len(self.periods) + 1)
        return list(1e6 * uses[1:] / tokens[1:].clip(1))

    @cached_property
    def _sizes(self) -> pd.DataFrame:
        text = text_sizes([self.text]).to_pandas()
        return text.assign(documents=text["documents"].mask(text["period"].isin(self.shuffled)))

    def _chart(self, word: str, origins: pd.DataFrame) -> Figure | None:
        """In a period without documents, each occurrence is a unit."""
        rows = origins.assign(period=origins["period"].map(dict(enumerate(self.periods))))
        is_shuffled = rows["period"].isin(self.shuffled)
        singles = rows.loc[rows.index[is_shuffled].repeat(rows["uses"][is_shuffled])]
        singles = singles.assign(uses=1, unit=np.arange(len(singles)).astype(str))
        rows = pd.concat(
            [rows[~is_shuffled].assign(unit=rows["document"]), singles], ignore_index=True
        )
        drawing = Drawing(self.config.data.title, list(self.periods), self.config.unit)
        series, title = {method_looks([word])[0]: rows}, f"“{word}” in the whole corpus"
        return drawing.frequencies(series, self._sizes, f"“{word}”", title=title, status="")

    def _find(self, key: str) -> Concordance:
        target = Target.model_validate_json(key)
        if not isinstance(self._data, ReadyMade):
            return Concordance.find(self.text, target, self.language)
        if not (uses := [use for _, use in self._data.every([target])]):
            advice = suggestion(target.name, self._data.uses)
            raise InputError(f'these uses are ready-made, and none is of "{target.name}". {advice}')
        return OfReadyMade(uses, self.periods)

    def _rows(self, found: Concordance, filters: Filters) -> Positions:
        origins = found.text.origins
        wanted = np.array(origins["period"].eq(filters.period) | (filters.period is None))
        for column, value in zip(self.config.data.metadata, filters.values, strict=False):
            if value:
                kept = [c for c in origins["metadata"].unique() if _value(c, column) == value]
                wanted &= origins["metadata"].isin(kept).to_numpy()
        wanted = wanted[found.origins]
        if filters.form:
            wanted &= np.array([s == filters.form for s in found.spellings], bool)[found.forms]
        rows = np.flatnonzero(wanted)
        rows = found.containing(rows, filters.text) if filters.text.strip() else rows
        return found.sorted(rows, filters.order)


def _value(metadata: str, column: str) -> str:
    return f"={Origin('', metadata=metadata).value(column)}"


def _values(origins: pd.DataFrame, column: str) -> dict[str, str]:
    """Give a column's values, each with a spelling."""
    cells = origins["metadata"].unique()
    return dict(sorted((_value(c, column), Origin("", metadata=c).written(column)) for c in cells))
