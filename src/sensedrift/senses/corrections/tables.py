"""Read a table of senses: one that a page saved, an edited export, or one that the user wrote."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.senses.corrections.keys import EXPORTS, typical_of
from sensedrift.senses.corrections.labels import (
    DECIDING,
    QUOTED,
    VERSION,
    WRITTEN,
    Act,
    Label,
    Quote,
    listed,
)
from sensedrift.spelling import column_key, fold, nfc, tidy, whole
from sensedrift.store.tsv import unguarded
from sensedrift.text.files.sheets import Sheet

_TEXTS = ("use_id", "example", "definition")
_OURS = {"guessed definition", "clustering", "subsense"}  # columns
TYPED = (Act.LABEL, Act.RENAME, Act.MERGE, Act.SPLIT, Act.MOVE, Act.DRAW, Act.EXCLUDE)
_MOST_NAME, _MOST_TEXT = 100, 2000  # characters
_SHARE = re.compile(r"1?|1[.,]0*|0?[.,]\d+|0")
_FILLED_DOWN = 20  # rows

Complaints = dict[str, list[int]]  # the rows' numbers, by what is to be said of them


class _Row(NamedTuple):
    number: int
    target: str
    sense: str
    use_id: str
    example: str
    definition: str
    left: str
    word: str
    right: str
    document: str
    year: str
    model_sense: str
    sense_name: str
    source: str
    sampled: str
    sense_act: str
    act_id: str
    act_from: str
    act_to: str
    act_name: str  # what the page wrote under `sense`
    act_table: str
    act_was: str
    act_share: str
    act_row: str
    act_exported: str
    act_version: str

    @property
    def typed(self) -> str:
        """What the user wrote under `sense`."""
        return self.sense * (self.sense != self.model_sense)

    @property
    def was_decided(self) -> bool:
        """Whether the user had decided its sense before it was exported."""
        return bool(self.sense) and not self.typed and fold(self.source) == "user"

    def label(self, act: Act, sense: str = "") -> Label:
        if act in WRITTEN:
            return Label(act, sense, getattr(self, act), row=self.number)
        left, right = self.left[-QUOTED:], self.right[:QUOTED]
        quote = Quote(left, self.word, right, self.document, whole(self.year))
        is_quoted = self.use_id and self.word and (left or right or self.act_id)
        return Label(act, sense, self.use_id, quote if is_quoted else None, row=self.number)


def read_senses(
    sheet: Sheet, name: str, target_of: Callable[[str], str], warnings: list[str]
) -> dict[str, list[Label]]:
    """Read the labels, by the `target_of` each row's word. The table is known by its `name`."""
    words, complaints = defaultdict(list), defaultdict[str, list[int]](list)
    for row in _rows(sheet, warnings):
        if why := _fault(row):
            complaints[f"not used, {why}"].append(row.number)
        elif row.target:
            words[target_of(row.target)].append(row)
    by_target = {}
    for target, rows in words.items():
        typed = _Typed([row for row in rows if not row.act_id], name, complaints)
        saved = sorted((row for row in rows if row.act_id), key=_saved_place)
        if labels := [*map(_saved, saved), *typed.labels()]:
            by_target[target] = [label._replace(file=name) for label in labels]
    warnings += [f"{name}, {listed(rows)}: {why}." for why, rows in complaints.items() if rows]
    return by_target


def _rows(sheet: Sheet, warnings: list[str]) -> Iterator[_Row]:
    keys = list(map(column_key, _Row._fields[1:]))
    for place, (number, record) in enumerate(sheet.records(["sense", "target"], keys)):
        if not place and "model sense" not in record and record.keys() & _OURS:
            warnings.append(
                f"{sheet.path.name} has no column model_sense, so every row counts as your label. "
                "Keep that column of an export, or empty the cells that you did not decide."
            )
        for needed in (["target"], ["sense"], _TEXTS):
            if not record.keys() & set(map(column_key, needed)):
                raise InputError(
                    f"{sheet.path}: no column is called {' or '.join(needed)}. Its columns are: "
                    f"{', '.join(record):.100}."
                )
        row = _Row(number, *(" ".join(unguarded(record.get(key, "")).split()) for key in keys))
        longest = max(len(row.sense), len(row.sense_name))
        if longest > _MOST_NAME or max(len(row.example), len(row.definition)) > _MOST_TEXT:
            raise sheet.error(
                number,
                f"a sense's name can have {_MOST_NAME} characters, and an example or a definition "
                f"{_MOST_TEXT:,}.",
            )
        if whole(row.act_version) not in ("", str(VERSION)):
            raise sheet.error(number, "a newer sensedrift wrote it. Upgrade to read it.")
        yield row._replace(
            target=tidy(row.target),
            sense=nfc(row.sense if row.sense_act else whole(row.sense)),
            model_sense=whole(row.model_sense),
            sense_name=nfc(row.sense_name),
            sense_act=fold(row.sense_act),
        )


def _fault(row: _Row) -> str:
    acts, is_written = list(Act) if row.act_id else TYPED, bool(row.example or row.definition)
    if (row.sense_act or row.act_id) and row.sense_act not in acts:
        return f"because a sense_act is one of {', '.join(acts)}"
    if not (row.typed or row.was_decided or row.sense_act):
        return "for want of a sense" * (is_written and not row.use_id)
    if not row.target:
        return "for want of a target"
    if not _SHARE.fullmatch(row.act_share):
        return "because an act_share is a number from 0 to 1"
    if row.act_id:
        lacks_name = row.sense_act in (Act.RENAME, Act.LABEL, *WRITTEN) and not row.sense
        return "for want of a sense" * lacks_name
    if Act.EXCLUDE in (fold(row.typed), row.sense_act):
        return f'because "{Act.EXCLUDE}" needs a use_id' * (not row.use_id)
    if row.sense_act and not row.typed:
        return "for want of a name under sense"
    if row.sense_act:
        return "for want of a use_id" * (not row.use_id and row.sense_act != Act.DRAW)
    return "for want of a use_id, an example or a definition" * (not (row.use_id or is_written))


def _saved_place(row: _Row) -> int:
    """The row's place among the saved acts, whose order matters. The user may have sorted them."""
    return int(place) if (place := whole(row.act_row)).isdecimal() else row.number


def _saved(row: _Row) -> Label:
    """Read a row that a page saved. A name typed over the page's outweighs the key beside it."""
    is_retyped = row.sense_act in DECIDING and row.sense != nfc(row.act_name)
    act = Act.EXCLUDE if row.use_id and fold(row.sense) == Act.EXCLUDE else Act(row.sense_act)
    return row.label(act, row.sense * (act != Act.EXCLUDE))._replace(
        source=row.act_from,
        goal="" if is_retyped else row.act_to,
        act_id=row.act_id,
        table=row.act_table,
        was=row.act_was,
        share=float(row.act_share.replace(",", ".") or 0),
        exported=whole(row.act_exported) == "1",
    )


class _Typed:
    """One word's rows that no page has saved."""

    def __init__(self, rows: list[_Row], table: str, complaints: Complaints) -> None:
        self._rows, self._table, self._complaints = rows, table, complaints
        self._numbered = defaultdict[str, list[_Row]](list)
        for row in rows:
            if row.model_sense and row.use_id:
                self._numbered[row.model_sense].append(row)
        self._typical = {number: _typical(group) for number, group in self._numbered.items()}
        ids = sorted((row.use_id, number) for number, rows in self._typical.items() for row in rows)
        self._keys = {number: f"{EXPORTS}{digest(ids)[:8]}.{number}" for number in self._numbered}

    def labels(self) -> list[Label]:
        """The rows as labels. A sense keeps its first spelling, and rows that agree are one act."""
        labels = [label for row in self._rows for label in self._of(row)] + list(self._renames())
        self._point_out_filling()
        if any(label.source or label.goal for label in labels):
            for number, rows in self._typical.items():
                is_odd = all(row.was_decided for row in self._numbered[number])
                labels += [
                    row.label(Act.TYPICAL)._replace(goal=self._keys[number], exported=is_odd)
                    for row in rows
                ]
        spellings: dict[str, str] = {}
        return [
            label._replace(
                sense=spellings.setdefault(fold(label.sense), label.sense),
                act_id=_act_id(label),
                table=self._table,
                typed=True,
            )
            for label in sorted(labels, key=_turn)
        ]

    def _of(self, row: _Row) -> Iterator[Label]:
        was = self._keys.get(row.model_sense, "")
        if Act.EXCLUDE in (fold(row.typed), row.sense_act):
            yield row.label(Act.EXCLUDE)
        elif row.sense_act:
            act = Act.RENAME if row.sense_act == Act.MERGE else Act(row.sense_act)
            yield row.label(act, row.typed)._replace(source=was)
        elif row.was_decided:
            goal = was * (not row.sense_name)
            yield row.label(Act.MOVE, row.sense_name)._replace(goal=goal, exported=True)
        elif row.typed.isdecimal() and was and row.typed != row.sense_name:
            if row.typed in self._keys:
                yield row.label(Act.MOVE)._replace(goal=self._keys[row.typed])
            else:
                why = "no other row has that number, so it names a new sense"
                self._complaints[why].append(row.number)
                yield row.label(Act.LABEL, row.typed)._replace(source=was)
        elif row.typed:
            texts = {Act.LABEL: row.use_id, Act.EXAMPLE: row.example}
            for act, text in (texts | {Act.DEFINITION: row.definition}).items():
                yield from [row.label(act, row.typed)._replace(source=was)] * bool(text)

    def _renames(self) -> Iterator[Label]:
        """Yield a rename for each `sense_name` of a number. Only the run knows the export's own.

        The rarest is likeliest to be typed, so it comes last. A name goes with its decided rows,
        if the user has changed all of those.
        """
        for number, rows in self._numbered.items():
            firsts: dict[str, int] = {}
            for row in rows:
                if row.sense_name and (not row.typed or fold(row.typed) == Act.EXCLUDE):
                    firsts.setdefault(row.sense_name, row.number)
            counts, key = Counter(row.sense_name for row in rows), self._keys[number]
            decided = [row for row in rows if fold(row.source) == "user"]
            for row in decided if not any(row.was_decided for row in decided) else ():
                firsts.pop(row.sense_name, None)
            for name in sorted(firsts, key=counts.__getitem__, reverse=True):
                yield Label(Act.RENAME, name, source=key, exported=True, row=firsts[name])

    def _point_out_filling(self) -> None:
        for number, rows in self._numbered.items():
            names = {fold(row.typed) * (not row.sense_act) for row in rows}
            if len(rows) >= _FILLED_DOWN and len(names) == 1 and names - {"", Act.EXCLUDE}:
                self._complaints[
                    f"every use of sense {number} counts as one that you read and decided. To "
                    "only name the sense, write the name under sense_name instead"
                ] += [row.number for row in rows]


def _turn(label: Label) -> float:
    """A label's place in the order. What an export repeats comes before any new decision."""
    order = list(Act).index
    return order(Act.LABEL) - 0.5 if label.exported and label.act == Act.MOVE else order(label.act)


def _act_id(label: Label) -> str:
    """An id that outlasts other edits of the table, so that what a page undid stays undone."""
    text = label.text * (label.act in WRITTEN)
    number = label.source.partition(".")[2] * (label.act == Act.RENAME)
    return f"t{digest(label.act, fold(label.sense), label.goal, text, number)[:10]}"


def _typical(rows: list[_Row]) -> list[_Row]:
    """Pick one number's typical rows. Those moved out are odd, and sampled ones need no reading."""

    def oddness(row: _Row) -> tuple[bool, bool]:
        is_moved = row.typed.isdecimal() or fold(row.typed) == Act.EXCLUDE
        return is_moved, whole(row.sampled) == "0"

    least = min(map(oddness, rows))
    by_id = {row.use_id: row for row in rows if oddness(row) == least}
    return [by_id[use] for use in typical_of(list(by_id))]
