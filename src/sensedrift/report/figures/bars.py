"""The chart of a sample's shares: a panel of bars for each sense, so none is told by colour."""

from typing import NamedTuple

import numpy as np

from sensedrift.change.shares import Share
from sensedrift.report.charts import Look
from sensedrift.report.rendering import BOLD, lines_of, render, text_width

_PANEL = 94  # pixels, at least


class Bars(NamedTuple):
    """The senses' shares in one period, or for one value of a column."""

    uses: int
    documents: int
    shares: dict[Look, Share]  # of all senses. With too few uses there are none.

    @property
    def percentages(self) -> dict[Look, str]:
        """Round the shares so that they add up to 100, by the largest remainders."""
        exact = np.array([100 * share.share for share in self.shares.values()])
        rounded = np.floor(exact + 1e-9).astype(int)
        rounded[np.argsort(rounded - exact, kind="stable")[: 100 - rounded.sum()]] += 1
        texts = (
            "<1" if share and not n else str(n) for share, n in zip(exact, rounded, strict=True)
        )
        return dict(zip(self.shares, texts, strict=True))


def bar_chart(
    bars: dict[str, Bars], looks: list[Look], field: str, width: float, **about: str
) -> str:
    """`field` is the concordance's filter that a bar sets, and `about` has the chart's texts."""
    count = max(28, 4 + text_width(str(max((row.uses for row in bars.values()), default=0))))
    room = min(130, width - 2 * count - 8 - _PANEL)
    labels = {name: lines_of(name or "(none)", room, 1)[0] for name in bars}
    left = max(map(text_width, labels.values()), default=0) + 2 * count + 8
    across = int(np.clip((width - left) // _PANEL, 1, max(1, len(looks))))
    wide = (width - left) / across
    headings = {look: lines_of(look.name, (wide - 15) / BOLD, 3) for look in looks}
    geometry = {"width": width, "left": left, "count": count, "across": across, "wide": wide}
    return render(
        "shares.svg", bars=bars, labels=labels, headings=headings, field=field, **geometry, **about
    )
