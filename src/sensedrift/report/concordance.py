"""The uses that a word's page holds, for its script to filter, sort and correct."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sensedrift.senses.corrections.labels import (
    COLUMNS,
    EARLIER_PAGE,
    QUOTED,
    VERSION,
    Label,
    Quote,
)
from sensedrift.senses.profile import Profile, Shown, date_of_use
from sensedrift.senses.stored import Counted
from sensedrift.terminal import without_controls
from sensedrift.text.records import Use
from sensedrift.uses.tables import Uses, uses_from

MOST_USES = 10_000
_FIELDS = "id left word right date year document period values sense part rank sampled"
_FIELDS += " decided excluded citation before after"


@dataclass
class Acts:
    """The rows of a word's tables of senses, and the uses beyond the sample that they name."""

    labels: list[Label] = field(default_factory=list)
    in_force: set[Label] = field(default_factory=set)
    picked: list[Use] = field(default_factory=list)
    has_shifted: bool = False  # whether its ids meant other uses on a page of release 0.2


def further_uses(word: Profile, blocks: list[Uses], counted: Counted) -> Iterator[Shown]:
    """The occurrences beyond the sample, or an even choice of as many as there is room for."""
    held = {use.id for use in word.uses} | {shown.use.id for shown in word.all_uses}
    held |= set(word.excluded)
    ids = (name for block in blocks for name in block.column("use_id"))
    rows = np.flatnonzero([name not in held for name in ids])
    room = min(len(rows), max(0, MOST_USES - len(held)))
    rows, first = rows[np.arange(room) * len(rows) // max(room, 1)], 0
    assigned = counted.table(["sense", "confidence"])
    senses, confidences = assigned["sense"].to_numpy(), assigned["confidence"].to_numpy()
    for table in (block.table() for block in blocks):
        in_block = rows[(first <= rows) & (rows < first + len(table))]
        for row, use in zip(in_block, uses_from(table.take(in_block - first)), strict=True):
            sense = int(senses[row]) if senses[row] >= 0 else None
            after_the_sample = float(confidences[row]) - 2  # below any cosine
            yield Shown(use, None, sense, typicality=after_the_sample)
        first += len(table)


def concordance(
    word: Profile, further: list[Shown], columns: list[str], acts: Acts
) -> dict[str, Any]:
    """Build the data for the page's script. The sample comes first, and rank is by typicality."""
    known, excluded = {entry.row: entry for entry in word.all_uses}, set(word.excluded)
    sample = [known.get(row, Shown(use, row)) for row, use in enumerate(word.uses)]
    picked = [entry for entry in word.all_uses if entry.row is None]
    picked += [Shown(use, None) for use in acts.picked if use.id in excluded]
    shown, rows = [*sample, *picked, *further], []
    typicalities = np.array([entry.typicality for entry in shown], float)  # NaN sorts last.
    ranks = np.argsort(np.argsort(-typicalities, kind="stable")).tolist()
    for (use, row, sense, part, labelled, _), rank in zip(shown, ranks, strict=True):
        token, origin, values = use.token, use.origin, json.loads(use.origin.metadata)
        in_order = use.period not in word.shuffled
        rows.append(
            [
                use.id,
                *map(without_controls, (token.left, token.word, token.right)),
                *(date_of_use(use), origin.date.year, origin.document, use.period),
                [values.get(column, "") for column in columns],
                *(sense, part, rank),
                *map(int, (row is not None, labelled, use.id in excluded)),
                without_controls(origin.citation),
                *(without_controls(text) * in_order for text in (use.before, use.after)),
            ]
        )
    parts = (part for shown_sense in word.shown for part in shown_sense["subsenses"])
    return {
        "target": word.name.target,
        "periods": list(word.matches),
        "parts": [[part["subsense"], f"{part['subsense']}: {word.label(part)}"] for part in parts],
        "fields": _FIELDS.split(),
        "uses": rows,
        **_senses(word),
        "rows": list(_table_rows(acts, [entry.use for entry in shown])),
        "columns": COLUMNS,
        "version": VERSION,
        "quoted": QUOTED,
        "earlier": EARLIER_PAGE,
        "shifted": acts.has_shifted,
    }


def _senses(word: Profile) -> dict[str, Any]:
    """List the senses and the keys by which tables point at them. An archive's are numbers."""
    keys = word.keys.senses or {f"s{row['sense']}": row["sense"] for row in word.senses}
    first = {sense: key for key, sense in reversed(keys.items())}
    namings = word.corrected.namings if word.corrected else []
    shown = {sense["sense"] for sense in word.shown}
    senses = [
        {
            "key": first.get(number),
            "label": word.label(sense | {"name": None}),
            "namings": namings[number] if namings else [("", sense["name"] or "")],
            "shown": number in shown,
        }
        for number, sense in enumerate(word.senses)
    ]
    return {"senses": senses, "keys": keys, "typical": word.keys.typical}


def _table_rows(acts: Acts, uses: list[Use]) -> Iterator[dict[str, Any]]:
    """Yield each label as a row. The page fills in the words of a use that it holds."""
    places = {use.id: place for place, use in enumerate(uses)}
    for label in acts.labels:
        row: dict[str, Any] = {"unused": 1} if label not in acts.in_force else {}
        if label.is_use and label.id in places and label.quote == Quote.of(uses[places[label.id]]):
            label, row["use"] = label._replace(quote=None), places[label.id]
        yield label.cells() | row
