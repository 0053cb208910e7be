"""Which cache a study shares with others, if any."""

import os
from pathlib import Path

from sensedrift.config.schema import Config
from sensedrift.errors import InputError

_OURS = ("checksums.json", "studies", "survey")


def settle_cache(config: Config) -> Path | None:
    """`clean` deletes in it, so it must be no folder that holds other things."""
    if not (named := config.compute.cache or os.environ.get("SENSEDRIFT_CACHE")):
        return None
    folder = Path(named).expanduser().resolve()
    key = "compute.cache" if config.compute.cache else "SENSEDRIFT_CACHE"
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{key}: {nearest} is no folder that you can write to.")
    if any(folder.glob("[!.]*")) and not any((folder / name).exists() for name in _OURS):
        raise InputError(f"{key}: {folder} holds other files. Name a folder of its own.")
    return folder
