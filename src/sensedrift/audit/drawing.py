"""Draw occurrences at random within strata, by lots that they keep for good.

A stratum's sample is its lowest lots, up to the first that nobody was asked about. So no design
needs storing, a hand-picked use cannot enter, and the sample outlasts a change of the strata.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import numpy as np
import pandas as pd

from sensedrift.models.vectors import Flags, Labels
from sensedrift.spelling import letters_of
from sensedrift.uses.tables import Uses

_LETTERS = 40  # on each side of the word
_POWER = 2 / 3  # of a stratum's weight. It narrows the intervals most where errors are few.


def items_of(blocks: Iterable[Uses]) -> np.ndarray:
    """Give each occurrence its lot. That goes by the letters around it, so it tells no date.

    Stored judgments name these, so they must never change.
    """
    copies, items = Counter[bytes](), []
    for block in blocks:
        for text, start in zip(*block.table(["text", "start"]).to_pydict().values(), strict=True):
            copies[sentence := _sentence(text[:start], text[start:])] += 1
            items.append(_lot(sentence, copies[sentence]))
    return np.array(items, "U17")


def first_item(left: str, rest: str) -> str:
    """Give the lot of a use that has no earlier copy. The `rest` starts with its word."""
    return _lot(_sentence(left, rest), 1)


def _sentence(left: str, rest: str) -> bytes:
    letters = f"{letters_of(left)[-_LETTERS:]} {letters_of(rest)[:_LETTERS]}"
    return blake2b(letters.encode(), digest_size=8).digest()


def _lot(sentence: bytes, copy: int) -> str:
    return f"u{blake2b(b'%d' % copy, digest_size=8, key=sentence).hexdigest()}"


def in_sample(items: np.ndarray, strata: Labels, asked: Flags, answered: Flags) -> Flags:
    """Flag the random sample. It has blank answers too, unless they end a stratum's."""
    flags = np.zeros(len(items), bool)
    for rows in _queues(items, strata).values():
        unbroken = rows[: np.append(asked[rows], False).argmin()]
        flags[unbroken[: np.flatnonzero(answered[unbroken]).max(initial=-1) + 1]] = True
    return flags


def next_draws(
    items: np.ndarray, strata: Labels, weights: np.ndarray, answered: Flags, count: int
) -> list[int]:
    """Draw further rows, from strata with these `weights`. Their order tells no stratum."""
    queues = _queues(items, strata)
    open_places = {s: np.flatnonzero(~answered[rows])[:count] for s, rows in queues.items()}
    places = [open_places.get(stratum, np.zeros(0, int)) for stratum in range(len(weights))]
    turns = np.fromiter(allotted(weights, places, count), int)
    np.random.default_rng(int(answered.sum())).shuffle(turns)
    waiting = {stratum: iter(queues[stratum][at]) for stratum, at in open_places.items()}
    return [int(next(waiting[stratum])) for stratum in turns.tolist()]


def allotted(weights: np.ndarray, places: list[np.ndarray], count: int) -> Iterator[int]:
    """Yield the stratum of each further draw, given the `places` that are open in their queues.

    No answer has a say in that, since it would bias the estimates.
    """
    claims = np.concatenate(
        [w**_POWER / (at + 0.25) for w, at in zip(weights, places, strict=True)]
    )
    strata = np.repeat(np.arange(len(places)), list(map(len, places)))
    yield from strata[np.argsort(-claims, kind="stable")[:count]].tolist()


def _queues(items: np.ndarray, strata: Labels) -> dict[int, np.ndarray]:
    """Give each stratum's rows from the lowest lot on. Those of -1 are in none."""
    order = np.argsort(items, kind="stable")
    members = pd.Series(order).groupby(strata[order]).indices
    return {int(stratum): order[at] for stratum, at in members.items() if stratum >= 0}
