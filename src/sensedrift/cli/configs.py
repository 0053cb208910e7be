"""The configs that commands write: a preset's copy, and that of a comparison."""

import os
import re
from itertools import islice
from pathlib import Path
from typing import Any

from sensedrift.errors import InputError, suggestion
from sensedrift.layout import DEMO, PIPELINE

PRESETS = {file.stem: file for file in sorted(PIPELINE.glob("resources/presets/*.yaml"))}
PRESETS |= {"starter": PIPELINE / "config" / "config.yaml", "demo": DEMO}


def copy_preset(name: str, path: Path) -> None:
    if name.lower() not in PRESETS:
        raise InputError(f'there is no preset "{name}". {suggestion(name, PRESETS)}')
    if path.exists():
        raise InputError(f"{path} is already there. Move it, or choose another --directory.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(PRESETS[name.lower()].read_bytes())


def comparison(old: Path, new: Path, targets: list[str], encoding: str | None) -> dict[str, Any]:
    """Make a comparison's config. `targets` are words, lists with commas, or one file of words."""
    for path in (old, new):
        if not path.exists():
            hint = " Give the two paths before --targets." * (len(targets) > 1)
            raise InputError(f"{path} does not exist.{hint}")
    if (kind := _format_of(old)) != (other := _format_of(new)):
        raise InputError(f"{old} has the format {kind}, and {new} {other}. Give two of one kind.")
    paths = {"old": old.resolve(), "new": new.resolve()}
    data = {"format": kind, "paths": paths} | ({"encoding": encoding} if encoding else {})
    return {"data": data, "targets": _targets(targets)}


def _targets(given: list[str]) -> dict[str, Path] | str | list[str]:
    if len(given) == 1 and (os.path.isfile(given[0]) or _looks_like_a_file(given[0])):  # noqa: PTH113 (Path raises for a long list)
        return {"path": Path(given[0]).resolve()}
    words = [word.strip() for text in given for word in re.split("[,;]", text) if word.strip()]
    return "discover" if words in ([], ["discover"]) else words


def _looks_like_a_file(name: str) -> bool:
    return name.lower().endswith((".txt", ".csv", ".tsv", ".xlsx"))


def _format_of(path: Path) -> str:
    """Choose the format that reads most of a path's bytes, of those that need no settings."""
    from sensedrift.config.formats import FORMATS
    from sensedrift.text.files.alto import holds_alto
    from sensedrift.text.files.opening import content_suffix

    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    files = [file for file in files if not file.name.lower().startswith("metadata.")] or files

    def size(kind: str) -> tuple[int, int]:
        sizes = [f.stat().st_size for f in files if content_suffix(f) in FORMATS[kind].suffixes]
        return sum(sizes), len(sizes)

    kind = max(("text", "table", "conllu", "tei"), key=size)
    xml = (file for file in files if content_suffix(file) == ".xml")
    return "alto" if kind == "tei" and any(map(holds_alto, islice(xml, 20))) else kind
