"""What a stage's `main` works through: the cache, and a line to the user."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Concatenate, Generic, ParamSpec, TypeVar

import pyarrow as pa
from pydantic import BaseModel

from sensedrift.errors import InputError
from sensedrift.layout import CACHE
from sensedrift.store.cache import Cache, link, point_at
from sensedrift.store.checksums import checksums
from sensedrift.store.files import write_json
from sensedrift.store.folders import File, H, Out, Output, Place
from sensedrift.store.keys import key_of
from sensedrift.store.manifests import Checksums
from sensedrift.store.settings import Settings, UserFile

P = ParamSpec("P")
T = TypeVar("T")

_PROGRESS_SECONDS = 10


@dataclass(frozen=True)
class Task:
    """All that a job is told, beside where its folders are."""

    stage: str
    title: str
    code: str  # a digest
    given: Settings


class Job:
    """A key is the stage's code and a function's arguments, so it cannot lack a setting."""

    def __init__(
        self,
        task: Task,
        tell: Callable[[str], None],
        *,
        threads: int = 1,
        forced: bool = False,
        cache: Path | None = None,
    ) -> None:
        self.cache = Cache(chosen=cache)
        self.threads = threads
        self.checksums = Checksums()
        self.computed: set[str] = set()  # targets
        self.built = 0  # other results
        self.entries: list[Path] = []
        self._task, self.tell, self._forced = task, tell, forced
        self._last_report = time.monotonic()

    def in_key(self) -> None:
        """Threads and progress change no result."""

    def cached(
        self,
        place: Place[File[H]],
        function: Callable[P, tuple[pa.Table, H]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Put a target's file in its place. Only at a miss is the function called."""
        if miss := self.miss(place, _name_of(function), args, kwargs):
            miss.fill(*function(*args, **kwargs))

    def miss(self, place: Place[File[H]], *content: object) -> "Miss[H] | None":
        """For a stage that computes its misses together. `content` is all that they depend on."""
        key = key_of(self._task.code, place.name, content)
        entry = self._found(path := self.cache.folder / self._task.stage / key)
        if not entry:
            return Miss(self, path, place)
        self.entries.append(entry)
        link(entry, place.path)
        return None

    def folder(
        self,
        out: Output | Out[File[H]],
        build: Callable[Concatenate[Path, P], object],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Put a corpus-wide result into `out`. At a miss, `build` first writes it into a folder."""

        def write(folder: Path) -> None:
            write_json({}, folder / "manifest.json")  # It has the arrays' format version.
            build(folder, *args, **kwargs)
            self.check_files()

        name = key_of(self._task.code, _name_of(build), args, kwargs)
        with self.cache.alone_with(key := self.cache.folder / self._task.stage / name, self.tell):
            if entry := self._found(key):
                self.entries.append(entry)
            else:
                entry = self.store(key, "", write)
                self.built += 1
        copy = point_at if self.cache.is_shared else link
        shutil.copytree(entry, out.path, copy_function=copy, dirs_exist_ok=True)

    def store(self, key: Path, suffix: str, write: Callable[[Path], object]) -> Path:
        self.entries.append(entry := self.cache.store(key, suffix, write, self.checksums))
        if self._forced:
            self.cache.forget_others(entry)
        return entry

    def unfinished(self, *content: object) -> Path:
        """Where a long build keeps its state, for the next try if this one dies."""
        path = CACHE / self._task.stage / f"{key_of(self._task.code, content)}.safetensors"
        if self._forced:
            path.unlink(missing_ok=True)
        return path

    def check_files(self) -> None:
        """What was read from a file that has changed must not be stored under its old checksum."""
        planned = {str(file.path): file.checksum for file in _user_files(self._task.given)}
        for path, checksum in (
            checksums(map(Path, planned), self.cache.folder).items() if planned else ()
        ):
            if checksum != planned[path]:
                raise InputError(f"{path} has changed since this run began. Run it again.")

    def report(self, text: str) -> None:
        """Tell the user how far the job is, unless it has just done so."""
        if time.monotonic() - self._last_report >= _PROGRESS_SECONDS:
            self._last_report = time.monotonic()
            self.tell(text)

    def each(self, targets: Iterable[T], what: str = "targets") -> Iterator[T]:
        """The time left goes by the targets that are computed, since cached ones take none."""
        started, listed = time.monotonic(), list(targets)
        for done, target in enumerate(listed):
            text = f"{done} of {len(listed)} {what}"
            if (computed := len(self.computed) + self.built) >= 3:
                minutes = (time.monotonic() - started) / 60 * (len(listed) - done) / computed
                text += f", about {minutes:.0f} min left" * (minutes >= 1)
            self.report(text)
            yield target

    def _found(self, key: Path) -> Path | None:
        entry = self.cache.find(key, self.checksums)
        return None if self._forced else entry


@dataclass
class Miss(Generic[H]):
    job: Job
    key: Path
    place: Place[File[H]]

    def fill(self, table: pa.Table, header: H) -> None:
        write = partial(self.place.write, table, header)
        link(self.job.store(self.key, ".parquet", write), self.place.path)
        if self.place.name.role == "sample":
            self.job.built += 1
        else:
            self.job.computed.add(self.place.name.target)


def _name_of(function: Callable[..., object]) -> str:
    if getattr(function, "__closure__", None):
        raise TypeError(f"{function} can read values that are not in its key")
    return function.__name__


def _user_files(value: object) -> Iterator[UserFile]:
    if isinstance(value, UserFile):
        yield value
    elif isinstance(value, BaseModel | dict | list):
        for item in value if isinstance(value, list) else dict(value).values():
            yield from _user_files(item)
