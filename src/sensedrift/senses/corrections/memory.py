"""What the ids in a table without sentences meant when the study first saw them."""

from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from sensedrift.errors import InputError
from sensedrift.layout import QUOTES, WORK
from sensedrift.naming import safe_name
from sensedrift.senses.corrections.anchoring import is_exact
from sensedrift.senses.corrections.labels import EARLIER_PAGE, Label, Quote
from sensedrift.senses.corrections.stored import PICKED
from sensedrift.spelling import fold
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.folders import Name, Role
from sensedrift.store.upgrades import EARLIER_USES
from sensedrift.uses.tables import Uses, uses_from


class Memory:
    """What a word's ids meant. A row is known by id and sense, since a new row may reuse an id."""

    def __init__(self, root: Path, target: str) -> None:
        self._root, self._target = root, target
        self._file = root / QUOTES / f"{safe_name(target)}.json"
        self._quotes: dict[str, dict[str, list[list[str]]]]
        self._quotes = recall_json(self._file).get("quotes", {})

    def meanings(self, label: Label) -> list[Quote]:
        """The sentences that the row may be about."""
        by_sense = self._quotes.get(label.text, {})
        return [Quote(*quote) for quote in by_sense.get(fold(label.sense), [])]

    def learn(self, labels: list[Label]) -> None:
        """Note what new ids meant in the last run. Call it before a run replaces its uses."""
        new = [row for row in labels if row.is_use and not (row.quote or self.meanings(row))]
        if not new:
            return
        ids = [label.text for label in new]
        last = _quotes_in(self._root / WORK / "uses", self._target, ids)
        first = _quotes_in(self._root / EARLIER_USES, self._target, ids)
        for label in new:
            shown = first if first and label.table.startswith(EARLIER_PAGE) else last
            by_sense = self._quotes.setdefault(label.text, {})
            earlier = [Quote(*quote) for quotes in by_sense.values() for quote in quotes]
            quotes = dict.fromkeys(filter(None, [*earlier, shown.get(label.text)]))
            by_sense[fold(label.sense)] = list(map(list, quotes))
        write_json({"quotes": self._quotes}, self._file)


def remember(root: Path, labels: dict[str, list[Label]]) -> None:
    for target, rows in labels.items():
        Memory(root, target).learn(rows)


def has_shifted(root: Path, target: str, files: list[Uses]) -> bool:
    """Tell whether any of their uses' ids stood for another sentence in release 0.2."""
    for uses in map(Uses.read, files if (root / EARLIER_USES).exists() else []):
        former = _quotes_in(root / EARLIER_USES, target, [use.id for use in uses])
        if not all(is_exact(former[use.id], Quote.of(use)) for use in uses if use.id in former):
            return True
    return False


def _quotes_in(uses: Path, target: str, ids: list[str]) -> dict[str, Quote]:
    name, quotes = Name(target, Role.TARGET), dict[str, Quote]()
    files = [*uses.glob(f"[0-9]*/{name.file}"), *uses.glob(f"labelled*/{PICKED}/{name.file}")]
    for folder in uses.glob("all*"):
        files += takewhile(Path.exists, (folder / name.piece(n).file for n in count()))
    for file in files:
        with suppress(InputError, OSError):  # The run mends a damaged file.
            table = Uses(file).table()
            named = uses_from(table.filter(pc.is_in(table["use_id"], pa.array(ids, pa.string()))))
            quotes |= {use.id: Quote.of(use) for use in named}
    return quotes
