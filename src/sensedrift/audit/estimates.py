"""Stratified estimates from an audit's random sample (Olofsson et al. 2014)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from sensedrift.audit.agreement import Agreement
from sensedrift.audit.drawing import allotted
from sensedrift.audit.judgments import OTHER
from sensedrift.audit.stored import OTHER_SENSE, Audited, Judged
from sensedrift.change.shares import Z
from sensedrift.models.vectors import Labels
from sensedrift.senses.census import Census

Axis = int | tuple[int, int]
MORE = 50  # decisions, whose gain is forecast


class Cells(NamedTuple):
    """Counts by bin and guess. The last guess and the last answer stand for all unnamed senses."""

    sizes: np.ndarray  # occurrences
    drawn: np.ndarray
    answers: np.ndarray  # by answer too. Undecided uses are only among the `drawn`.

    def totals(self, axis: Axis, kept: np.ndarray | bool = True) -> np.ndarray:
        """Estimate each answer's occurrences in the `kept` cells along an axis, with 95% limits.

        The limits count the undecided uses, and the cells without any draw, against the answer and
        for it. There the estimate follows the decided uses, or else the guess.
        """
        sizes, drawn = (self.sizes * kept)[..., None], self.drawn[..., None]
        decided, some = self.answers.sum(axis=-1, keepdims=True), np.maximum(drawn, 1)
        guessed = np.eye(self.answers.shape[-1])
        total = (sizes * np.where(decided > 0, self.answers / decided.clip(1e-9), guessed)).sum(
            axis
        )
        low = _lower_limit(self.answers / some, sizes, drawn, axis)
        high = sizes.sum(axis) - _lower_limit((decided - self.answers) / some, sizes, drawn, axis)
        return np.stack([total, np.minimum(low, total), np.maximum(high, total)])

    @property
    def shares(self) -> np.ndarray:
        """The estimates and their limits, by bin and answer. An empty bin has none."""
        sizes = self.sizes.sum(axis=1, keepdims=True)
        return np.asarray((self.totals(1) / np.where(sizes > 0, sizes, np.nan)).clip(max=1))

    @property
    def margin(self) -> float:
        """Half the mean width of the shares' intervals."""
        _, low, high = self.shares
        return float(np.nanmean(high - low) / 2) if self.sizes.any() else 0.0

    def with_more(self, count: int) -> "Cells":
        """Forecast the counts after further draws, if they go as those in their cells did.

        A cell without an answer goes as its guess does in all bins.
        """
        places = [
            np.arange(n, min(size, n + count))
            for n, size in zip(self.drawn.flat, self.sizes.flat, strict=True)
        ]
        strata = list(allotted(weights_of(self.sizes), places, count))
        more = np.bincount(strata, minlength=self.sizes.size).reshape(self.sizes.shape)
        pooled = self.answers.sum(axis=0) + 1e-9 * np.eye(self.answers.shape[-1])
        like = self.answers + 1e-9 * pooled / pooled.sum(axis=-1, keepdims=True)
        answers = self.answers + more[..., None] * like / like.sum(axis=-1, keepdims=True)
        return Cells(self.sizes, self.drawn + more, answers)


def _lower_limit(
    shares: np.ndarray, sizes: np.ndarray, drawn: np.ndarray, axis: Axis
) -> np.ndarray:
    """The least total over the cells that a score test accepts. For one cell, that is Wilson's.

    The usual standard error would be zero wherever no error was found. The test takes it at the
    likeliest shares that give a total, which a Lagrange multiplier finds by bisection.
    """
    unseen = np.maximum(sizes - drawn, 0)
    leverage = sizes * unseen / (np.maximum(drawn, 1) * np.maximum(sizes - 1, 1))
    total = (sizes * shares).sum(axis, keepdims=True)
    logarithm = np.full(total.shape, -10.0)
    for step in 32 / 2 ** np.arange(1, 31):
        pull = leverage * (multiplier := np.exp(logarithm))
        likeliest = (
            2 * shares / (1 + pull + np.sqrt((1 - pull) ** 2 + 4 * pull * (1 - shares).clip(0)))
        )
        reach = total - (sizes * likeliest).sum(axis, keepdims=True)
        logarithm += np.where(multiplier * reach < Z**2, step, -step)
    return np.asarray(
        np.maximum((total - reach).squeeze(axis), ((sizes - unseen) * shares).sum(axis))
    )


def cells_of(
    rows: pd.DataFrame, bins: pd.Series, labels: list[str], senses: list[int]
) -> tuple[Labels, np.ndarray]:
    """Number each occurrence's cell, or give -1 outside the periods. Also give the cells' sizes."""
    across, down = _columns(rows["guess"], senses), pd.Index(labels).get_indexer(bins)
    is_inside = (down >= 0) & rows["period"].notna().to_numpy()
    cells, shape = (
        np.where(is_inside, down * (len(senses) + 1) + across, -1),
        (len(labels), len(senses) + 1),
    )
    return cells, np.bincount(cells[is_inside], minlength=shape[0] * shape[1]).reshape(shape)


def weights_of(sizes: np.ndarray) -> np.ndarray:
    """Give each cell's share of its bin."""
    return np.ravel(sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1))


def _columns(senses: pd.Series | list[int], named: list[int]) -> Labels:
    return np.asarray(pd.Index(named, dtype=int).get_indexer(senses) % (len(named) + 1))


@dataclass
class Audit:
    census: Census
    senses: dict[int, str]  # the named ones
    periods: list[str]
    judged: list[Judged]
    corrected: int = 0  # of the drawn uses, by hand

    @classmethod
    def of(cls, census: Census, audited: Audited) -> Self:
        header = audited.header
        return cls(census, header.senses, header.periods, audited.read(), header.corrected)

    @property
    def names(self) -> dict[int, str]:
        return self.senses | {OTHER_SENSE: OTHER}

    @cached_property
    def drawn(self) -> list[Judged]:
        return [use for use in self.judged if use.is_drawn]

    @property
    def undecided(self) -> int:
        return sum(use.sense is None for use in self.drawn)

    @cached_property
    def agreement(self) -> Agreement | None:
        return Agreement.of(self.judged)

    def cells(self, bins: pd.Series, labels: list[str]) -> Cells:
        """Count by any bins. The draws in a part of a stratum are a random sample of that part."""
        cells, sizes = cells_of(self.census.rows, bins, labels, list(self.senses))
        inside = [use for use in self.drawn if cells[use.row] >= 0]
        drawn = np.bincount(cells[[use.row for use in inside]], minlength=sizes.size)
        decided = {use.row: use.sense for use in inside if use.sense is not None}
        answers = np.zeros((sizes.size, len(self.names)))
        np.add.at(answers, (cells[list(decided)], _columns([*decided.values()], [*self.senses])), 1)
        return Cells(sizes, drawn.reshape(sizes.shape), answers.reshape(*sizes.shape, -1))

    @cached_property
    def by_period(self) -> Cells:
        return self.cells(self.census.rows["period"], self.periods)

    def shares(self, cells: Cells, labels: list[str]) -> pd.DataFrame:
        """Give a row for each `sense` and `bin`, with an estimate if any use there is decided."""
        index = pd.MultiIndex.from_product([labels, self.names], names=["bin", "sense"])
        columns = dict(zip(["share", "ci_low", "ci_high"], cells.shares, strict=True))
        columns["share"][~cells.answers.any(axis=(1, 2))] = np.nan
        in_bins = {"occurrences": cells.sizes, "decided": cells.answers.sum(axis=-1).astype(int)}
        table = pd.DataFrame(
            {
                name: np.repeat(counts.sum(axis=1), len(self.names))
                for name, counts in in_bins.items()
            }
            | {"guessed": cells.sizes.ravel()}
            | {name: values.ravel() for name, values in columns.items()},
            index,
        )
        return table.swaplevel().loc[list(self.names)].reset_index()

    def accuracy(self) -> pd.DataFrame:
        """Give each named sense's precision and recall in the periods, with 95% intervals."""
        cells, rows = self.by_period, []
        for column, sense in enumerate(self.senses):
            is_guess = np.arange(len(self.names)) == column
            found, missed = (
                cells.totals((0, 1), kept)[:, column] for kept in (is_guess, ~is_guess)
            )
            guessed, decided = cells.sizes[:, column].sum(), int(cells.answers[:, column].sum())
            recall = found / np.maximum(found + missed[[0, 2, 1]], 1e-9)
            precision = (found / guessed).clip(max=1) if guessed and decided else [np.nan] * 3
            has_recall = cells.answers[..., column].any()
            rows.append(
                (sense, guessed, decided, *precision, *(recall if has_recall else [np.nan] * 3))
            )
        ends = "", "_low", "_high"
        columns = [f"{name}{end}" for name in ("precision", "recall") for end in ends]
        return pd.DataFrame(rows, columns=["sense", "guessed", "decided", *columns])
