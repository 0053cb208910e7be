"""How far the annotators agree, before any ruling."""

from typing import NamedTuple, Self

from sensedrift.audit.stored import Judged
from sensedrift.change.shares import wilson


class Agreement(NamedTuple):
    annotators: int
    uses: int  # that two or more of them decided
    alpha: float | None  # unless all gave one sense throughout
    ci_low: float | None
    ci_high: float | None
    disputed: int
    ruled: int  # of the disputed

    @classmethod
    def of(cls, judged: list[Judged]) -> Self | None:
        """Give Krippendorff's nominal alpha, which is 1 less the observed by the expected discord.

        Its 95% interval is Wilson's for the observed discord. A bootstrap would have no width
        wherever a few uses happen to agree.
        """
        if not (shared := [use for use in judged if len(use.answers) > 1]):
            return None
        from nltk import AnnotationTask, FreqDist  # It takes a second to import.

        data = [
            (a, use.row, s)
            for use in shared
            for a, s in zip(use.annotators, use.answers, strict=True)
        ]
        task, alpha, low, high = AnnotationTask(data), None, None, None
        if expected := task.Disagreement(FreqDist(sense for *_, sense in data)):
            alpha = task.alpha()
            least, most = map(float, wilson(min(1, (1 - alpha) * expected), len(shared)))
            low, high = max(-1, 1 - most / expected), 1 - least / expected
        disputed = [use for use in shared if use.is_disputed]
        ruled = sum(use.is_ruled for use in disputed)
        return cls(len(task.C), len(shared), alpha, low, high, len(disputed), ruled)
