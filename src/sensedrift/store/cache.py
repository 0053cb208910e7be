"""The keyed cache. It is no declared output, so Snakemake never deletes finished work.

An entry is a file or a folder, named `<key>-<checksum>`. One whose bytes do not fit is a miss.
In a cache that studies share, each claims a key before it looks for it, and `clean` heeds that.
"""

import os
import shutil
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from sensedrift.layout import CACHE, RESULTS
from sensedrift.naming import digest, safe_name
from sensedrift.store.manifests import Checksums, remove
from sensedrift.store.permissions import follow_umask, open_to_group

STUDIES, CLAIMS = "studies", "claims.txt"
SCRATCH = f".{'[0-9a-f]' * 32}.tmp"  # the names of what is being written
_LARGE = 2**20  # bytes


class Cache:
    def __init__(self, root: Path, chosen: Path | str | None = None) -> None:
        """Open the cache of the study in `root`. Its `results/cache` may link to a shared one."""
        self.folder = Path(chosen or root / CACHE)
        self.is_shared = not self.folder.resolve().is_relative_to((root / RESULTS).resolve())
        # It has the study's claims, and the entries that its jobs are writing.
        self.study_folder = self.folder / STUDIES / safe_name(str(root.resolve()))
        self._listings: dict[Path, dict[str, set[str]]] = {}

    def find(self, key: Path, checksums: Checksums) -> Path | None:
        self.claim(key)
        for entry in map(key.with_name, sorted(self._entries(key))):
            with suppress(FileNotFoundError, PermissionError):  # It is gone, or a colleague's.
                if entry.stem == _name(key, entry, checksums):
                    return entry
            remove(entry)
        return None

    def store(
        self, key: Path, suffix: str, write: Callable[[Path], object], checksums: Checksums
    ) -> Path:
        """Write an entry aside, and move it into place once it is whole."""
        scratch = (self.study_folder if self.is_shared else key.parent) / f".{uuid.uuid4().hex}.tmp"
        try:
            with open_to_group(self.folder):
                for folder in key.parent, scratch.parent:
                    folder.mkdir(parents=True, exist_ok=True)
                write(scratch)
                follow_umask(scratch)
            entry = key.with_name(_name(key, scratch, checksums) + suffix)
            try:
                if not entry.exists():
                    scratch.rename(entry)
            except OSError:
                if not entry.exists():  # Else a job with the same key was quicker.
                    raise
            self._entries(key).add(entry.name)
            return entry
        finally:
            remove(scratch)

    def claim(self, key: Path) -> None:
        if self.is_shared:
            with open_to_group(self.folder), self.lock("claims"):
                self.study_folder.mkdir(parents=True, exist_ok=True)
                with (self.study_folder / CLAIMS).open("a", encoding="ascii") as file:
                    file.write(f"{key_in(key)}\n")

    @contextmanager
    def alone_with(self, key: Path, tell: Callable[[str], None]) -> Iterator[None]:
        """Keep two studies from spending hours on the same thing."""
        if not self.is_shared:
            yield
            return
        try:
            held = (lock := self.lock(key.name)).acquire(timeout=2)
        except Timeout:
            tell("waiting for another job that computes the same")
            held = lock.acquire()
        with held:
            self._listings.pop(key.parent, None)
            yield

    def lock(self, name: str) -> BaseFileLock:
        with open_to_group(self.folder):
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "locks" / name, mode=0o666)

    def forget_others(self, entry: Path) -> None:
        """Remove the entries of its key that have other bytes."""
        for other in self._entries(entry) - {entry.name}:
            remove(entry.with_name(other))

    def _entries(self, key: Path) -> set[str]:
        """Give a key's entries, listing its folder once. Subfolders would fill a quota of files."""
        if key.parent not in self._listings:
            listing = defaultdict[str, set[str]](set)
            for name in os.listdir(key.parent) if key.parent.is_dir() else ():  # noqa: PTH208 (speed)
                listing[name[:32]].add(name)
            self._listings[key.parent] = listing
        return self._listings[key.parent][key_in(key)]


def key_in(entry: Path) -> str:
    return entry.name[:32]


def link(source: Path | str, destination: Path | str) -> None:
    """Link or copy a file. Never over another, which may share its bytes with an entry."""
    Path(destination).parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, destination)
    except OSError:  # The disk has no hard links, or is another one.
        with Path(source).open("rb") as old, Path(destination).open("xb") as new:
            shutil.copyfileobj(old, new)


def point_at(source: Path | str, destination: Path | str) -> None:
    """Link a shared cache's corpus-wide file, never copying a large one. A study opens without."""
    if Path(source).stat().st_size < _LARGE:
        return link(source, destination)
    try:
        os.link(source, destination)
    except OSError:
        Path(destination).symlink_to(Path(source).resolve())


def _name(key: Path, content: Path, checksums: Checksums) -> str:
    checksum = digest(checksums.within(content)) if content.is_dir() else checksums.of(content)
    return f"{key.name}-{checksum[:32]}"
