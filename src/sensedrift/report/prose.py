"""Confounds and kinds of change in words, for the tables and the pages."""

from typing import Any

import pandas as pd

from sensedrift.change.confounds import Cause, Confound, in_cell
from sensedrift.change.kinds import ChangeKind, joined_kinds
from sensedrift.change.ranking import changed_words

ARTEFACT = "likely artefact"
_ARTEFACTS = {  # the likeliest first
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


def as_shown(ranked: pd.DataFrame, events: pd.DataFrame, grouped: bool) -> pd.DataFrame:
    """Give a ranking its warnings in words, and its events' kinds."""
    by_row = events.groupby(["target", "period_a", "period_b"])["kind"].unique().to_dict()
    rows = ranked.assign(ever=ranked["target"].isin(changed_words(ranked)))
    kinds = [
        _kind(row, list(by_row.get((row.target, row.period_a, row.period_b), ())), grouped)
        for row in rows.itertuples()
    ]
    shown = with_warnings(ranked)
    shown.insert(shown.shape[1] - 1, "kind", pd.Series(kinds, ranked.index, "str"))
    return shown


def _kind(row: Any, kinds: list[str], grouped: bool) -> str | None:
    """A row that has not changed has no kind, unless an unchanged word owes it to an artefact."""
    if kinds:
        return joined_kinds(kinds)
    if pd.notna(row.changed) and row.changed:
        contexts = ChangeKind.OTHER_CONTEXTS if grouped else ChangeKind.NEW_CONTEXTS
        return contexts.value if pd.notna(row.p) else None
    is_no = pd.notna(row.changed) and not row.ever
    causes = {confound.cause for confound in in_cell(row.warnings) if is_no}
    return next((f"{ARTEFACT} ({_ARTEFACTS[c]})" for c in _ARTEFACTS if c in causes), None)
