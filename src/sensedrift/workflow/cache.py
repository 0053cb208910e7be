"""The keyed cache. It is no declared output, so Snakemake never deletes finished work."""

import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from sensedrift.storage import read_json, read_label, write_json

_MANIFEST = "manifest.json"


def link(source: Path | str, destination: Path | str) -> None:
    Path(destination).parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, destination)
    except OSError:  # The disk has no hard links.
        shutil.copyfile(source, destination)


def whole_file(path: Path) -> bool:
    """A Parquet file ends with its metadata, so one that was cut short has none."""
    try:
        return bool(read_label(path))
    except (OSError, ValueError):
        return False


def whole_folder(folder: Path) -> bool:
    try:
        return bool(read_json(folder / _MANIFEST)["sizes"] == _sizes(folder))
    except (OSError, ValueError):
        return False


def folder_key(folder: Path) -> str:
    return str(read_json(folder / _MANIFEST)["key"])


def build_folder(entry: Path, build: Callable[[Path], object], *, replace: bool) -> None:
    """Build the entry aside, and move it into place once it is complete."""
    scratch = entry.with_name(f".{uuid.uuid4().hex}.tmp")
    scratch.mkdir(parents=True)
    try:
        build(scratch)
        write_json({"key": entry.name, "sizes": _sizes(scratch)}, scratch / _MANIFEST)
        if replace:
            shutil.rmtree(entry, ignore_errors=True)
        try:
            scratch.rename(entry)
        except OSError:
            if not whole_folder(entry):  # Else a job with the same key was quicker.
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sizes(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != _MANIFEST)
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
