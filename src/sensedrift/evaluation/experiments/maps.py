"""A word's uses in two dimensions, with their gold and their predicted senses."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from sensedrift.evaluation.experiments.words import ModelledWord
from sensedrift.models.vectors import Vectors, present, unit

MOST_POINTS = 600
COLUMNS = ["target", "model", "use_id", "period", "x", "y", "gold", "predicted"]


def scale(vectors: Vectors) -> Vectors:
    """Metric multidimensional scaling of the unit vectors, from the classical solution."""
    vectors = unit(vectors.astype(np.float64))
    if len(np.unique(vectors, axis=0)) < 3 or vectors.shape[1] < 2:
        return np.column_stack([vectors @ vectors[:1].sum(axis=0), np.zeros(len(vectors))])
    start = PCA(2, svd_solver="full").fit_transform(vectors)
    return np.asarray(smacof(squareform(pdist(vectors)), init=start, n_init=1)[0])


def use_map(word: ModelledWord, model: str, clustering: str, *, seed: int) -> pd.DataFrame:
    """Map a word's uses. A pseudoword shows its first run with the true number of senses."""
    vectors, senses = word.vectors(model), word.senses(model)
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(present(vectors)))
    rows = np.sort(shuffled[:MOST_POINTS])
    points = word.uses().rename(columns={"gold_sense": "gold"})
    column = next(name for name in (clustering, "ward", "run_0") if name in senses)
    points["predicted"] = senses[column].astype("Int64")
    x, y = scale(vectors[rows]).T
    return points.iloc[rows].assign(target=word.name, model=model, x=x, y=y)[COLUMNS]
