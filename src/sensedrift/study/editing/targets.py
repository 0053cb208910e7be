"""Add a word, remove one or have it counted, by the table of words beside the config."""

from pathlib import Path

from sensedrift.config.sources import Target
from sensedrift.spelling import fold, match_names
from sensedrift.study.editing.files import Edits, Rows, as_table
from sensedrift.study.planning.edits import VERSION, Change, read_word_edits, saved_rows, words_file
from sensedrift.study.planning.plan import Plan
from sensedrift.text.language.text import CAPITALISES_NOUNS

_COLUMNS = ["target", "change", *(key for key in Target.model_fields if key != "name"), "version"]


def listed_as(target: Target, plan: Plan) -> Target | None:
    """Find the target that is this word."""
    return next((t for t in plan.targets if _is_spelled(t.name, target, plan)), None)


def as_formerly(config: Path, target: Target, plan: Plan) -> Target:
    """Spell a word as the config does, if it was removed. Its sample and labels go by that."""
    edits = read_word_edits(config).values()
    names = [edit.target.name for edit in edits if edit.change == Change.REMOVE]
    same = [name for name in names if _is_spelled(name, target, plan)]
    same += match_names([target.name], names).values() if plan.config.ready_made else []
    return target.model_copy(update={"name": same[0]}) if same else target


def with_change(config: Path, change: Change, target: Target) -> Edits:
    """Add a row, in place of any that says the same.

    A word without keys undoes a removal. One with keys takes the removed word's place.
    """
    is_return = change == Change.ADD and target.is_bare
    rows = _without(config, target.name, change, *[Change.REMOVE] * is_return)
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


def _is_spelled(name: str, target: Target, plan: Plan) -> bool:
    """Letter case counts only where it tells words apart."""
    by_case = target.case_sensitive or plan.config.language in CAPITALISES_NOUNS
    return name == target.name if by_case else fold(name) == fold(target.name)
