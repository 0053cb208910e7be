"""What an open study saved beside a config. Every plan from that config takes it in."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sensedrift.config.change import Discovery, Occurrences
from sensedrift.config.loading import checked
from sensedrift.config.schema import Config
from sensedrift.config.sources import Target, TextFile
from sensedrift.errors import suggestion
from sensedrift.layout import SENSES, WORDS
from sensedrift.spelling import fold, match_names
from sensedrift.store.tsv import unguarded
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import target_in

VERSION = 1


class Change(StrEnum):
    ADD = "add"
    REMOVE = "remove"  # a target of the config's
    DISCOVER = "discover"  # Add it from discovery's ranking.
    COUNT = "count"  # Give its every occurrence a sense.


class WordEdit(NamedTuple):
    change: Change
    target: Target


def words_file(config: Path) -> Path:
    return config.with_suffix(WORDS).resolve()


def senses_file(config: Path) -> Path:
    return config.with_suffix(SENSES).resolve()


def saved_rows(path: Path) -> dict[int, dict[str, str]]:
    """Read either file's rows, by their numbers. The user may have edited it."""
    records = Sheet(path, None, "").records(["target"]) if path.exists() else ()
    return {n: {key: unguarded(cell) for key, cell in row.items()} for n, row in records}


def read_word_edits(config: Path) -> dict[int, WordEdit]:
    """Read the edits of the words, by their rows. A row that names no change adds its word."""
    sheet, edits = Sheet(words_file(config), None, "targets"), {}
    for number, row in saved_rows(words_file(config)).items():
        if row.get("version", "").strip().removesuffix(".0") not in ("", str(VERSION)):
            raise sheet.error(number, "a newer sensedrift wrote it. Upgrade to read it.")
        if (change := fold(row.get("change", "")) or Change.ADD) not in list(Change):
            raise sheet.error(number, f'unknown change "{change}". {suggestion(change, Change)}')
        edits[number] = WordEdit(Change(change), target_in(row, "target", sheet, number))
    return edits


def with_edits(config: Config, path: Path) -> Config:
    """Give the config the corrections beside it, and the words to discover and to count."""
    edits, keys = read_word_edits(path).values(), dict[str, object]()
    if saved_rows(table := senses_file(path)):
        keys["senses"] = [*config.senses, TextFile(path=table)]
    if words := _named(edits, Change.DISCOVER):
        discovery = config.discovery or Discovery(count=0)
        keys["discovery"] = discovery.model_copy(update={"words": [*discovery.words, *words]})
    counting = config.occurrences
    if (words := _named(edits, Change.COUNT)) and not (counting and not counting.targets):
        counting = counting or Occurrences(
            model=None if config.has_transformer else config.primary_model
        )
        keys["occurrences"] = counting.model_copy(update={"targets": [*counting.targets, *words]})
    return checked(Config, config.model_copy(update=keys), path, None) if keys else config


def edited_targets(listed: list[Target], path: Path, warnings: list[str]) -> list[Target]:
    """Remove targets, and add others. A word that stays in the config keeps its keys there."""
    edits, table = read_word_edits(path).values(), words_file(path).name
    unwanted = _named(edits, Change.REMOVE)
    removed = match_names(unwanted, [target.name for target in listed])
    if removed:
        warnings.append(f"{table} removes the config's {', '.join(sorted(removed.values()))}.")
    if unknown := [name for name in unwanted if name not in removed]:
        warnings.append(f"{table} removes {', '.join(unknown)}, which the config does not list.")
    kept = [target for target in listed if target.name not in removed.values()]
    names = {target.name for target in kept}
    return [*kept, *(t for change, t in edits if change == Change.ADD and t.name not in names)]


def _named(edits: Iterable[WordEdit], change: Change) -> list[str]:
    return [edit.target.name for edit in edits if edit.change == change]
