"""How a word is scored, tested and judged."""

from typing import TYPE_CHECKING

from sensedrift.store.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

LIKELY = 0.5  # the probability of a word that counts as changed, at least


class Measuring(Settings):
    """How a word is scored under one model."""

    periods: list[str]
    min_uses: int
    pairs: list[tuple[str, str]] = []  # beside each period and the next, and the first and last
    sense_limits: tuple[int, int] | None = None
    added: dict[str, str] = {}  # the plugins' measures, with their fingerprints
    ranked: str | None = None  # the measure that gets its score by chance too


class Permuting(Settings):
    """How a word is tested. A period with under `min_uses` is a gap."""

    periods: list[str]
    min_uses: int
    seed: int
    measure: str
    language: str
    plugin: str | None = None  # the measure's fingerprint
    grouped: bool = False  # whether the periods are groups, which have no order
    testable: bool = True


class Moving(Settings):
    """How a word's senses are compared."""

    clustering: str
    sense_limits: tuple[int, int] | None = None
    log_odds: tuple[float, float] | None = None  # if the model gives a probability


class Rule(Settings):
    """What decides the rows of the ranking, which are one model's and one measure's."""

    model: str
    measure: str
    verdict: str
    fdr: float
    percentile: float

    def ranks(self, scores: "pd.DataFrame") -> "pd.Series":
        return (scores["model"] == self.model) & (scores["measure"] == self.measure)
