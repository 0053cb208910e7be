"""Add a target to a config or its list, or take one out. `names` are those that it has now."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

from sensedrift.config.loading import load_config, parsed
from sensedrift.config.rewriting import with_value
from sensedrift.config.sources import Target, TargetFile
from sensedrift.errors import InputError
from sensedrift.spelling import tidy
from sensedrift.study.editing.files import Edits, first_right, lines_of, text_of
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import read_targets


def with_target(config: Path, names: list[str], target: Target) -> Edits:
    if isinstance(given := load_config(config).targets, TargetFile):
        lines = lines_of(given)
        ending, quoted = lines[-1].removeprefix(lines[-1].rstrip("\r\n")), f'"{target.name}"'
        cells = product([target.name, quoted], range(9), "\t,;")
        drafts = ([*lines, separator * gap, name, ending] for name, gap, separator in cells)
        return _list_edits(given, drafts, [*_listed(given), target])
    text, item = text_of(config), target.model_dump(exclude_defaults=True)
    written = parsed(text)
    if str(written.get("targets")).lower() == "discover" and not written.get("discovery"):
        text = with_value(text, "discovery", {}, config)
    items = [*(written["targets"] if given else names), item if len(item) > 1 else target.name]
    return {config: with_value(text, "targets", items, config).encode()}


def without_target(config: Path, names: list[str], name: str) -> Edits:
    if name not in names:
        raise InputError(f'"{name}" is planted or discovered. Change that in {config}.')
    if len(names) == 1:
        raise InputError(f'"{name}" is the only target that is listed. Add another first.')
    if isinstance(given := load_config(config).targets, TargetFile):
        lines = lines_of(given)
        drafts = (lines[:n] + lines[n + 1 :] for n, line in enumerate(lines) if name in tidy(line))
        return _list_edits(
            given, drafts, [target for target in _listed(given) if target.name != name]
        )
    text = text_of(config)
    items = parsed(text)["targets"] if given else list(names)  # Else they are the data's own.
    while gone := [n for n, item in enumerate(items) if Target.model_validate(item).name == name]:
        del items[gone[0]]
        text = with_value(text, "targets", items, config)
    return {config: text.encode()}


def _list_edits(file: TargetFile, drafts: Iterable[list[str]], wanted: list[Target]) -> Edits:
    if edits := first_right(file, drafts, lambda sheet: read_targets(sheet, []) == wanted):
        return edits
    raise InputError(
        f"{file.path}: a study can only add or remove a line that has a word without keys. "
        "Make this change in the file."
    )


def _listed(file: TargetFile) -> list[Target]:
    return read_targets(Sheet(file.path, file.encoding, "targets"), [])
