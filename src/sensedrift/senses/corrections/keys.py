"""How a table points at a whole sense: by a key, for which some of its uses stand."""

import math
from collections import defaultdict

from sensedrift.naming import digest
from sensedrift.senses.stored import Keys

MODELS = "m"  # starts the key of a sense as the model found it
EXPORTS = "x"  # and that of a number in an export
PAGES = "a"  # starts the id of an act on a page, which is the key of a sense that it made

_FEWEST, _MOST = 4, 24  # uses that stand for a sense


def typical_of(ids: list[str]) -> list[str]:
    """A fair choice of a sense's uses. A larger sense gets more, so their number tells its size."""
    count = min(_MOST, max(_FEWEST, math.ceil(1.5 * len(ids) ** 0.5)))
    return sorted(ids, key=digest)[:count]


def model_keys(ids: list[str], senses: list[int]) -> Keys:
    """Make a key for each of the model's senses. Those of one grouping share their first part."""
    members = defaultdict(list)
    for use, sense in zip(ids, senses, strict=True):
        if sense >= 0:
            members[sense].append(use)
    prefix = f"{MODELS}{digest(ids, senses)[:8]}"
    keys = {f"{prefix}.{sense}": sense for sense in sorted(members)}
    return Keys(senses=keys, typical={key: typical_of(members[keys[key]]) for key in keys})


def grouping_of(key: str) -> str:
    return key.partition(".")[0]
