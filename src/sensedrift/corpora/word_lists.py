"""Target lists and gold files."""

import math
import re
from collections.abc import Iterator

from pydantic import ValidationError

from sensedrift.config.sources import Target
from sensedrift.corpora.sheets import Row, Sheet, column_key
from sensedrift.errors import InputError
from sensedrift.spelling import tidy

_NAME_COLUMNS = ("target", "targets", "name", "word", "words", "lemma", "lemmas")
_OPTION_COLUMNS = {"forms": "forms", "pos": "pos", "case sensitive": "case_sensitive"}
_SPACED = re.compile(r".* -?\d,\d+")
_TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


def read_targets(sheet: Sheet, warnings: list[str]) -> list[Target]:
    """A target a line, or a table with the columns target, forms, pos and case_sensitive."""
    rows = list(_filled_rows(sheet))
    top = next((i for i, (_, cells) in enumerate(rows[:10]) if _is_header(cells)), None)
    header = ["target"] if top is None else list(map(column_key, rows[top][1]))
    if top:
        warnings.append(_skipped(sheet, rows[:top]))
    name_column = next(key for key in header if key in _NAME_COLUMNS)
    targets = []
    for number, cells in rows[0 if top is None else top + 1 :]:
        if len(cells) > len(header):
            raise sheet.error(
                number, "more cells than columns. Write one target a line, or add a header row."
            )
        record = dict(zip(header, cells, strict=False))
        given: dict[str, object] = {"name": record.get(name_column, "")}
        for column, key in _OPTION_COLUMNS.items():
            if value := record.get(column):
                forms = list(filter(str.strip, re.split("[,;|]", value)))
                given[key] = forms if key == "forms" else value.lower()
        try:
            targets.append(Target.model_validate(given))
        except ValidationError as error:
            problem = error.errors()[0]
            raise sheet.error(number, f"{problem['loc'][0]}: {problem['msg']}") from None
    if not targets:
        raise InputError(f"{sheet.path} lists no targets.")
    return targets


def _is_header(cells: list[str]) -> bool:
    # Alone on its line, "word" or "name" is more likely a target than a header.
    names = _NAME_COLUMNS if len(cells) > 1 else ("target", "targets")
    return any(column_key(cell) in names for cell in cells)


def read_gold(sheet: Sheet, task: str, warnings: list[str]) -> dict[str, float]:
    """A target and its value on each line. `task` is "graded" or "binary"."""
    rows = list(_filled_rows(sheet))
    if all(len(cells) == 1 or _SPACED.fullmatch(",".join(cells)) for _, cells in rows):
        # Spaces separate the columns, so any comma is a decimal one.
        rows = [(number, ",".join(cells).rsplit(maxsplit=1)) for number, cells in rows]
    first = next((i for i, row in enumerate(rows) if _number(row[1][1:]) is not None), None)
    if first is None:
        raise InputError(f"{sheet.path}: no line has just a target and a number.")
    if first:
        warnings.append(_skipped(sheet, rows[:first]))
    gold: dict[str, float] = {}
    for number, (target, *cells) in rows[first:]:
        value = _number(cells)
        if value is None or not target:
            line = " ".join([target, *cells])
            raise sheet.error(number, f'expected a target and one number, not "{line:.80}".')
        if task == "binary" and value not in (0, 1):
            raise sheet.error(number, f"binary gold is 0 or 1, not {cells[0]}.")
        if gold.setdefault(target, value) != value:
            raise sheet.error(number, f'"{target}" already has another value.')
    return gold


def _filled_rows(sheet: Sheet) -> Iterator[Row]:
    for number, cells in sheet.rows(lambda top: sum(len(cells) > 1 for cells in top)):
        cells = list(map(tidy, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith(("# ", "sep=")):
            yield number, cells


def _number(cells: list[str]) -> float | None:
    if len(cells) != 1:
        return None
    text = cells[0].lower().replace(",", ".").replace("−", "-")
    try:
        value = _TRUTH[text] if text in _TRUTH else float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _skipped(sheet: Sheet, rows: list[Row]) -> str:
    lines = "; ".join(" ".join(cells) for _, cells in rows)
    return f'{sheet.path.name}: took "{lines:.200}" at the top for a heading.'
