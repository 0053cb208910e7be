"""What an open study saved beside a config. Every plan from that config takes it in."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sensedrift.config.change import Discovery, Occurrences
from sensedrift.config.loading import checked
from sensedrift.config.rivals import Rivals
from sensedrift.config.schema import Config
from sensedrift.config.section import MAX_WORD
from sensedrift.config.sources import Target, TextFile
from sensedrift.errors import suggestion
from sensedrift.layout import JUDGMENTS, RIVALS, SENSES, WORDS
from sensedrift.spelling import fold, match_names, tidy, whole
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


def judgments_file(config: Path) -> Path:
    return config.with_suffix(JUDGMENTS).resolve()


def rivals_file(config: Path) -> Path:
    return config.with_suffix(RIVALS).resolve()


def saved_rows(path: Path) -> dict[int, dict[str, str]]:
    """Read any of these files' rows, by their numbers. The user may have edited it."""
    records = Sheet(path, None, "").records(["target"]) if path.exists() else ()
    return {n: {key: unguarded(cell) for key, cell in row.items()} for n, row in records}


def read_word_edits(config: Path) -> dict[int, WordEdit]:
    """Read the edits of the words, by their rows. A row that names no change adds its word."""
    sheet, edits = Sheet(words_file(config), None, "targets"), {}
    for number, row in saved_rows(words_file(config)).items():
        _refuse_newer(row, sheet, number)
        if (change := fold(row.get("change", "")) or Change.ADD) not in list(Change):
            raise sheet.error(number, f'unknown change "{change}". {suggestion(change, Change)}')
        edits[number] = WordEdit(Change(change), target_in(row, "target", sheet, number))
    return edits


def with_edits(config: Config, path: Path) -> Config:
    """Give the config the tables beside it, and the words to discover and to count."""
    edits, keys = read_word_edits(path).values(), dict[str, object]()
    if saved_rows(table := senses_file(path)):
        keys["senses"] = [*config.senses, TextFile(path=table)]
    if saved_rows(table := judgments_file(path)):
        keys["judgments"] = [*config.judgments, TextFile(path=table)]
    if saved_rows(table := rivals_file(path)):
        keys["rivals"] = _with_rivals(config.rivals, table)
    if words := _named(edits, Change.DISCOVER):
        discovery = config.discovery or Discovery(count=0)
        keys["discovery"] = discovery.model_copy(update={"words": [*discovery.words, *words]})
    if words := _named(edits, Change.COUNT):
        keys["occurrences"] = counting_also(config, words)
    return checked(Config, config.model_copy(update=keys), path, None) if keys else config


def counting_also(config: Config, words: list[str]) -> Occurrences | None:
    """Give the config's `occurrences` with these words among those that are counted."""
    if not words or (config.occurrences and not config.occurrences.targets):
        return config.occurrences
    model = None if config.has_transformer else config.primary_model
    counting = config.occurrences or Occurrences(model=model)
    return counting.model_copy(update={"targets": [*counting.targets, *words]})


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


def _with_rivals(listed: dict[str, Rivals], path: Path) -> dict[str, Rivals]:
    """Add the table's rivals. Its senses of a word take the place of the config's."""
    sheet, added = Sheet(path, None, "rivals"), dict[str, Rivals]()
    spellings = {fold(name): name for name in listed}
    for number, row in saved_rows(path).items():
        _refuse_newer(row, sheet, number)
        name, word, sense = (tidy(row.get(key, "")) for key in ("comparison", "target", "sense"))
        if not (name and word) or max(map(len, (name, word, sense))) > MAX_WORD:
            raise sheet.error(
                number, f"give a comparison and a target, of up to {MAX_WORD} letters."
            )
        rivals = added.setdefault(spellings.setdefault(fold(name), name), {})
        senses = [sense] * (fold(sense) not in ("", "all"))
        if word in rivals and bool(senses) != bool(rivals[word]):
            raise sheet.error(number, f'"{word}" is there both whole and by a sense. Keep one.')
        rivals[word] = rivals.get(word, []) + senses
    return listed | {name: listed.get(name, {}) | rivals for name, rivals in added.items()}


def _refuse_newer(row: dict[str, str], sheet: Sheet, number: int) -> None:
    if whole(row.get("version", "").strip()) not in ("", str(VERSION)):
        raise sheet.error(number, "a newer sensedrift wrote it. Upgrade to read it.")


def _named(edits: Iterable[WordEdit], change: Change) -> list[str]:
    return [edit.target.name for edit in edits if edit.change == change]
