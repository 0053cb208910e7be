"""Two signs that a word's meaning has changed, from its uses' own and masked vectors.

The model sees a shift among the senses that it knows. A wholly new one it takes for an old one, and
that shows only in contexts that no longer suggest the word.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.change.discovery.stored import Read
from sensedrift.models.vectors import Flags, Vectors, unit
from sensedrift.text.dates import divisions

_FOLDS = 10
_MASKED_RIDGE, _OWN_RIDGE = 0.1, 0.5  # of the mean variance
_PRIOR_WORDS = 50  # With fewer, a masked vector is mostly taken as it is.
_WORST = 0.4  # of a period's uses
_FLOOR = 0.05  # of fit. A word that never fitted its contexts has nothing to lose.


def signals(
    words: Sequence[Read], periods: int, *, fewest: int, grouped: bool = False
) -> NDArray[np.float64]:
    """Each word's greatest `sense_shift` and `misfit` from before some time to after it.

    They are NaN if no time has the `fewest` uses, from two documents, on each side.
    """
    centres, scores = _centres(words, periods), np.full((len(words), 2), np.nan)
    maps = list(_maps(words, centres))
    for number, (vectors, times, documents) in enumerate(words):
        vectors, (to_own, whiten) = vectors - centres[times], maps[number % _FOLDS]
        fit = unit(vectors[:, 1] @ to_own) @ unit(vectors[:, 0].sum(axis=0) @ whiten)
        for later in divisions(periods, grouped):
            late = np.array(later)[times]
            if all(s.sum() >= fewest and len(set(documents[s])) > 1 for s in (~late, late)):
                at_cut = sense_shift(vectors, late, documents), misfit(fit, late, documents)
                scores[number] = np.fmax(scores[number], at_cut)
    return scores


def sense_shift(vectors: Vectors, late: Flags, documents: NDArray[np.integer]) -> float:
    """Half the squared distance between the periods' means, without the part that is due to chance.

    That lies in the products of uses from one document, so those are left out.
    """
    points = vectors.reshape(len(vectors), -1)
    early_mean, early_square = _moments(points[~late], documents[~late])
    late_mean, late_square = _moments(points[late], documents[late])
    return float((early_square + late_square) / 2 - early_mean @ late_mean)


def _moments(points: Vectors, documents: NDArray[np.integer]) -> tuple[Vectors, float]:
    """The weighted mean, and the mean product of two uses from different documents."""
    document, weights = np.unique(documents, return_inverse=True)[1], _weights(documents)
    members = csr_array((weights, (document, np.arange(len(document)))))
    sums, sizes = members @ points, members.sum(axis=1)
    total = sums.sum(axis=0)
    square = (total @ total - (sums**2).sum()) / (sizes.sum() ** 2 - sizes @ sizes)
    return total / sizes.sum(), square


def misfit(fit: Vectors, late: Flags, documents: NDArray[np.integer]) -> float:
    """How far the worst uses fall in `fit`, as a share of the early uses' mean."""
    before, after = (_worst(fit[side], _weights(documents[side])) for side in (~late, late))
    usual = float(np.average(fit[~late], weights=_weights(documents[~late])))
    return float((before - after) / (max(0, usual) + _FLOOR))


def _worst(values: Vectors, weights: Vectors) -> float:
    order = np.argsort(values)
    shares = np.diff((weights[order].cumsum() / weights.sum()).clip(max=_WORST), prepend=0)
    return float(values[order] @ shares / _WORST)


def _weights(documents: NDArray[np.integer]) -> Vectors:
    """Weigh a document's n uses as √n in all, so that one book cannot speak for its time."""
    _, document, counts = np.unique(documents, return_inverse=True, return_counts=True)
    return np.asarray(counts[document] ** -0.5)


def _centres(words: Sequence[Read], periods: int) -> Vectors:
    """Each period's mean vectors. Less those, the drift that all words share is gone."""
    sums, counts = np.zeros((periods, *words[0].vectors.shape[1:])), np.zeros(periods)
    for vectors, times, _ in words:
        for time in np.unique(times):
            sums[time] += vectors[times == time].mean(axis=0)
            counts[time] += 1
    return np.asarray(sums / counts.clip(1)[:, None, None], np.float32)


def _maps(words: Sequence[Read], centres: Vectors) -> Iterator[tuple[Vectors, Vectors]]:
    """For each fold, a regression from a masked vector to its word's mean own vector, and a
    whitening of those. It is fitted to the other folds, or it would learn a word's new uses too.
    """
    width = centres.shape[-1]
    sums, counts = np.zeros((_FOLDS, 3, width, width)), np.zeros(_FOLDS)
    for number, (vectors, times, _) in enumerate(words):
        if len(vectors):
            unmasked, masked = (vectors - centres[times]).swapaxes(0, 1)
            mean = unmasked.mean(axis=0)
            sums[number % _FOLDS, 0] += masked.T @ masked / len(masked)
            sums[number % _FOLDS, 1:] += np.outer(masked.mean(axis=0), mean), np.outer(mean, mean)
            counts[number % _FOLDS] += 1
    for left_out, count in zip(sums, counts.sum() - counts, strict=True):
        of_masked, across, of_means = sums.sum(axis=0) - left_out
        of_masked, prior = _ridged(of_masked, _MASKED_RIDGE), _PRIOR_WORDS / max(1, count)
        slope = np.linalg.solve(of_masked, across)
        slope += prior * np.trace(across) / np.trace(of_masked) * np.eye(width)
        values, axes = np.linalg.eigh(_ridged(of_means, _OWN_RIDGE + prior))
        whiten = axes / np.sqrt(values)
        yield (slope @ whiten).astype(np.float32), whiten.astype(np.float32)


def _ridged(covariance: Vectors, share: float) -> Vectors:
    ridge = share * covariance.diagonal().mean() + 1e-12
    return np.asarray(covariance + ridge * np.eye(len(covariance)))
