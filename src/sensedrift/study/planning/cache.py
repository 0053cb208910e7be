"""Which cache a study shares with others, if any."""

import os
from itertools import chain
from pathlib import Path

from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.store.files import recall_json

_CLAIMS = f"studies/*-{'[0-9a-f]' * 10}/claims.txt"


def settle_cache(config: Config, *, writing: bool) -> Path | None:
    """The folder that is named as the cache. One with only other people's files is refused."""
    if not (named := config.compute.cache or os.environ.get("SENSEDRIFT_CACHE")):
        return None
    folder = Path(named).expanduser().resolve()
    key = "compute.cache" if config.compute.cache else "SENSEDRIFT_CACHE"
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir() or (writing and not os.access(nearest, os.W_OK)):
        raise InputError(f"{key}: {nearest} is no folder that you can write to.")
    if any(map(_holds_files, folder.glob("[!.]*"))) and not _is_cache(folder):
        raise InputError(f"{key}: {folder} holds other files. Name a folder of its own.")
    return folder


def _is_cache(folder: Path) -> bool:
    memos = chain([folder / "checksums.json"], folder.glob("survey/*.json"))
    return any(map(recall_json, memos)) or any(folder.glob(_CLAIMS))


def _holds_files(path: Path) -> bool:
    return any(map(Path.is_file, chain([path], path.rglob("[!.]*"))))
