"""What kind of change a word shows, and the artefacts that pass for one."""

import numpy as np
import pandas as pd
import pytest

from sensedrift.change.confounds import Cause, Confound, as_cell, confounds
from sensedrift.change.timeline import Timeline
from sensedrift.marked import Marked
from sensedrift.report.prose import as_shown, warning
from sensedrift.text.records import Origin, Use


@pytest.mark.parametrize(
    ("early", "late", "changed", "warnings", "kind"),
    [
        ([50, 0], [30, 20], 1, None, "new sense"),
        ([30, 20], [50, 0], 1, [Cause.FEW_USES], "lost sense"),
        ([40, 10], [20, 30], 1, None, "shift in shares"),
        ([40, 10], [38, 12], 1, None, "new contexts"),
        ([50, 0], [30, 20], 0, None, ""),
        ([50, 0], [30, 20], None, None, ""),
        ([50, 0], [30, 20], 1, [Cause.FORM, Cause.DOCUMENT], "likely artefact (one document)"),
    ],
)
def test_kinds(early, late, changed, warnings, kind):
    row = {"target": "w", "period_a": "a", "period_b": "c", "changed": changed, "p": 0}
    counts = {"w": np.array([early, [0, 9], late])}
    row["warnings"] = as_cell(Confound(cause, {"a": 0, "c": 1}) for cause in warnings or [])
    found = as_shown(pd.DataFrame([row]), counts, Timeline([*"abc"], 5))
    assert found["kind"].fillna("").item() == kind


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
    def uses(count):
        texts = [Marked.join(f"{n} {left}", word, right) for n in range(count)]
        texts += [Marked.join(f"{n} its ", "head", ".") for n in range(count, 50)]
        return [Use(str(n), Origin(str(n)), text, text) for n, text in enumerate(texts)]

    found = list(map(warning, confounds({"a": uses(early), "b": uses(late)}, "en", {})))
    assert found == ([expected] if expected else [])
