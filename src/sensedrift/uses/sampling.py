"""Seeded samples that do not depend on the order of the input.

Each candidate draws a lot from its own identity, and the lowest lots win.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.naming import stable_seed
from sensedrift.text.dates import Periods, period_of
from sensedrift.text.records import Use
from sensedrift.text.sentences import Sentences
from sensedrift.uses.balance import Cell, by_period, common_mix, in_mix, left_out


class Sample(NamedTuple):
    """Some of a word's uses."""

    uses: list[Use]
    matches: dict[str, int]  # all of them, by period
    copies: dict[str, int] = {}  # near ones that were passed over, by period
    reused: dict[str, int] = {}  # the uses that discovery read too, by period
    left_out: dict[str, int] = {}  # those whose value is not in a balanced mix, by period


def mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser: each bit of the input sways each bit of the output."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def sentence_lots(part: Sentences, seed: int) -> NDArray[np.uint64]:
    """Draw a lot for each sentence, which all its words' samples share. Copies draw the same."""
    forms = pd.util.hash_array(part.types["form"].to_numpy())[part.tokens]
    places = np.arange(len(forms)) - np.repeat(part.starts[:-1], part.rows["length"])
    sums = np.add.reduceat(mix(forms + places.astype(np.uint64)), part.starts[:-1])
    return mix(sums ^ np.uint64(stable_seed(seed)))


def shuffled(uses: list[Use], *seed: object) -> list[Use]:
    return sorted(uses, key=lambda use: stable_seed(*seed, use.id))


def sample_ready_made(
    uses: list[Use],
    periods: Periods,
    *,
    name: str,
    per_period: int | None,
    seed: int,
    balance: str | None = None,
) -> Sample:
    """The uses that lie in the periods, at most `per_period` in each."""
    cells: dict[Cell, list[Use]] = {}
    for use in shuffled(uses, seed, name):
        if period := period_of(use.origin.date, periods):
            cell = Cell(period, use.origin.value(balance))
            cells.setdefault(cell, []).append(use.in_period(period))
    counts = {cell: len(members) for cell, members in cells.items()}
    shares = common_mix(counts)
    kept = in_mix(cells, shares, dict.fromkeys(periods, per_period or len(uses)))
    matches = dict.fromkeys(periods, 0) | by_period(counts)
    return Sample(kept, matches, left_out=left_out(counts, shares))
