"""The senses that the periods reveal, beyond those that `average` finds without them."""

import numpy as np
import pyarrow as pa

from sensedrift.models.vectors import Flags, Vectors, present
from sensedrift.senses.choosing import by_size
from sensedrift.senses.clusterings.average import without_strays
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.subsenses import Splitter
from sensedrift.senses.unknown import Dating, unknown_sense

_ANOTHER_MEANING = 0.45  # of the cut. The own vectors of two topics mostly lie closer together.
_SWEEPING = 0.28  # the same for a part that takes over, in a word that has other senses too
_ALPHA = 0.05


def refined(
    table: pa.Table,
    vectors: tuple[Vectors, Vectors | None],  # the own and the masked ones
    phrased: Flags,
    dating: Dating,
    cut: float | None,
    seed: int,
    *,
    coarse: bool = False,
) -> tuple[pa.Table, dict[str, int]]:
    """Split off in `average` the `phrased` uses, an unknown sense, and parts with another meaning.

    The number of the unknown sense is returned too. Where the user asked for `coarse` senses, a
    part must lie the whole cut away.
    """
    if not cut or "average" not in table.column_names or not (has := present(vectors[0])).any():
        return table, {}
    labels, rest = table["average"].fill_null(0).to_numpy().copy(), has & ~phrased
    own, masked = vectors[0][rest], None if vectors[1] is None else vectors[1][rest]
    senses, dating, unknown = labels[rest], dating[rest], np.zeros(len(has), bool)
    if masked is not None:
        unknown[rest] = unknown_sense(own, masked, senses, dating, cut, seed)
    points, known = with_masked(own, masked), ~unknown[rest]
    if known.any():
        senses[known] = without_strays(points[known], senses[known])
    senses[~known] = -1
    strata, rng = np.zeros(len(own), int), np.random.default_rng(seed)
    sweeping = _SWEEPING if len(set(senses)) > 1 else _ANOTHER_MEANING
    how = _ALPHA, own, (cut, cut) if coarse else (_ANOTHER_MEANING * cut, sweeping * cut)
    parts = Splitter(points, dating.times, dating.documents, strata, rng, *how).parts(senses)
    labels[rest] = np.unique([senses, parts], return_inverse=True, axis=1)[1]
    labels[phrased] = -1
    labels[has] = by_size(labels[has])
    place, column = table.column_names.index("average"), pa.array(labels, mask=~has)
    numbers = {"average": int(labels[unknown][0])} if unknown.any() else {}
    return table.set_column(place, "average", column), numbers
