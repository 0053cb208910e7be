"""Say what each of a target's senses is: by its typical uses, and the words around them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_lowercase
from typing import Any

import numpy as np
import pyarrow as pa

from sensedrift.models.vectors import Flags, Labels, Vectors, unit
from sensedrift.senses.collocates import Collocates
from sensedrift.senses.phrases import set_aside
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
        "set_aside": pa.string(),  # the name or the phrase for which it is
        "near_words": pa.list_(pa.string()),
        "near_distance": pa.float32(),  # of the first, in cuts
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
    near: Mapping[int, list[tuple[str, float]]] = field(default_factory=dict)  # by sense

    def table(self) -> pa.Table:
        """A row for each sense. One of the user's may have no use in the sample."""
        names = self.own.names if self.own else [None] * (self.senses.max(initial=-1) + 1)
        return pa.Table.from_pylist([self._sense(*pair) for pair in enumerate(names)], _SCHEMA)

    def _sense(self, sense: int, name: str | None) -> dict[str, Any]:
        rows, labelled = np.flatnonzero(self.senses == sense), self.own.labelled if self.own else {}
        parts = np.full(len(rows), -1) if self.parts is None else self.parts[rows]
        letters = {part: f"{sense}{ascii_lowercase[part]}" for part in np.unique(parts[parts >= 0])}
        guess = sense != self.unknown and not name
        # The model misreads an unknown sense, and would name it after the one that it knows.
        near = self.near.get(sense, []) if sense != self.unknown else []
        picked = [use for use in self.picked if labelled.get(use.id) == sense]
        members = zip(rows.tolist(), parts, typicality(self.vectors[rows]), strict=True)
        return self._group(rows, guess) | {
            "sense": sense,
            "name": name,
            "unknown": sense == self.unknown,
            "set_aside": self._aside.get(sense),
            "near_words": [word for word, _ in near],
            "near_distance": near[0][1] if near else None,
            "collocates": self._company.by_period(sense, self.periods),
            "subsenses": [
                self._group(rows[parts == part], guess) | {"subsense": letter}
                for part, letter in letters.items()
            ],
            "members": [
                self._places[row]
                | {"subsense": letters.get(part), "labelled": self.uses[row].id in labelled}
                | {"typicality": cosine}
                for row, part, cosine in members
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
            "context_words": [
                word["word"] for word in self._company.of(map(self.uses.__getitem__, rows))
            ],
            "guessed_definition": define and define(centre),
            "typical": self._typical(rows)[:_TYPICAL_USES],
            "typical_by_period": [row for typical in by_period for row in typical[:_IN_A_PERIOD]],
        }

    def _typical(self, rows: Labels) -> list[int]:
        return by_typicality(self.uses, self.vectors, rows)

    @cached_property
    def _aside(self) -> dict[int, str]:
        return set_aside(self.uses, self.senses, self.language, self.own.made if self.own else ())

    @cached_property
    def _company(self) -> Collocates:
        company = Collocates(self.language)
        company.add(self.uses, self.senses.tolist())
        return company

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


def typicality(vectors: Vectors) -> Vectors:
    """Each use's mean cosine to these uses."""
    directions = unit(vectors)
    return directions @ directions.sum(axis=0) / max(1, len(vectors))


def by_typicality(uses: list[Use], vectors: Vectors, rows: Labels) -> list[int]:
    """Sort the rows from the most typical on, with each sentence once."""
    first: dict[str, int] = {}
    for row in rows[np.argsort(-typicality(vectors[rows]), kind="stable")].tolist():
        first.setdefault(uses[row].token.text, row)
    return list(first.values())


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
