"""Follow a word's senses from period to period: which moved, when, and how surely."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.change.assessing import Dealing
from sensedrift.change.kinds import ChangeKind
from sensedrift.change.measures import sense_counts
from sensedrift.change.moves import LARGE, RISE, in_words, moved_senses
from sensedrift.change.probability import Signs
from sensedrift.change.settings import Moving
from sensedrift.change.shares import Share, rise_interval
from sensedrift.change.significance import shares_p
from sensedrift.change.stored import Move, Tested
from sensedrift.change.timing import likeliest_step
from sensedrift.models.vectors import Flags, Labels, Vectors
from sensedrift.senses.documents import Documents, dealt_for_chance, document_strata
from sensedrift.senses.phrases import set_aside

Pair = tuple[str, str]

_ALPHA = 0.05
_ONSET = 0.25  # of its rise or fall: with more, a sense that comes or goes counts as there


@dataclass
class SenseHistory(Dealing):
    """It leaves out the uses that are set aside."""

    moving: Moving
    senses: Labels
    users: list[int]  # the senses that are the user's

    def rows(self, tested: list[Tested]) -> list[Tested]:
        rows = list(map(self._row, tested))
        # A sense that is probably a meaning in one comparison is as much so in another.
        tested_senses = [{m.sense for m in row.moves if (m.p or 1) < _ALPHA} for row in rows]
        known = [(row.probability, senses) for row, senses in zip(rows, tested_senses, strict=True)]
        for row, senses in zip(rows, tested_senses, strict=True):
            alike = (
                probability for probability, others in known if probability and senses & others
            )
            row.probability = max(alike, default=row.probability)
        uncompared = None if any(row.moves for row in rows) else self._uncompared()
        return [row.model_copy(update={"uncompared": uncompared}) for row in rows]

    def _row(self, tested: Tested) -> Tested:
        """Add to the test of two periods' uses what their senses did."""
        pair = tested.period_a, tested.period_b
        early, late = (self._judged[period] for period in pair)
        row = tested.model_copy(update={"judged_a": len(early), "judged_b": len(late)})
        if min(len(early), len(late)) < self.how.min_uses:
            return row
        counts = sense_counts(self.senses[early], self.senses[late])
        of_model = np.delete(counts, [s for s in self.users if s < counts.shape[1]], axis=1)
        row.by_user = bool(self.users and of_model.sum() < self.how.min_uses)
        row.probability = self._probability(early, late)
        used = np.flatnonzero(counts.any(axis=0)).tolist()
        intervals = [rise_interval(*self._sides(sense, pair)) for sense in used if len(used) > 1]
        row.reach = float(np.abs(intervals).max(initial=0))
        kinds, p = moved_senses(counts, self.moving.sense_limits, self.how.grouped), {}
        if tested.p and (why_not := self._too_few({name: self._judged[name] for name in pair})):
            row.note = why_not
        elif tested.p:
            # The periods helped to find the model's senses, so for those the uses must differ too.
            p = {s: max(of, tested.p * (s not in self.users)) for s, of in enumerate(self._p(pair))}
            row.senses_p = float(min(p[sense] for sense in kinds or p))
        row.moves = [
            Move(sense=sense, p=p.get(sense), **dict(self._move(sense, kind, pair)))
            for sense, kind in kinds.items()
        ]
        return row

    def _p(self, pair: Pair) -> Vectors:
        both = [self._judged[period] for period in pair]
        strata = np.concatenate([document_strata(self._strata[r], self._numbers[r]) for r in both])
        early, late = map(self._by_document, pair)
        return shares_p(early, late, self._rng(*pair), self.tests, strata)

    def _uncompared(self) -> str | None:
        """Tell of a sense that moved far in small steps, as when it rises and falls again."""
        for sense in range(self.senses.max() + 1) if len(self._known) > 2 else ():
            shares = {p: self._share(sense, p) for p in self._known}
            low, *_, high = sorted(shares, key=shares.__getitem__)
            surely = rise_interval(*self._sides(sense, (low, high)))[0] >= LARGE / 2
            if surely and shares[high] - shares[low] >= LARGE:
                return in_words(sense, {p: shares[p] for p in shares if p in (low, high)})
        return None

    def _sides(self, sense: int, pair: Pair) -> list[tuple[Flags, Documents]]:
        both = (self._judged[period] for period in pair)
        return [(self.senses[rows] == sense, self._numbers[rows]) for rows in both]

    def _probability(self, early: NDArray[np.intp], late: NDArray[np.intp]) -> float | None:
        word, rows = self.word, np.concatenate([early, late])
        if not (self.moving.log_odds and word.cut):
            return None
        vectors = word.compared[rows].astype(np.float64), word.vectors[rows].astype(np.float64)
        dealt = np.arange(len(rows)) >= len(early), dealt_for_chance(word.uses, word.text)[rows]
        signs = Signs.of(*vectors, self.senses[rows], *dealt, word.cut)
        return signs.probability(self.moving.log_odds)

    def _move(self, sense: int, kind: ChangeKind, pair: Pair) -> Iterator[tuple[str, Any]]:
        sides = self._sides(sense, pair)
        before, after = (Share.of(*side) for side in sides)
        for side, share, (rows, _) in zip("ab", (before, after), sides, strict=True):
            yield from {f"uses_{side}": share.uses, f"n_{side}": len(rows)}.items()
            yield f"share_{side}", share.share
        yield from zip(("ci_low", "ci_high"), rise_interval(*sides), strict=True)
        yield (
            "kind",
            ChangeKind.SHIFT
            if self._recurs(sense, kind, pair, max(before.share, after.share))
            else kind,
        )
        yield "source", "user" if sense in self.users else "model"
        if not self.how.grouped:
            span = self._known[self._known.index(pair[0]) : self._known.index(pair[1]) + 1]
            shares = [uses[:, sense] / uses.sum(axis=1) for uses in map(self._by_document, span)]
            low, high = sorted([before.share, after.share])
            level = low + (high - low) * (0.5 if kind == ChangeKind.SHIFT else _ONSET)
            step, support = likeliest_step(shares, level, high == after.share, self._rng(*pair))
            yield from {"until": span[step], "since": span[step + 1], "support": support}.items()

    def _recurs(self, sense: int, kind: ChangeKind, pair: Pair, share: float) -> bool:
        """Whether a new sense was common before the pair, or a lost one is after it."""
        first, last = map(self._known.index, pair)
        beyond = {
            ChangeKind.NEW_SENSE: self._known[:first],
            ChangeKind.LOST_SENSE: self._known[last + 1 :],
        }
        return any(RISE * self._share(sense, period) > share for period in beyond.get(kind, ()))

    def _share(self, sense: int, period: str) -> float:
        return float(self._members[self._judged[period], sense].mean())

    def _by_document(self, period: str) -> Vectors:
        """Each document's uses of each sense."""
        rows = self._judged[period]
        return pd.DataFrame(self._members[rows]).groupby(self._numbers[rows]).sum().to_numpy()

    @cached_property
    def _members(self) -> Vectors:
        """A row for each use, with a 1 in the column of its sense."""
        return np.equal.outer(self.senses, np.arange(self.senses.max() + 1)).astype(float)

    @cached_property
    def _known(self) -> list[str]:
        return [period for period, rows in self._judged.items() if len(rows) >= self.how.min_uses]

    @cached_property
    def _judged(self) -> dict[str, NDArray[np.intp]]:
        aside = set_aside(self.word.uses, self.senses, self.how.language, self.users)
        judged = ~np.isin(self.senses, [-1, *aside])
        return {period: rows[judged[rows]] for period, rows in self._rows.items()}
