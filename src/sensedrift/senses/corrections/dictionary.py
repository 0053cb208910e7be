"""Which of the senses that the user gave an example or a definition each use has, if any."""

import numpy as np

from sensedrift.models.vectors import Vectors, unit
from sensedrift.senses.branches import Flags
from sensedrift.senses.choosing import Labels, means_by

_CLUSTER = 4  # times as much as the use itself counts towards its fit
_NEAREST, _MARGIN = 0.02, 0.12  # a share of the uses; a share of the cut


def looked_up(
    points: Vectors, clusters: Labels, entries: Vectors, is_written: Flags, cut: float | None
) -> Labels:
    """The number of the nearest entry that each use fits, or -1 if none does or it is not written.

    Made-up sentences lie apart from a corpus's. So a use fits if it is within the `cut`, and about
    as near as any are. A model without a cut gets one from how varied the word is.
    """
    centres = means_by(points, clusters)[clusters]
    within, overall = 1 - (points * centres).sum(axis=1).mean(), 1 - np.sum(points.mean(0) ** 2)
    cut = cut or max(2 * within, overall)
    distances = 1 - unit(points + _CLUSTER * unit(centres)) @ entries.T
    fits = distances <= np.minimum(cut, np.quantile(distances, _NEAREST, axis=0) + _MARGIN * cut)
    nearest = np.where(fits, points @ entries.T, -1).argmax(axis=1)
    return np.where(fits.any(axis=1) & is_written[nearest], nearest, -1)
