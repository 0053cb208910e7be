"""What each finished job made, and from what. Its folder in `results/work` holds that.

Snakemake's own records do not look inside a folder, and overlook a missing one as long as those
made from it exist. The manifests close both gaps, and tell which cache entries are in use.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from sensedrift.errors import DamageError
from sensedrift.layout import ADAPTERS, RESULTS, WORK
from sensedrift.store.files import recall_json, sha256, write_json
from sensedrift.store.folders import PUBLISHED, Folder

MANIFEST = ".manifest.json"
_MARKS = {MANIFEST, ".snakemake_timestamp"}  # of a job's folder
_ALWAYS_READ = 2**30  # bytes. Of a larger folder, only the targets' files are hashed again.


class Checksums:
    """Within one job, bytes that several links share are read once."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, ...], str] = {}

    def of(self, file: Path) -> str:
        status = file.stat()
        stamp = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
        if stamp not in self._known:
            self._known[stamp] = sha256(file)
        return self._known[stamp]

    def within(self, folder: Path) -> dict[str, str]:
        return {name: self.of(folder / name) for name in _files_in(folder)}


class Stamp(NamedTuple):
    checksum: str
    size: int
    mtime: int

    @classmethod
    def of(cls, file: Path, checksum: str) -> "Stamp":
        return cls(checksum, (status := file.stat()).st_size, status.st_mtime_ns)


class Manifest(BaseModel):
    """Its paths start from the run's folder."""

    settings: Path
    inputs: dict[Path, str]  # their digests
    named: dict[str, list[Path]] = {}  # the same folders, by the script's parameters
    files: dict[str, Stamp]
    entries: list[Path]  # of the cache

    def folder(self, path: Path) -> Folder:
        return Folder(path, {name: stamp.checksum for name, stamp in self.files.items()})

    @property
    def size(self) -> int:
        return sum(stamp.size for stamp in self.files.values())

    @property
    def published(self) -> dict[Path, str]:
        """The checksums of the copies that users see."""
        own = (name for name in self.files if name.startswith(f"{PUBLISHED}/"))
        return {RESULTS / Path(n).relative_to(PUBLISHED): self.files[n].checksum for n in own}

    def write(self, folder: Path) -> None:
        write_json(self.model_dump(mode="json"), folder / MANIFEST)


def begin(folder: Path) -> None:
    """With an empty manifest, the folder of a job that dies is known for what it is."""
    write_json({}, folder / MANIFEST)


def read(folder: Path) -> Manifest | None:
    with suppress(ValueError):
        return Manifest.model_validate(recall_json(folder / MANIFEST))
    return None


def opened(path: Path, checksums: Checksums) -> Folder:
    """A job's input. Damage that left a file's size and time as they were shows here."""
    if not (manifest := read(path)):
        begin(path)
        raise DamageError(f"{path} is not whole. Run it again.")
    for name, stamp in manifest.files.items():
        read_anew = manifest.size <= _ALWAYS_READ or name.endswith(".parquet")
        if read_anew and not (
            (path / name).exists() and checksums.of(path / name) == stamp.checksum
        ):
            begin(path)
            raise DamageError(f"{path / name} is damaged. Run it again.")
    return manifest.folder(path)


class Work:
    """The jobs' folders in a run's folder, as they are now."""

    def __init__(self, root: Path, *, refresh: bool = False) -> None:
        """With `refresh`, files that were merely touched or copied are hashed only this once."""
        self.root, self._refresh = root, refresh
        self.manifests: dict[Path, Manifest | None] = {}
        for folder, folders, names in os.walk(root / WORK):
            if _MARKS.intersection(names):
                self.manifests[Path(folder).relative_to(root)] = read(Path(folder))
                folders.clear()
        self.is_sound, self.digest = cache(self._is_sound), cache(self._digest)

    def damaged(self) -> list[Path]:
        """Those that are not as they were made, and those that were made from such."""
        return [output for output in self.manifests if not self.is_sound(output)]

    def leading_to(self, outputs: Iterable[Path]) -> set[Path]:
        found, todo = set(), list(outputs)
        while todo:
            if (output := todo.pop()) not in found:
                found.add(output)
                todo += manifest.inputs if (manifest := self.manifests.get(output)) else ()
        return found

    def _digest(self, output: Path) -> str | None:
        return manifest.folder(output).digest if (manifest := self.manifests.get(output)) else None

    def _is_sound(self, output: Path) -> bool:
        if not (manifest := self.manifests.get(output)):
            return False
        copies = {self.root / p: c for p, c in manifest.published.items() if p.parent != ADAPTERS}
        return (
            all(self.digest(p) == was and self.is_sound(p) for p, was in manifest.inputs.items())
            and self._is_whole(self.root / output, manifest)
            and all(path.is_file() and sha256(path) == was for path, was in copies.items())
        )

    def _is_whole(self, folder: Path, manifest: Manifest) -> bool:
        present = {name for name in _files_in(folder) if (folder / name).exists()}
        if manifest.files.keys() != present:  # A link can point into a cache that was purged.
            return False
        now = {name: Stamp.of(folder / name, was.checksum) for name, was in manifest.files.items()}
        moved = [name for name in now if now[name] != manifest.files[name]]
        if any(sha256(folder / name) != now[name].checksum for name in moved):
            return False
        if moved and self._refresh:
            manifest.model_copy(update={"files": now}).write(folder)
        return True


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _files_in(folder: Path) -> list[str]:
    return sorted(
        Path(inner, name).relative_to(folder).as_posix()
        for inner, _, names in os.walk(folder)
        for name in names
        if not name.startswith(".")
    )
