"""Drop what the cache holds that no study's present results need."""

import re
from contextlib import nullcontext
from pathlib import Path

from safetensors import SafetensorError, safe_open

from sensedrift.errors import InputError
from sensedrift.layout import CACHE, LAST_RUN, RECORD
from sensedrift.store.cache import CLAIMS, SCRATCH, STUDIES, Cache, key_in
from sensedrift.store.files import from_metadata, read_header, read_json, recall_json, replacing
from sensedrift.store.manifests import Work, remove
from sensedrift.store.permissions import open_to_group
from sensedrift.store.upgrades import FORMER_ENTRIES

_ENTRY = re.compile(r"[0-9a-f]{32}(-[0-9a-f]{32})?(\.parquet|\.safetensors|\.json)?")


def clean(root: Path, *, dry_run: bool) -> tuple[int, int]:
    """Drop unused entries, and give their number and bytes. Runs must be kept out meanwhile."""
    if not any(Work(root).manifests.values()):
        raise InputError("no job has finished in this folder, so what is in use is not known.")
    last_used = recall_json(root / LAST_RUN).get("cache")
    folders = dict.fromkeys([root / CACHE, last_used or root / CACHE])
    count = size = 0
    for cache in (Cache(root, folder) for folder in folders if Path(folder).is_dir()):
        claimed = not dry_run and (cache.folder / STUDIES).exists()
        with cache.lock("claims") if claimed else nullcontext():
            entries = _entries(cache.folder)
            kept = _needed_by(root, entries)
            wanted = kept | _claims_of_others(cache)
            home = cache.folder.resolve()
            if cache.is_shared and home.parts[-2:] == CACHE.parts:  # Its owner claims nothing.
                wanted |= _needed_by(home.parents[1], entries)
            unused = [path for path in entries if key_in(path) not in wanted] + _scratch(cache)
            count, size = count + len(unused), size + sum(map(_bytes_in, unused))
            if not dry_run:
                _release(cache, kept)
                for path in unused:
                    remove(path)
    return count, size


def _needed_by(root: Path, entries: list[Path]) -> set[str]:
    """Give the keys in use, and all since the last whole run: an interrupted one needs those."""
    finished = (root / RECORD).stat().st_mtime if (root / RECORD).exists() else 0
    jobs = filter(None, Work(root).manifests.values())
    used = (Path(entry) for job in jobs for entry in job.all_entries)
    return set(map(key_in, [*used, *(path for path in entries if path.stat().st_mtime > finished)]))


def _entries(folder: Path) -> list[Path]:
    """The entries that we wrote, and nothing else that lies in the cache."""
    paths = (*folder.glob("*/*"), *folder.glob(FORMER_ENTRIES))
    return [path for path in paths if _ENTRY.fullmatch(path.name) and _is_entry(path)]


def _is_entry(path: Path) -> bool:
    """Whether it bears our mark inside. A user's own files can be named after checksums too."""
    try:
        if path.is_dir():
            read_json(path / "manifest.json")
        elif path.suffix == ".safetensors":
            with safe_open(path, "numpy") as file:
                from_metadata(file.metadata(), path)
        elif path.suffix == ".parquet":
            read_header(path)
        else:
            return path.parent.name == "jobs" and "entries" in read_json(path)
    except (InputError, SafetensorError, OSError, ValueError, LookupError, TypeError):
        return False
    return not path.is_symlink()


def _scratch(cache: Cache) -> list[Path]:
    """List the half-written entries, but not those that another study may be writing."""
    if cache.is_shared:
        return list(cache.study_folder.glob(SCRATCH))
    return [path for path in cache.folder.rglob(SCRATCH) if path.parents[1].name != STUDIES]


def _claims_of_others(cache: Cache) -> set[str]:
    others = (path for path in cache.folder.glob(f"{STUDIES}/*") if path != cache.study_folder)
    files = (folder / CLAIMS for folder in others)
    texts = (file.read_text("ascii", "replace") for file in files if file.is_file())
    return {key for text in texts for key in text.split()}


def _release(cache: Cache, kept: set[str]) -> None:
    if (file := cache.study_folder / CLAIMS).exists():
        claims = kept.intersection(file.read_text("ascii").split())
        with open_to_group(cache.folder), replacing(file) as scratch:
            scratch.write_text("".join(f"{key}\n" for key in sorted(claims)), "ascii")


def _bytes_in(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
