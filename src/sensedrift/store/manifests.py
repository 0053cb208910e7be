"""What each finished job made, and from what. Its folder in `results/work` holds that.

Snakemake knows only the folder's flag, so that the next job can keep the words that are still
right. The manifests show what is damaged or out of date, and which cache entries are in use.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from sensedrift.errors import DamageError
from sensedrift.layout import ADAPTERS, RESULTS, WORK
from sensedrift.naming import digest
from sensedrift.store.files import recall_json, sha256, write_json
from sensedrift.store.folders import PUBLISHED, File, Files, Folder, Name

MANIFEST, DONE = ".manifest.json", ".done"
_ALWAYS_READ = 2**30  # bytes. Of a larger folder, only the Parquet files are hashed again.


class Checksums:
    """A job's checksums of files. Bytes that several links share are read once."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, ...], str] = {}

    def of(self, file: Path) -> str:
        status = file.stat()
        stamp = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
        if stamp not in self._known:
            self._known[stamp] = sha256(file)
        return self._known[stamp]

    def within(self, folder: Path) -> dict[str, str]:
        return {name: self.of(folder / name) for name in sorted(stamps_in(folder))}

    def folder(self, path: Path) -> Folder:
        return Folder(path, {n: File(path / n, c) for n, c in self.within(path).items()})


class Stamp(NamedTuple):
    checksum: str
    size: int
    mtime: int
    name: Name | None = None  # of the word whose file it is
    entry: str | None = None  # in the cache


class Manifest(BaseModel):
    """What a job made, and from what. Its paths start from the run's folder."""

    settings: Path
    inputs: dict[Path, str]  # their digests
    named: dict[str, list[Path]] = {}  # the same folders, by their names in the rule
    files: dict[str, Stamp]
    entries: list[Path]  # of the cache, beside those of single files
    memo: dict[str, list[str]] = {}  # each word's files, by the key of all that they depend on

    def folder(self, path: Path) -> Folder:
        files = self.files.items()
        return Folder(path, {n: File(path / n, s.checksum, s.name) for n, s in files})

    def recall(self, path: Path) -> dict[str, Files]:
        """Give the memo's words whose files in the folder are untouched."""
        files, now = self.folder(path).files, stamps_in(path)
        return {
            key: {name: files[name] for name in names}
            for key, names in self.memo.items()
            if all(now.get(name) == self.files[name][1:3] for name in names)
        }

    @cached_property
    def digest(self) -> str:
        return digest({name: stamp.checksum for name, stamp in self.files.items()})

    @property
    def size(self) -> int:
        return sum(stamp.size for stamp in self.files.values())

    @property
    def all_entries(self) -> list[str]:
        return [*map(str, self.entries), *(s.entry for s in self.files.values() if s.entry)]

    @property
    def published(self) -> dict[str, str]:
        """The checksums of the copies that users see."""
        return {
            f"{RESULTS}{name.removeprefix(PUBLISHED)}": stamp.checksum
            for name, stamp in self.files.items()
            if name.startswith(f"{PUBLISHED}/")
        }

    def write(self, folder: Path) -> None:
        write_json(self.model_dump(mode="json"), folder / MANIFEST, indent=None)


def read(folder: Path) -> Manifest | None:
    with suppress(ValueError):
        return Manifest.model_validate(recall_json(folder / MANIFEST))
    return None


def opened(path: Path) -> Folder:
    """Verify a job's input, but for the words' files, which are verified when they are read."""
    if not (manifest := read(path)):
        raise DamageError(f"{path} is not whole. Run it again.")
    folder, is_small = manifest.folder(path), manifest.size <= _ALWAYS_READ
    for name, file in folder.files.items():
        if not file.known_name and (is_small or name.endswith(".parquet")):
            _ = file.verified
    return folder


class Work:
    """The jobs' folders in a run's folder, as they are now."""

    def __init__(self, root: Path, *, refresh: bool = False) -> None:
        """Open the folders. With `refresh`, a touched or copied file is hashed only this once."""
        self.root, self._refresh = root, refresh
        self.manifest, self.is_sound = cache(lambda out: read(root / out)), cache(self._is_sound)

    @cached_property
    def manifests(self) -> dict[Path, Manifest | None]:
        outputs = []
        for folder, folders, names in os.walk(self.root / WORK):
            if MANIFEST in names or DONE in names:
                outputs.append(Path(folder).relative_to(self.root))
                folders.clear()
        return {output: self.manifest(output) for output in outputs}

    def damaged(self) -> list[Path]:
        """List the folders that are not as they were made, and those that were made from such."""
        return [output for output in self.manifests if not self.is_sound(output)]

    def memo(self) -> dict[str, Files]:
        """Give all jobs' memos. Their files are the cache's, which no later run replaces."""
        jobs = [job for job in self.manifests.values() if job]
        entries = {
            s.checksum: self.root / s.entry for j in jobs for s in j.files.values() if s.entry
        }
        cached = {checksum: path for checksum, path in entries.items() if path.exists()}
        memo: dict[str, Files] = {}
        for files, key, names in ((job.files, *item) for job in jobs for item in job.memo.items()):
            stamps = {name: files[name] for name in names}
            if all(stamp.checksum in cached for stamp in stamps.values()):
                memo[key] = {
                    n: File(cached[s.checksum], s.checksum, s.name) for n, s in stamps.items()
                }
        return memo

    def leading_to(self, outputs: Iterable[Path]) -> set[Path]:
        reached, todo = set(), list(outputs)
        while todo:
            if (output := todo.pop()) not in reached:
                reached.add(output)
                todo += manifest.inputs if (manifest := self.manifest(output)) else ()
        return reached

    def digest(self, output: Path) -> str | None:
        return manifest.digest if (manifest := self.manifest(output)) else None

    def _is_sound(self, output: Path) -> bool:
        if not ((self.root / output / DONE).exists() and (manifest := self.manifest(output))):
            return False
        copies = manifest.published.items()
        copies_now = {self.root / p: c for p, c in copies if not p.startswith(f"{ADAPTERS}/")}
        return (
            all(self.digest(p) == was and self.is_sound(p) for p, was in manifest.inputs.items())
            and self._is_whole(self.root / output, manifest)
            and all(path.is_file() and sha256(path) == was for path, was in copies_now.items())
        )

    def _is_whole(self, folder: Path, manifest: Manifest) -> bool:
        if (now := stamps_in(folder)).keys() != manifest.files.keys():
            return False
        moved = {name: was for name, was in manifest.files.items() if was[1:3] != now[name]}
        if any(sha256(folder / name) != was.checksum for name, was in moved.items()):
            return False
        if moved and self._refresh:
            fresh = {name: was._replace(mtime=now[name][1]) for name, was in moved.items()}
            manifest.model_copy(update={"files": manifest.files | fresh}).write(folder)
        return True


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def stamps_in(folder: Path | str) -> dict[str, tuple[int, int]]:
    """Give the size and time of each visible file below a folder, by its path in that."""
    stamps: dict[str, tuple[int, int]] = {}
    with os.scandir(folder) as entries:
        for entry in (entry for entry in entries if not entry.name.startswith(".")):
            if entry.is_dir():
                stamps |= {f"{entry.name}/{n}": s for n, s in stamps_in(entry.path).items()}
            elif entry.is_file():  # A link can point into a cache that was purged.
                stamps[entry.name] = (status := entry.stat()).st_size, status.st_mtime_ns
    return stamps
