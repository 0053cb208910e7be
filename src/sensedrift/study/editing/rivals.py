"""Put a word or its sense into a comparison, or take it out, by the table beside the config."""

from pathlib import Path

from sensedrift.errors import InputError
from sensedrift.spelling import fold, match_names
from sensedrift.study.editing.files import Edits, Rows, as_table
from sensedrift.study.planning.edits import VERSION, rivals_file, saved_rows

_COLUMNS = ["comparison", "target", "sense", "version"]


def with_rivals(config: Path, name: str, senses: dict[str, str]) -> Edits:
    """Add each word's sense. An empty one is the whole word, which excludes its senses."""
    rows = list(saved_rows(rivals_file(config)).values())
    for word, sense in senses.items():
        new = {"comparison": name, "target": word, "sense": sense, "version": str(VERSION)}
        same = "", "all", fold(sense)
        gone = [
            r for r in _rows_of(rows, name, word) if not sense or fold(r.get("sense", "")) in same
        ]
        rows = [*(row for row in rows if row not in gone), new]
    return as_table(rivals_file(config), _COLUMNS, rows)


def without_rival(config: Path, name: str, word: str) -> Edits:
    rows = list(saved_rows(rivals_file(config)).values())
    if not (gone := _rows_of(rows, name, word)):
        raise InputError(
            f'the config itself lists "{word:.100}" there. Take it out of {config.name}.'
        )
    return as_table(rivals_file(config), _COLUMNS, [row for row in rows if row not in gone])


def _rows_of(rows: Rows, name: str, word: str) -> Rows:
    return [
        r
        for r in rows
        if fold(r["comparison"]) == fold(name) and match_names([r["target"]], [word])
    ]
