"""A word's audit as tables, and in words."""

from collections.abc import Iterator
from typing import Self

import pandas as pd
from pydantic import BaseModel

from sensedrift.audit.agreement import Agreement
from sensedrift.audit.estimates import MORE, Audit
from sensedrift.report.figures.bins import Bins

_RATES = {"share": "per_million", "ci_low": "per_million_low", "ci_high": "per_million_high"}


class AuditSummary(BaseModel):
    """What the methods paragraph says of a word's audit."""

    drawn: int
    undecided: int
    corrected: int
    agreement: Agreement | None

    @classmethod
    def of(cls, audit: Audit) -> Self:
        counts = {"undecided": audit.undecided, "corrected": audit.corrected}
        return cls(drawn=len(audit.drawn), **counts, agreement=audit.agreement)

    def told(self, target: str) -> str:
        """Tell it in a sentence or two."""
        undecided = f"{self.undecided:,} stayed undecided" * bool(self.undecided)
        corrected = f"{self.corrected:,} had also been corrected by hand, in view of the guess"
        some = " and ".join(filter(None, [undecided, corrected * bool(self.corrected)]))
        uses = f"{self.drawn:,} use{'s' * (self.drawn != 1)}"
        told = f"The audit of “{target}” had {uses}{f', of which {some}' * bool(some)}."
        return f"{told} {told_agreement(self.agreement)}".strip()


def audit_table(audit: Audit, bins: Bins) -> pd.DataFrame:
    """Give each sense's corrected share and rate in each `bin`."""
    rows, text = audit.census
    table = audit.shares(audit.cells(bins.of(rows), bins.labels), bins.labels)
    tokens = table["bin"].map(bins.sizes(text.dropna(subset="period"))["tokens"]).astype(float)
    scale = 1e6 * table["occurrences"] / tokens.where(tokens > 0)
    shares = table[list(_RATES)].mask(table["occurrences"] == 0, 0, axis="index")
    return table.join(shares.mul(scale, axis="index").rename(columns=_RATES))


def told_audits(audits: dict[str, AuditSummary], unit: str) -> Iterator[str]:
    """Give the sentences of the methods paragraph."""
    if any(audit.drawn for audit in audits.values()):
        yield (
            f"In an audit, occurrences were drawn at random within each {unit} and guessed sense, "
            "and shown without the guess or the date. The answers were kept out of the model. "
            "They corrected the audited shares and frequencies by stratified estimation (Olofsson "
            "et al. 2014), with 95% score intervals that allow any sense for a use that stayed "
            "undecided or disputed."
        )
    if any(audit.agreement for audit in audits.values()):
        yield "Agreement was measured on nominal senses before any ruling (Krippendorff 2004)."
    yield from (
        audit.told(word) for word, audit in audits.items() if audit.drawn or audit.agreement
    )


def told_agreement(agreement: Agreement | None) -> str:
    if not agreement:
        return ""
    annotators, uses, alpha, low, high, disputed, ruled = agreement
    figure = "all with one sense"
    if alpha is not None:
        figure = f"Krippendorff's α = {alpha:.2f}, 95% interval {low:.2f} to {high:.2f}"
    some = "none" if not ruled else "all" if ruled == disputed else f"{ruled:,}"
    rulings = f" They disagreed on {disputed:,}, and {some} of those got a ruling." * bool(disputed)
    by = f"{'at least two of ' * (annotators > 2)}{annotators} annotators"
    return f"Of the uses, {uses:,} were decided independently by {by} ({figure}).{rulings}"


def told_margin(audit: Audit) -> str:
    """Say how exact the shares are, and what further decisions would gain."""
    cells = audit.by_period
    now = f"A share's interval reaches {100 * cells.margin:.1f} points to each side, on average."
    if not (more := min(MORE, int((cells.sizes - cells.drawn).sum()))):
        return f"Every occurrence was drawn. {now * bool(cells.margin > 1e-9)}".strip()
    then = 100 * cells.with_more(more).margin
    return f"{now} With {more} more decision{'s' * (more > 1)}, that would be about {then:.1f}."
