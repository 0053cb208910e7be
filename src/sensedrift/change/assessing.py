"""How far a target's scores can be trusted, and when it changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sensedrift.change.confounds import confounds
from sensedrift.change.documents import (
    BY_SENTENCE,
    TOO_FEW,
    UNTESTABLE,
    Documents,
    Strata,
    document_means,
    document_numbers,
    document_strata,
    stratum_numbers,
)
from sensedrift.change.intervals import margin
from sensedrift.change.measures import Senses
from sensedrift.change.significance import change_p, least_p
from sensedrift.change.stored import ASSESSED
from sensedrift.change.timing import likeliest_time
from sensedrift.models.vectors import Vectors, present, unit
from sensedrift.naming import stable_seed
from sensedrift.text.dates import period_pairs
from sensedrift.text.records import Use
from sensedrift.uses.documents import MIN_DOCUMENTS


@dataclass
class Assessment:
    """A period with under `min_uses` is a gap."""

    target: str
    uses: list[Use]
    vectors: Vectors
    few_documents: dict[str, int]  # the periods that have few in all, and how many
    shuffled: list[str]  # the periods without documents, such as a file of shuffled sentences
    periods: list[str]
    min_uses: int
    seed: int
    tests: int  # at most, in the whole run
    grouped: bool = False  # whether the periods are groups, which have no order
    balance: str | None = None  # Documents are dealt within its values.
    following: Sequence[str] = ()  # the columns that only follow the periods

    def table(
        self, measure: str, senses: Senses | None, language: str, *, testable: bool = True
    ) -> pa.Table:
        """A row for each period pair that has a score. `margin` is half the score's interval.

        `senses` are for a measure that compares those.
        """
        rows = []
        for pair in period_pairs(self._rows, self.grouped):
            sample = {period: [self.uses[row] for row in self._rows[period]] for period in pair}
            row: dict[str, Any] = {"period_a": pair[0], "period_b": pair[1]}
            warnings = confounds(sample, language, self.few_documents, self.following)
            row["warnings"] = "; ".join(warnings) or None
            if not testable:
                row["note"] = UNTESTABLE
            elif few := [
                f"{n} in {p}" for p in pair if (n := len(self._documents[p])) < MIN_DOCUMENTS
            ]:
                row["note"] = (
                    f"{TOO_FEW} to test it: {' and '.join(few)}; {MIN_DOCUMENTS} are needed"
                )
            else:
                row |= self._tested(pair, measure, senses)
            rows.append(row)
        return pa.Table.from_pylist(rows, ASSESSED)

    def p(self, *pair: str) -> float:
        rng, both = self._rng(*pair), np.concatenate([self._rows[period] for period in pair])
        late = np.arange(len(both)) >= len(self._rows[pair[0]])
        sample = self.vectors[both], self._numbers[both], late
        return change_p(*sample, rng, self.tests, self._strata[both])

    def timing(self) -> dict[str, Any]:
        return {} if self.grouped else likeliest_time(self._documents, self._rng())

    def _tested(
        self, pair: tuple[str, str], measure: str, senses: Senses | None
    ) -> Iterator[tuple[str, Any]]:
        yield "p", self.p(*pair)
        values = self.vectors if senses is None else senses
        both = [self._rows[period] for period in pair]
        early, late = ((values[rows], self._numbers[rows]) for rows in both)
        yield "margin", margin(measure, early, late, self._rng(*pair))
        yield (
            "least_p",
            least_p(*(document_strata(self._strata[rows], self._numbers[rows]) for rows in both)),
        )
        if shuffled := " and ".join(period for period in pair if period in self.shuffled):
            yield "note", f"{BY_SENTENCE}, as no documents are known in {shuffled}"

    @cached_property
    def _rows(self) -> dict[str, NDArray[np.intp]]:
        has, periods = present(self.vectors), np.array([use.period for use in self.uses], object)
        rows = {period: np.flatnonzero(has & (periods == period)) for period in self.periods}
        return {period: own for period, own in rows.items() if len(own) >= self.min_uses}

    @cached_property
    def _numbers(self) -> Documents:
        return document_numbers(self.uses, self.shuffled)

    @cached_property
    def _strata(self) -> Strata:
        return stratum_numbers(self.uses, self.balance)

    @cached_property
    def _documents(self) -> dict[str, Vectors]:
        return {
            p: document_means(unit(self.vectors[own]), self._numbers[own])
            for p, own in self._rows.items()
        }

    def _rng(self, *pair: str) -> np.random.Generator:
        return np.random.default_rng(stable_seed(self.seed, self.target, *pair))
