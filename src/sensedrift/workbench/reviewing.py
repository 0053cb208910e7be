"""Uses for the user to decide: the least sure, those that would follow, and likely first ones."""

from typing import Any

import numpy as np
import pandas as pd

from sensedrift.senses.comparing import stacked
from sensedrift.study.word import Word
from sensedrift.terminal import without_controls

Line = dict[str, Any]  # a use, as a page's script has it
_AT_ONCE = 200


def least_sure(word: Word) -> list[Line]:
    """List the uses that the user has not decided, from the most doubtful on."""
    uses = _with_confidence(word).query("source != 'user'")
    return _lines(
        word, uses.sort_values("confidence", kind="stable", na_position="first")[:_AT_ONCE]
    )


def following(before: Word, after: Word, goal: str) -> list[Line]:
    """List the uses that come into a sense, given by its key, though the user did not move them."""
    was, now = (word.profile().keys.senses.get(goal, -1) for word in (before, after))
    uses, later = _with_confidence(before), _with_confidence(after).set_index("use_id")
    later = later[later["sense"].eq(now).fillna(False) & (later["source"] != "user")]
    uses = uses[uses["use_id"].isin(later.index) & uses["sense"].ne(was).fillna(True)]
    uses = uses.assign(confidence=uses["use_id"].map(later["confidence"]))
    return _lines(before, uses.sort_values("confidence", kind="stable"))


def first_uses(word: Word, key: str) -> list[Line]:
    """List the candidates for a sense's first use, from the one that is best to decide next."""
    sense = word.profile().keys.senses.get(key)
    entries = [e for e in word.counted.header.attestations if (e.sense, e.kind) == (sense, "first")]
    entries.sort(key=lambda entry: entry.turn)
    uses = word.occurrences.set_index("use_id").loc[[entry.use.id for entry in entries]]
    return _lines(word, uses.reset_index())


def _with_confidence(word: Word) -> pd.DataFrame:
    """Give every occurrence if they are counted, and else the sample, judged as those would be."""
    if word.is_counted:
        return word.occurrences
    from sensedrift.senses.assigning import Assigner

    uses, ids, vectors = word.uses, word.sample.column("use_id"), stacked([word.embedded])
    senses = uses.set_index("use_id")["sense"].reindex(ids).fillna(-1).to_numpy(int)
    confidence = Assigner(*vectors, senses)(*vectors, senses.tolist()).confidence
    return uses.assign(confidence=uses["use_id"].map(dict(zip(ids, confidence, strict=True))))


def _lines(word: Word, uses: pd.DataFrame) -> list[Line]:
    keys = {sense: key for key, sense in reversed(word.profile().keys.senses.items())}
    ours = uses.shape[1] - 1 - len(word.metadata)  # The user's columns come last.
    values = uses.drop(columns="confidence").iloc[:, ours:].to_numpy()
    lines = []
    for use, metadata in zip(uses.to_dict("records"), values.tolist(), strict=True):
        text, year = without_controls(use["text"]), None if pd.isna(use["year"]) else use["year"]
        lines.append(
            {name: without_controls(use[name]) for name in ("citation", "before", "after")}
            | {"id": use["use_id"], "document": use["document"], "values": metadata, "year": year}
            | {"left": text[: use["start"]], "word": text[use["start"] : use["end"]]}
            | {"right": text[use["end"] :], "date": str(year or use["period"])}
            | {"key": keys.get(use["sense"]), "decided": use["source"] == "user"}
            | {"sure": None if np.isnan(use["confidence"]) else use["confidence"]}
        )
    return lines
