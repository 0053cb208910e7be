"""Add a word, remove one or have it counted, by the table of words beside the config."""

from collections.abc import Callable
from pathlib import Path

from sensedrift.config.sources import Target
from sensedrift.spelling import fold
from sensedrift.study.editing.files import Edits, Rows, as_table
from sensedrift.study.planning.edits import VERSION, Change, read_word_edits, saved_rows, words_file
from sensedrift.study.planning.plan import Plan
from sensedrift.text.language.text import CAPITALISES_NOUNS

_COLUMNS = ["target", "change", *(key for key in Target.model_fields if key != "name"), "version"]


def listed_as(target: Target, plan: Plan) -> Target | None:
    """Find the target that is this word. Letter case counts only where it tells words apart."""
    by_case = target.case_sensitive or plan.config.language in CAPITALISES_NOUNS
    spelled: Callable[[str], str] = str if by_case else fold
    return next((t for t in plan.targets if spelled(t.name) == spelled(target.name)), None)


def with_change(config: Path, change: Change, target: Target) -> Edits:
    """Add a row, in place of any that says the same or the opposite."""
    rows = _without(config, target.name, change, *[Change.REMOVE] * (change == Change.ADD))
    return as_table(words_file(config), _COLUMNS, [*rows, _row(change, target)])


def without_change(config: Path, change: Change, name: str) -> Edits:
    return as_table(words_file(config), _COLUMNS, _without(config, name, change))


def without_target(config: Path, name: str) -> Edits:
    """Drop the word's rows. If the config lists it, it is then still a target."""
    return as_table(words_file(config), _COLUMNS, _without(config, name, *Change))


def _without(config: Path, name: str, *changes: Change) -> Rows:
    edits, rows = read_word_edits(config), saved_rows(words_file(config))
    return [
        rows[n] for n, e in edits.items() if not (e.target.name == name and e.change in changes)
    ]


def _row(change: Change, target: Target) -> dict[str, str]:
    keys = target.model_dump(exclude_defaults=True, exclude={"name"}).items()
    cells = {key: "|".join(value) if key == "forms" else str(value) for key, value in keys}
    return {"target": target.name, "change": change, **cells, "version": str(VERSION)}
