"""How far a target's scores can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sensedrift.change.confounds import as_cell, confounds
from sensedrift.change.evidence import Evidence
from sensedrift.change.intervals import margin
from sensedrift.change.settings import Permuting
from sensedrift.change.significance import change_p, least_p
from sensedrift.change.stored import Tested
from sensedrift.models.vectors import Labels, present
from sensedrift.naming import stable_seed
from sensedrift.senses.documents import (
    BY_SENTENCE,
    TOO_FEW,
    UNTESTABLE,
    Documents,
    Strata,
    document_numbers,
    document_strata,
    stratum_numbers,
)
from sensedrift.text.dates import period_pairs
from sensedrift.uses.documents import MIN_DOCUMENTS


@dataclass
class Dealing:
    """A word's uses, by period and by the documents that a test deals."""

    word: Evidence
    how: Permuting
    tests: int  # at most, in the whole run

    @cached_property
    def _rows(self) -> dict[str, NDArray[np.intp]]:
        has = present(self.word.compared)
        rows = {p: np.flatnonzero(has & self.word.in_period(p)) for p in self.how.periods}
        return {period: rows[period] for period in rows if len(rows[period]) >= self.how.min_uses}

    @cached_property
    def _numbers(self) -> Documents:
        return document_numbers(self.word.uses, self.word.text.shuffled, self.word.text.deal_by)

    @cached_property
    def _strata(self) -> Strata:
        return stratum_numbers(self.word.uses, self._numbers, self.word.text.balance)

    def _too_few(self, rows: dict[str, NDArray[np.intp]]) -> str | None:
        """Say so if a period's rows lie in too few documents for a test."""
        counts = {period: len(set(self._numbers[some])) for period, some in rows.items()}
        few = " and ".join(f"{n} in {period}" for period, n in counts.items() if n < MIN_DOCUMENTS)
        by = f", counted by {self.word.text.deal_by}" * bool(self.word.text.deal_by)
        return f"{TOO_FEW} to test it: {few}; {MIN_DOCUMENTS} are needed{by}" if few else None

    def _rng(self, *pair: str) -> np.random.Generator:
        return np.random.default_rng(stable_seed(self.how.seed, self.word.name.target, *pair))


@dataclass
class Assessment(Dealing):
    senses: Labels | None = None  # for a measure that compares those

    def rows(self) -> Iterator[Tested]:
        """Yield a row for each period pair that has a score."""
        text = self.word.text
        for pair in period_pairs(self._rows, self.how.grouped):
            rows = {period: self._rows[period] for period in pair}
            sample = {period: [self.word.uses[row] for row in rows[period]] for period in pair}
            doubts = confounds(sample, self.how.language, text.documents, text.following)
            row: dict[str, Any] = {"period_a": pair[0], "period_b": pair[1]}
            if text.reused is not None:
                row["reused"] = sum(text.reused.get(period, 0) for period in pair)
            if why_not := self._too_few(rows) if self.how.testable else UNTESTABLE:
                row["note"] = why_not
            else:
                row |= self._tested(pair)
            yield Tested(**row, warnings=as_cell(doubts))

    def p(self, *pair: str) -> float:
        rng, both = self._rng(*pair), np.concatenate([self._rows[period] for period in pair])
        late = np.arange(len(both)) >= len(self._rows[pair[0]])
        sample = self.word.compared[both], self._numbers[both], late
        return change_p(*sample, rng, self.tests, self._strata[both])

    def _tested(self, pair: tuple[str, str]) -> Iterator[tuple[str, Any]]:
        yield "p", self.p(*pair)
        values = self.word.compared if self.senses is None else self.senses
        both = [self._rows[period] for period in pair]
        early, late = ((values[rows], self._numbers[rows]) for rows in both)
        yield "margin", margin(self.how.measure, early, late, self._rng(*pair))
        strata = (document_strata(self._strata[rows], self._numbers[rows]) for rows in both)
        yield "least_p", least_p(*strata)
        if shuffled := " and ".join(period for period in pair if period in self.word.text.shuffled):
            yield "note", f"{BY_SENTENCE}, as no documents are known in {shuffled}"
