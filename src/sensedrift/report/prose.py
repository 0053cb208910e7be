"""Confounds and kinds of change in words, for the tables and the pages."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.confounds import Cause, Confound, in_cell
from sensedrift.change.kinds import artefact_in, kinds_of
from sensedrift.change.timeline import Timeline

ARTEFACT = "likely artefact"
_ARTEFACTS = {
    Cause.NAME_PART: "a name",
    Cause.CASE: "a name or title",
    Cause.PHRASE: "a fixed phrase",
    Cause.DOCUMENT: "one document",
}
_SHIFT = "{subject} has {1:.0%} in {0} and {3:.0%} in {2}"
_WARNINGS = {
    **dict.fromkeys([Cause.FORM, Cause.CASE, Cause.MIX], _SHIFT),
    **dict.fromkeys([Cause.NAME_PART, Cause.PHRASE], "“{subject}” has {1:.0%} of the uses in {0}"),
    Cause.NAME: "{1:.0%} capitalised in {0}",
    Cause.DOCUMENT: "{subject} has {1:.0%} of the uses in {0}",
    Cause.DUPLICATES: "{1:.0%} of the uses in {0} repeat a sentence",
    Cause.FEW_USES: "{1} in {0}",
}


def warning(confound: Confound) -> str:
    cause, amounts, subject, column, citation = confound
    values = (value for item in amounts.items() for value in item)
    heading = f"{cause} of {column}" if column else cause
    return f"{heading}: {_WARNINGS[cause].format(*values, subject=citation or subject)}"


def with_warnings(scores: pd.DataFrame) -> pd.DataFrame:
    """Spell out the column of confounds."""
    texts = ["; ".join(map(warning, in_cell(cell))) or None for cell in scores["warnings"].tolist()]
    return scores.assign(warnings=pd.Series(texts, scores.index, "str"))


def as_shown(ranked: pd.DataFrame, counts: Mapping[str, Any], timeline: Timeline) -> pd.DataFrame:
    """Give a ranking its kinds and warnings. `counts` are each word's uses by period and sense."""
    kinds = [", ".join(_kinds(row, counts, timeline)) or None for row in ranked.itertuples()]
    return with_warnings(ranked).assign(kind=pd.Series(kinds, ranked.index, "str"))


def _kinds(row: Any, counts: Mapping[str, Any], timeline: Timeline) -> Iterator[str]:
    """Name a row's kinds of change. An unchanged word has none, unless it is a likely artefact."""
    if cause := artefact_in(in_cell(row.warnings)):
        yield f"{ARTEFACT} ({_ARTEFACTS[cause]})"
    elif pd.notna(row.changed) and row.changed:
        pair = [counts[row.target][timeline.periods.index(p)] for p in (row.period_a, row.period_b)]
        yield from kinds_of(np.array(pair, int), timeline, tested=pd.notna(row.p))
