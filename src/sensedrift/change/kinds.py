"""What kind of change a word shows, in a few words."""

from enum import StrEnum

import numpy as np

from sensedrift.change.binary import absent_and_established
from sensedrift.change.confounds import Cause, Confound
from sensedrift.change.timeline import Timeline

_MOVED = 0.2  # of the uses, from some senses to others
_ARTEFACTS = (Cause.NAME_PART, Cause.CASE, Cause.PHRASE, Cause.DOCUMENT)  # the likeliest first


class ChangeKind(StrEnum):
    NEW_SENSE = "new sense"
    LOST_SENSE = "lost sense"
    SHIFT = "shift in shares"
    NEW_CONTEXTS = "new contexts"
    GROUPS_SENSE = "sense of one group"
    OTHER_SHARES = "other shares"
    OTHER_CONTEXTS = "other contexts"


def artefact_in(confounds: list[Confound]) -> Cause | None:
    """Give the cause that makes a score a likely artefact, if there is one."""
    causes = {confound.cause for confound in confounds}
    return next((cause for cause in _ARTEFACTS if cause in causes), None)


def kinds_of(pair: np.ndarray, timeline: Timeline, *, tested: bool) -> list[ChangeKind]:
    """Tell how a word changed, from its uses in two periods by sense."""
    absent, established = absent_and_established(pair, timeline.sense_limits)
    gained, lost = (absent & established[::-1]).any(axis=1).tolist()
    early, late = pair / pair.sum(axis=1, keepdims=True).clip(1)
    moved = abs(early - late).sum() / 2 >= _MOVED
    if timeline.grouped:
        other = ChangeKind.OTHER_SHARES if moved else ChangeKind.OTHER_CONTEXTS
        return [ChangeKind.GROUPS_SENSE if gained or lost else other]
    if gained or lost:
        return [ChangeKind.NEW_SENSE] * gained + [ChangeKind.LOST_SENSE] * lost
    # An untested model may have no senses.
    return [ChangeKind.SHIFT] if moved else [ChangeKind.NEW_CONTEXTS] * tested
