"""The user's table of senses, which may be an export that they edited."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sensedrift.errors import InputError
from sensedrift.files.sheets import Sheet, column_key
from sensedrift.naming import digest
from sensedrift.records import Label
from sensedrift.spelling import fold, tidy
from sensedrift.stored.tsv import unguarded

EXCLUDE = "exclude"
_KINDS = ("use_id", "example", "definition")
_OURS = {"guessed definition", "clustering", "subsense"}  # columns
_MOST_NAME, _MOST_TEXT = 100, 2000  # characters
_BESIDE = 7  # rows tell which sense a number stands for


class _Row(NamedTuple):
    number: int
    target: str
    sense: str
    use_id: str
    example: str
    definition: str
    model_sense: str
    sense_name: str
    source: str
    sampled: str

    @property
    def says(self) -> str:
        """An export's row that the user had labelled before goes on saying so."""
        if self.sense != self.model_sense:
            return self.sense
        return (self.sense_name or self.sense) if self.sense and fold(self.source) == "user" else ""

    @property
    def moves(self) -> bool:
        """Whether it says the number of one of the export's senses, and no name."""
        return self.says.isdecimal() and bool(self.model_sense) and self.says != self.sense_name


def read_senses(
    sheet: Sheet, warnings: list[str], known: Collection[str] = ()
) -> dict[str, list[Label]]:
    """By target, as it is written there. Earlier tables have made some names `known`."""
    words, left_out = defaultdict(list), defaultdict(list)
    for row in _rows(sheet, warnings):
        if why := _fault(row):
            left_out[why].append(row.number)
        else:
            words[row.target].append(row)
    found = {target: list(_labels(rows, sheet.path.name)) for target, rows in words.items()}
    for target, rows in words.items():
        moved = {label.text for label in found[target] if label.beside}
        if lost := [row.number for row in rows if row.moves and row.use_id not in moved]:
            left_out["no other row has that number, so it names a new sense"] += lost
        if renamed := list(_renamed(rows, known)):
            left_out['only the sense_name is edited. Write the name under "sense"'] += renamed
    warnings += [f"{sheet.path.name}, {listed(own)}: {why}." for why, own in left_out.items()]
    return {target: labels for target, labels in found.items() if labels}


def listed(rows: list[int]) -> str:
    more = f" and {len(rows) - 20:,} more" * (len(rows) > 20)
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, sorted(rows)[:20]))}{more}"


def _rows(sheet: Sheet, warnings: list[str]) -> Iterator[_Row]:
    keys = list(map(column_key, _Row._fields[1:]))
    for place, (number, record) in enumerate(sheet.records(["sense", "target"], keys)):
        if not place and "model sense" not in record and record.keys() & _OURS:
            warnings.append(
                f"{sheet.path.name} has no column model_sense, so every row counts as your label. "
                "Keep that column of an export, or empty the cells that you did not decide."
            )
        for needed in (["target"], ["sense"], _KINDS):
            if not record.keys() & set(map(column_key, needed)):
                raise InputError(
                    f"{sheet.path}: no column is called {' or '.join(needed)}. Its columns are: "
                    f"{', '.join(record):.100}."
                )
        cells = (" ".join(unguarded(record.get(key, "")).split()) for key in keys)
        row = _Row(number, *cells)
        if len(row.sense) > _MOST_NAME or max(len(row.example), len(row.definition)) > _MOST_TEXT:
            raise sheet.error(
                number,
                f"a sense's name can have {_MOST_NAME} characters, and an example or a definition "
                f"{_MOST_TEXT:,}.",
            )
        sense, before = (_whole(tidy(cell)) for cell in (row.sense, row.model_sense))
        yield row._replace(target=tidy(row.target), sense=sense, model_sense=before)


def _whole(cell: str) -> str:
    """A column of numbers with a gap in it is often saved as 1.0, 2.0, …"""
    return cell[:-2] if cell[-2:] in (".0", ",0") and cell[:-2].isdecimal() else cell


def _fault(row: _Row) -> str:
    if not row.says:
        has_text = (row.example or row.definition) and not row.use_id
        return "not used, for want of a sense" if has_text else ""
    if not row.target:
        return "not used, for want of a target"
    if fold(row.says) == EXCLUDE and not row.use_id:
        return f'not used, because "{EXCLUDE}" needs a use_id'
    if not (row.use_id or row.example or row.definition):
        return "not used, for want of a use_id, an example or a definition"
    return ""


def _renamed(rows: list[_Row], known: Collection[str]) -> Iterator[int]:
    """In an export, all rows of one number have one name, which some label gave."""
    given = set(map(fold, [*known, *(row.says for row in rows)]))
    names = defaultdict[str, Counter[str]](Counter)
    for row in rows:
        names[row.model_sense][row.sense_name] += 1
    for row in rows:
        if row.model_sense and row.sense_name and not row.says:
            ((usual, _),) = names[row.model_sense].most_common(1)
            yield from [row.number] * (row.sense_name != usual or fold(usual) not in given)


def _labels(rows: list[_Row], file: str) -> Iterator[Label]:
    """An export's numbers change from run to run, so one stands for some rows that had it."""
    having = defaultdict(list)
    for row in sorted(
        rows, key=lambda row: (row.sampled == "0", bool(row.says), digest(row.use_id))
    ):
        if row.model_sense and row.use_id and not (row.moves or fold(row.says) == EXCLUDE):
            having[row.model_sense].append(row)
    for row in (row for row in rows if row.says):
        place, others = f"{file}, row {row.number}", having[row.says][:_BESIDE] if row.moves else []
        if fold(row.says) == EXCLUDE:
            yield Label(None, "use_id", row.use_id, place)
        elif others and row.use_id:
            beside = tuple(own.use_id for own in others if own.sampled == others[0].sampled)
            yield Label(row.says, "use_id", row.use_id, place, beside)
        else:
            texts = zip(_KINDS, (row.use_id, row.example, row.definition), strict=True)
            yield from (Label(row.says, kind, text, place) for kind, text in texts if text)
