"""Do some words' shares among themselves differ between the periods?"""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from sensedrift.change.significance import shares_p
from sensedrift.senses.documents import TOO_FEW
from sensedrift.store.frames import typed
from sensedrift.uses.documents import MIN_DOCUMENTS

MOST_DOCUMENTS = 2000  # of a period, drawn at random
_TESTS = 1000
COLUMNS = dict.fromkeys(["rival", "period_a", "period_b"], "str")
COLUMNS |= dict.fromkeys(["uses_a", "uses_b"], "Int64")
COLUMNS |= dict.fromkeys(["share_a", "share_b", "p", "q"], "float64") | {"note": "str"}


def rival_tests(
    rivals: dict[str, pd.DataFrame], pairs: list[tuple[str, str]], seed: int
) -> pd.DataFrame:
    """Test each rival's share in each pair of periods, from the rows of their censuses.

    Whole documents are permuted. A `p` allows for the number of rivals, and a `q` for the pairs.
    """
    uses = pd.concat([rows.assign(rival=n) for n, rows in enumerate(rivals.values())])
    counts = uses.groupby(["period", pd.factorize(uses["unit"])[0], "rival"]).size()
    counts = counts.unstack(fill_value=0).reindex(columns=range(len(rivals)), fill_value=0)
    rows, periods = [], counts.index.get_level_values(0)
    for pair in pairs if len(rivals) > 1 else ():
        rng, sides = np.random.default_rng(seed), [counts[periods == p].to_numpy() for p in pair]
        p, note = np.full(len(rivals), np.nan), TOO_FEW
        if min(map(len, sides)) >= MIN_DOCUMENTS:
            early, late = (rng.permutation(side)[:MOST_DOCUMENTS] for side in sides)
            p, note = shares_p(early, late, rng, _TESTS), ""
        sums = [side.sum(axis=0) for side in sides]
        shares = [side / (side.sum() or np.nan) for side in sums]
        cells = zip(rivals, *sums, *shares, p, strict=True)
        rows += [(rival, *pair, *figures, np.nan, note or None) for rival, *figures in cells]
    table = typed(rows, COLUMNS)
    table["q"] = table.dropna(subset="p").groupby("rival")["p"].transform(false_discovery_control)
    return table.astype(COLUMNS)
