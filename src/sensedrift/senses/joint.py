"""One k-means over the uses of all targets and periods (Jenkins et al. 2025)."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import euclidean_distances, silhouette_score

from sensedrift.errors import InputError
from sensedrift.models.vectors import Vectors, present, unit
from sensedrift.naming import stable_seed

_SILHOUETTE_SAMPLE = 2000


class Items(NamedTuple):
    target: str | None  # None for relatives, whose senses are not kept
    uses: pa.Table  # use_id, ratings
    vectors: Vectors


def joint_senses(
    words: list[Items],
    *,
    senses: Sequence[int],
    max_items: int,
    seed: int,
    progress: Callable[[str], None] = lambda text: None,
) -> tuple[pa.Table, dict[str, Any]]:
    """The targets' uses with a column for each k; the items, relatives and silhouettes."""
    uses = pd.concat([_describe(word, seed) for word in words], ignore_index=True)
    usable = uses[uses["present"]].assign(row=lambda rows: range(len(rows)))
    usable = usable.sort_values(["rank", "lot"], kind="stable")
    of_targets = usable["target"].notna()
    known = usable["use_id"].duplicated() | usable["use_id"].isin(usable["use_id"][of_targets])
    chosen = usable[of_targets | ~known]
    chosen = chosen.head(max(max_items, (chosen["rank"] == 0).sum()))
    if len(chosen) <= senses[0]:
        raise InputError(
            f"compounds.senses: {len(chosen)} uses are too few for {senses[0]} senses."
        )
    stacked = np.concatenate([w.vectors[has] for w in words if (has := present(w.vectors)).any()])
    vectors = unit(stacked[chosen["row"]])
    sample = np.argsort(chosen["lot"].to_numpy())[:_SILHOUETTE_SAMPLE]
    distances, silhouettes = euclidean_distances(vectors[sample]), {}
    table = uses.loc[uses["target"].notna(), ["target", "use_id"]]
    for k in range(senses[0], min(senses[1], len(chosen) - 1) + 1):
        progress(f"k = {k}")
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Few distinct.
            labels = KMeans(k, random_state=seed).fit_predict(vectors)
        table[str(k)] = pd.Series(labels, chosen.index, "Int32")
        apart = 1 < len(set(labels[sample])) < len(sample)
        silhouettes[str(k)] = (
            float(silhouette_score(distances, labels[sample], metric="precomputed")) if apart else 0
        )
    details = {"items": len(chosen), "silhouettes": silhouettes}
    details["relatives"] = int(chosen["target"].isna().sum())
    return pa.Table.from_pandas(table, preserve_index=False), details


def _describe(word: Items, seed: int) -> pd.DataFrame:
    """Tabulate uses. Rated ones rank first, then relatives', which have a quota, then the rest."""
    ids, ratings = word.uses["use_id"].to_pylist(), word.uses["ratings"].to_pylist()
    pairs = zip(ids, ratings, strict=True)
    rated = {name for id, of_use in pairs for rating in of_use for name in (id, rating["other"])}
    return pd.DataFrame(
        {
            "target": pd.Series([word.target] * len(ids), dtype="str"),
            "use_id": pd.Series(ids, dtype="str"),
            "present": present(word.vectors),
            "rank": np.array([2 * (id not in rated) if word.target else 1 for id in ids], int),
            "lot": np.array([stable_seed(seed, word.target, id) for id in ids], np.uint64),
        }
    )
