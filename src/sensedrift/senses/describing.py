"""Say what each of a target's senses is: by its typical uses, and the words around them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any

import numpy as np
import pyarrow as pa

from sensedrift.models.vectors import Flags, Labels, Vectors, unit
from sensedrift.senses.collocates import Collocates
from sensedrift.senses.stored import Own
from sensedrift.text.records import Use
from sensedrift.uses.tables import USE_SCHEMA, uses_table

_TYPICAL_USES, _IN_A_PERIOD = 4, 2
_FITTED = 500  # uses; more would not move the map's axes

_GROUP = {
    "uses": pa.int32(),
    "periods": pa.map_(pa.string(), pa.int32()),
    "context_words": pa.list_(pa.string()),
    "guessed_definition": pa.string(),
    "typical": pa.list_(pa.int32()),  # rows of the target's uses
    "typical_by_period": pa.list_(pa.int32()),
}
_MEMBER = {"row": pa.int32(), "subsense": pa.string(), "labelled": pa.bool_()}
_MEMBER |= dict.fromkeys(["x", "y", "strangeness", "typicality"], pa.float32())
_COLLOCATE = {"period": pa.string(), "word": pa.string(), "uses": pa.int32()}
_SCHEMA = pa.schema(
    {"sense": pa.int32(), "name": pa.string(), **_GROUP}
    | {
        "unknown": pa.bool_(),  # to the model
        "collocates": pa.list_(pa.struct(_COLLOCATE | {"log_likelihood": pa.float32()})),
        "subsenses": pa.list_(pa.struct({"subsense": pa.string(), **_GROUP})),
        "members": pa.list_(pa.struct(_MEMBER)),
        "picked": pa.list_(pa.struct(USE_SCHEMA)),  # labelled, and outside the sample
    }
)


@dataclass
class Describer:
    uses: list[Use]
    vectors: Vectors
    senses: Labels  # A use without one has -1.
    periods: list[str]
    language: str
    define: Callable[[Vectors], str | None] | None = None  # guesses, from a mean vector
    unknown: int | None = None  # The model misreads this sense, so it gets no definition.
    parts: Labels | None = None  # each use's sub-sense, or -1
    own: Own | None = None
    picked: Sequence[Use] = ()

    def table(self) -> pa.Table:
        """A row for each sense. One of the user's may have no use in the sample."""
        names = self.own.names if self.own else [None] * (self.senses.max(initial=-1) + 1)
        return pa.Table.from_pylist([self._sense(*pair) for pair in enumerate(names)], _SCHEMA)

    def _sense(self, sense: int, name: str | None) -> dict[str, Any]:
        rows, labelled = np.flatnonzero(self.senses == sense), self.own.labelled if self.own else {}
        parts = np.full(len(rows), -1) if self.parts is None else self.parts[rows]
        letters = {part: f"{sense}{ascii_lowercase[part]}" for part in np.unique(parts[parts >= 0])}
        guess = sense != self.unknown and not name
        by_period: dict[str | None, list[int]] = {None: rows.tolist()}
        for row in rows.tolist():
            by_period.setdefault(self.uses[row].period, []).append(row)
        picked = [use for use in self.picked if labelled.get(use.id) == sense]
        members = zip(rows.tolist(), parts, self._typicality(rows), strict=True)
        return self._group(rows, guess) | {
            "sense": sense,
            "name": name,
            "unknown": sense == self.unknown,
            "collocates": [
                {"period": period} | word
                for period in (None, *self.periods)
                if period in by_period
                for word in self._collocates.of(by_period[period])
            ],
            "subsenses": [
                self._group(rows[parts == part], guess) | {"subsense": letter}
                for part, letter in letters.items()
            ],
            "members": [
                self._places[row]
                | {"subsense": letters.get(part), "labelled": self.uses[row].id in labelled}
                | {"typicality": typicality}
                for row, part, typicality in members
            ],
            "picked": uses_table(picked).to_pylist() if picked else [],
        }

    def _group(self, rows: Labels, guess: bool) -> dict[str, Any]:
        centre = unit(self.vectors[rows]).sum(axis=0) / max(1, len(rows))
        periods = np.array([self.uses[row].period for row in rows], object)
        define = self.define if guess and len(rows) else None
        by_period = (self._typical(rows[periods == period]) for period in self.periods)
        return {
            "uses": len(rows),
            "periods": sorted(Counter(str(self.uses[row].period) for row in rows).items()),
            "context_words": [word["word"] for word in self._collocates.of(rows)],
            "guessed_definition": define and define(centre),
            "typical": self._typical(rows)[:_TYPICAL_USES],
            "typical_by_period": [row for typical in by_period for row in typical[:_IN_A_PERIOD]],
        }

    def _typicality(self, rows: Labels) -> Vectors:
        """Each use's mean cosine to these uses."""
        directions = unit(self.vectors[rows])
        return directions @ directions.sum(axis=0) / max(1, len(rows))

    def _typical(self, rows: Labels) -> list[int]:
        """Sort the rows from the most typical on, with each sentence once."""
        first: dict[str, int] = {}
        for row in rows[np.argsort(-self._typicality(rows), kind="stable")]:
            first.setdefault(self.uses[row].token.text, row)
        return list(first.values())

    @cached_property
    def _collocates(self) -> Collocates:
        return Collocates(self.uses, self.language)

    @cached_property
    def _places(self) -> dict[int, dict[str, Any]]:
        """Each use's place on the map, and its strangeness between the first and last periods."""
        known = np.flatnonzero(self.senses >= 0)
        order = np.array([self.periods.index(str(self.uses[row].period)) for row in known])
        early, late = order == order.min(), order == order.max()
        far = strangeness(self.vectors[known], early & ~late, late)
        points = flat_map(self.vectors[known])
        return {
            row: {"row": row, "x": x, "y": y, "strangeness": None if np.isnan(gap) else gap}
            for row, (x, y), gap in zip(known.tolist(), points, far, strict=True)
        }


def flat_map(vectors: Vectors) -> Vectors:
    """The unit vectors' two principal components, scaled alike to lie within −1 to 1."""
    points = unit(vectors.astype(np.float64))
    points -= points.mean(axis=0)
    sample = points[:: len(points) // _FITTED + 1]
    _, weights = np.linalg.eigh(sample @ sample.T)
    axes = unit(weights[:, ::-1][:, :2].T @ sample)
    flat = np.pad(points @ axes.T, [(0, 0), (0, 2 - len(axes))])
    return np.asarray(flat / max(np.abs(flat).max(), 1e-3))


def strangeness(vectors: Vectors, early: Flags, late: Flags) -> Vectors:
    """Each use's cosine distance to the nearest one in the other period. Outside both it is NaN."""
    nearest = np.full(len(vectors), np.nan)
    if early.any() and late.any():
        distances = 1 - unit(vectors[early]) @ unit(vectors[late]).T
        nearest[early], nearest[late] = distances.min(axis=1), distances.min(axis=0)
    return nearest
