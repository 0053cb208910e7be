"""A sense that the model does not know, and files under one that it does.

Its uses have like contexts, they are all but absent before some time or after it, and the model
misreads them: the sense that it files them under is not what their contexts suggest. A new phrase
or topic can have all three marks. But its contexts still suggest much the same word as the others.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from sensedrift.models.vectors import Flags, Labels, Vectors, unit
from sensedrift.senses.choosing import sums_by
from sensedrift.senses.comparing import apart_from_rest, smoothed
from sensedrift.text.dates import divisions

Numbers = NDArray[np.integer]

_FEWEST = 5  # uses of such a sense
_SEARCHED, _CENTRES = 1000, 300  # uses, at most
_STRAY = 0.1  # of a group's uses may lie on the other side of the time
_SUSPECT, _MISREAD = 0.9, 0.85  # the most `_fit` of a group that is tried, and of the sense
_APART = 0.8  # of the cut: the least distance between what its contexts and the others suggest
# A group with more strays is a new phrase or topic, unless it has one of two stronger signs.
_READ_APART, _MISFIT = 0.55, 0.5  # of the cut, between the word's own vectors; its `_fit`
_DEALS, _ALPHA = 300, 0.05


@dataclass
class Dating:
    """For each use, the numbers of its period, in order of time, and of its document."""

    times: Numbers
    documents: Numbers
    grouped: bool = False

    def __getitem__(self, rows: Flags | Numbers) -> "Dating":
        documents = np.unique(self.documents[rows], return_inverse=True)[1]
        return Dating(self.times[rows], documents, self.grouped)


def unknown_sense(
    own: Vectors, masked: Vectors, known: Labels, dating: Dating, cut: float, seed: int
) -> Flags:
    """Flag the uses of an unknown sense. Most words have none. The `known` part at the `cut`."""
    own, masked, rng = unit(own), unit(masked), np.random.default_rng(seed)
    rows, none = rng.permutation(len(own))[:_SEARCHED], np.zeros(len(own), bool)
    if len(rows) < 2 * _FEWEST:
        return none
    filed = unit(sums_by(own, known))[known]
    ways = np.array(divisions(dating.times.max() + 1, dating.grouped), bool)
    if not (best := _strongest(filed[rows], masked[rows], dating[rows], ways, rng)):
        return none
    group, (members, later) = none.copy(), best
    group[rows], late = members, later[dating.times]
    side = late if late[group].mean() > 0.5 else ~late
    for _ in range(2):
        group = _nearer(own + masked, group & side, ~group)
        if (group & side).sum() < _FEWEST or group.all():
            return none
    (fit,), (apart,) = _fit(filed, masked, group[None]), apart_from_rest(masked, group[None])
    if fit >= _MISREAD or apart < _APART * cut:
        return none
    keeps_to_its_side = (group & ~side).sum() <= _STRAY * group.sum()
    reads_otherwise = apart_from_rest(own, group[None])[0] >= _READ_APART * cut
    return group if keeps_to_its_side or reads_otherwise or fit < _MISFIT else none


def _strongest(
    filed: Vectors, masked: Vectors, dating: Dating, ways: Flags, rng: np.random.Generator
) -> tuple[Flags, Flags] | None:
    """The likeliest group and way to part the periods, unless dealt documents often do as well."""
    groups = _neighbourhoods(smoothed(masked))
    groups = groups[_fit(filed, masked, groups) < _SUSPECT]
    if not (len(groups) and len(ways)):
        return None
    apart = apart_from_rest(masked, groups)
    of_documents = dating.times[np.unique(dating.documents, return_index=True)[1]]
    deals = [of_documents, *(rng.permutation(of_documents) for _ in range(_DEALS))]
    dealt = np.array(deals)[:, dating.documents]
    strongest, real = np.zeros(len(deals)), []
    for later in ways:
        strengths = _lopsidedness(groups, later[dealt]) * apart
        strongest = np.maximum(strongest, strengths.max(axis=1))
        real.append(strengths[0].copy())
    if np.mean(strongest >= strongest[0]) > _ALPHA:
        return None
    step, group = divmod(int(np.argmax(real)), len(groups))
    return groups[group], ways[step]


def _neighbourhoods(points: Vectors) -> Flags:
    """A row for each group: some use's 5, 7, 10, 14, … nearest, up to half of all."""
    ranks = np.argsort(np.argsort(-points[:_CENTRES] @ points.T))
    sizes = np.round(_FEWEST * 2 ** np.arange(0, 10, 0.5))
    return np.vstack([ranks < size for size in sizes[sizes <= len(points) / 2]])


def _lopsidedness(groups: Flags, late: Flags) -> Vectors:
    """For each deal and group, the log-likelihood ratio of its keeping to one side, if it does."""
    total, size, all_late = late.shape[1], groups.sum(axis=1), late.sum(axis=1, keepdims=True)
    inside = late.astype(np.float32) @ groups.T.astype(np.float32)
    cells = inside, size - inside, all_late - inside, total - size - all_late + inside
    margins = size, total - size, all_late, total - all_late
    ratio = sum(xlogy(n, n / total) for n in cells) - sum(xlogy(n, n / total) for n in margins)
    return np.where(np.minimum(inside, size - inside) <= _STRAY * size, ratio, 0)


def _fit(filed: Vectors, masked: Vectors, groups: Flags) -> Vectors:
    """How well a group's contexts suggest its senses, as a share of how well the other uses' do."""
    inside, outside = (_cosines(rows @ filed, rows @ masked) for rows in (groups, ~groups))
    return np.asarray(inside / outside.clip(min=1e-6))


def _nearer(points: Vectors, these: Flags, those: Flags) -> Flags:
    a, b = points[these].mean(axis=0), points[those].mean(axis=0)
    return np.asarray((points - (a + b) / 2) @ (a - b) > 0)


def _cosines(a: Vectors, b: Vectors) -> Vectors:
    return np.asarray((unit(a) * unit(b)).sum(axis=1))
