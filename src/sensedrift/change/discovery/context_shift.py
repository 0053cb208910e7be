"""How far each word's mean context moves, beyond the drift that all words share."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from sensedrift.change.discovery.contexts import CONTEXT_WORDS, NEAR, Contexts
from sensedrift.models.vectors import Vectors, unit
from sensedrift.text.dates import divisions

_DIMENSIONS = 35  # for the near places, and as many for the window
_WORDS_PER_DIMENSION = 6  # With fewer, the directions of drift would be fitted to noise.
_LEAST_HALF = 4  # Each half needs min_uses divided by this.
_DAMPING = 0.15  # A word that nothing marks has nothing to lose.
_NARROWING = 0.6  # Its weight. A word also narrows by merely settling on a topic.


def context_shifts(
    contexts: Contexts, *, min_uses: int, seed: int, grouped: bool = False
) -> NDArray[np.float64]:
    """Each candidate's greatest shift from all periods before some time to all after it."""
    uses, near = contexts.uses, len(NEAR) * CONTEXT_WORDS
    dimensions = int(np.clip(uses.shape[-1] // _WORDS_PER_DIMENSION, 2, _DIMENSIONS))
    kinds = contexts.counts[:, :near], contexts.counts[:, near:]
    sums = np.hstack([_summed(counts, uses.shape[-1], dimensions, seed) for counts in kinds])
    sums, best = sums.reshape(*uses.shape, -1), np.zeros(uses.shape[-1])
    for later in map(np.array, divisions(len(uses), grouped)):
        n = np.stack([uses[~later].sum(axis=0), uses[later].sum(axis=0)])
        known = (n.sum(axis=1) >= min_uses).all(axis=0)
        known &= (n >= min_uses / _LEAST_HALF).all(axis=(0, 1))
        if known.sum() > 1:
            totals = np.stack([sums[~later].sum(axis=0), sums[later].sum(axis=0)])
            means = totals[:, :, known].astype(np.float64) / n[:, :, known, None]
            best[known] = np.maximum(best[known], _shifts(means))
    return best


def _summed(counts: csr_array, words: int, dimensions: int, seed: int) -> Vectors:
    """Each row's sum of its context words' unit vectors, which come from PPMI and SVD.

    A word has a row for each period. With one for all, its old and new neighbours would be drawn
    together, and hide its change.
    """
    cells = counts.tocoo()
    row = cells.row // (2 * words) * words + cells.row % words
    pooled = csr_array((cells.data, (row, cells.col)), (counts.shape[0] // 2, counts.shape[1]))
    rows, columns, cells = pooled.sum(axis=1), pooled.sum(axis=0), pooled.tocoo()
    cells.data = np.log(cells.data * rows.sum() / (rows[cells.row] * columns[cells.col])).clip(0)
    *_, basis = randomized_svd(cells.tocsr(), dimensions, random_state=seed)
    return np.asarray(counts @ unit(basis.T))


def _shifts(means: Vectors) -> NDArray[np.float64]:
    """How much of what marks a word in one period is missing in the other.

    `means` is early or late × halves × words × dimensions. Only the directions count in which
    words differ from each other more than from their own past. Multiplying the halves, in place
    of squaring one, cancels the noise of a rare word's mean.
    """
    means = means - means.mean(axis=2, keepdims=True)
    words, drift = means.mean(axis=(0, 1)), (means[1] - means[0]).mean(axis=0)
    drift = unit(drift)  # Or else a word that moves far would make its own direction ordinary.
    ordinary = drift.T @ drift
    ridge = (0.1 * ordinary.diagonal().mean() + 1e-12) * np.eye(len(ordinary))
    _, directions = eigh(words.T @ words, ordinary + ridge)
    early, late = means = means @ directions[:, len(directions) // 2 :]
    square = means.prod(axis=1).sum(axis=-1).clip(0)
    shared = (early.mean(axis=0) * late.mean(axis=0)).sum(axis=-1)
    widened, narrowed = (square - shared) / (square + _DAMPING * np.median(square) + 1e-12)
    return np.asarray(np.maximum(widened, _NARROWING * narrowed))
