"""What share of the words that pass the test are flukes, with 1, 3 and 10 pairs of groups?

Each document has a random vector. In a tenth of the words, one group's are shifted. The p values
are the permutation test's own, so the pairs of one word depend on each other as they do in a run.
The baseline corrects for all pairs at once, by Benjamini and Hochberg's procedure alone.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from sensedrift.change.false_discoveries import q_values
from sensedrift.change.significance import permutation_p

WORDS, CHANGED, DOCUMENTS, DIMENSIONS = 100, 10, 12, 4
STUDIES, POOL = 500, 20  # The studies draw their words from a pool that is so many times as large.


def tests(groups: int, shift: float, words: int, rng: np.random.Generator) -> np.ndarray:
    """A row of p values for each word."""
    documents = rng.normal(size=(words, groups, DOCUMENTS, DIMENSIONS))
    documents[:, -1] += shift
    return np.array(
        [[permutation_p(a, b, rng, WORDS * 10) for a, b in combinations(w, 2)] for w in documents]
    )


def main() -> None:
    rng = np.random.default_rng(0)
    for groups in 2, 3, 5:
        changed = tests(groups, 1.5, POOL * CHANGED, rng)
        steady = tests(groups, 0, POOL * (WORDS - CHANGED), rng)
        pairs, rows = changed.shape[1], []
        words = pd.Series(np.repeat(range(WORDS), pairs))
        for _ in range(STUDIES):
            drawn = rng.permutation(changed)[:CHANGED], rng.permutation(steady)[: WORDS - CHANGED]
            p = pd.Series(np.vstack(drawn).ravel())
            for way, q in ("baseline", false_discovery_control(p)), ("ours", q_values(p, words)):
                passed = words[q < 0.05].unique()
                false = (passed >= CHANGED).sum() / max(1, len(passed))
                rows.append((way, false, (passed < CHANGED).sum() / CHANGED))
        table = pd.DataFrame(rows, columns=["way", "false", "found"]).groupby("way").mean()
        for way, (false, found) in table.iterrows():
            print(f"{pairs} pairs, {way}: {false:.1%} false, {found:.1%} of the changed found")


if __name__ == "__main__":
    main()
