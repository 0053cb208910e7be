"""What kind of change a word shows, and the artefacts that pass for one."""

import pandas as pd
import pytest

from sensedrift.change.confounds import Cause, Confound, as_cell, confounds
from sensedrift.change.stored import EVENT_COLUMNS
from sensedrift.marked import Marked
from sensedrift.report.prose import as_shown, warning
from sensedrift.store.frames import typed
from sensedrift.text.records import Date, Origin, Use


@pytest.mark.parametrize(
    ("events", "changed", "warnings", "kind"),
    [
        (["lost sense", "new sense"], 1, [Cause.FEW_USES], "new sense, lost sense"),
        (["new sense"], 1, [Cause.DOCUMENT], "new sense"),
        ([], 1, [Cause.PHRASE], "new contexts"),
        ([], 0, [], ""),
        ([], None, [Cause.DOCUMENT], ""),
        ([], 0, [Cause.FORM, Cause.DOCUMENT], "likely artefact (one document)"),
    ],
)
def test_kinds(events, changed, warnings, kind):
    row = {"target": "w", "period_a": "a", "period_b": "c", "changed": changed, "p": 0}
    row["warnings"] = as_cell(Confound(cause, {"a": 0, "c": 1}) for cause in warnings)
    events = typed((row | {"kind": kind} for kind in events), EVENT_COLUMNS)
    assert as_shown(pd.DataFrame([row]), events, False)["kind"].fillna("").item() == kind


@pytest.mark.parametrize(
    ("left", "word", "right", "early", "late", "expected"),
    [
        ("the ", "Head", " Start", 0, 6, "part of a name: “Head Start” has 12% of the uses in b"),
        ("a ", "head", " start", 0, 6, None),
        ("a big ", "head", "", 25, 2, "fixed phrase: “big head” has 50% of the uses in a"),
        ("a big ", "head", "", 25, 25, None),
        ("at the ", "head", " of", 0, 50, None),
    ],
)
def test_a_name_or_a_phrase_of_one_period_is_pointed_out(left, word, right, early, late, expected):
    def uses(count, period):
        texts = [Marked.join(f"{n} {left}", word, right) for n in range(count)]
        texts += [Marked.join(f"{n} its ", "head", ".") for n in range(count, 50)]
        return [
            Use(str(n), Origin(str(n), Date(period=period)), text, text)
            for n, text in enumerate(texts)
        ]

    found = list(map(warning, confounds({"a": uses(early, "a"), "b": uses(late, "b")}, "en", {})))
    assert found == ([expected] if expected else [])
