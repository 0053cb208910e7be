"""What every step works through: the cache, and a line to the user."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from inspect import unwrap
from pathlib import Path
from threading import RLock
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

import pyarrow as pa

from sensedrift.errors import InputError
from sensedrift.layout import CACHE
from sensedrift.progress import watcher
from sensedrift.store.cache import Cache
from sensedrift.store.checksums import checksums
from sensedrift.store.code import code_digest
from sensedrift.store.files import write_json, write_table
from sensedrift.store.folders import F, Files, Folder, Header, Name, Role
from sensedrift.store.keys import key_of
from sensedrift.store.manifests import Checksums
from sensedrift.store.settings import user_files_in

P = ParamSpec("P")
T = TypeVar("T")
Function = Callable[..., object]
_PROGRESS_SECONDS = 10
_LOADING = RLock()  # so that two threads do not load one model twice


class NotCachedError(Exception):
    """A result would have to be computed, by a store that may only read."""


@dataclass
class Store:
    """A study's results by key.

    A key is a function's arguments, with the code of its module and all that this imports. So it
    can lack no setting, and whoever calls the function finds the same result.
    """

    root: Path  # the folder with results/
    shared: Path | None = None  # a cache elsewhere
    tell: Callable[[str], None] = lambda text: None
    threads: int = 1
    forced: bool = False  # whether to compute all anew
    only_reads: bool = False
    memo: dict[str, Files] = field(default_factory=dict)  # what steps made of whole words
    loaded: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.cache, self.checksums = Cache(self.root, self.shared), Checksums()
        self.computed: set[str] = set()  # targets
        self.built = 0  # other results
        self.folders: list[Path] = []  # the corpus-wide entries that were asked for
        self._codes: dict[str, str] = {}
        self._last_report = time.monotonic()

    def in_key(self) -> None:
        """Add nothing to a key: threads and progress change no result."""

    def key(self, function: Function, *content: object) -> str:
        if getattr(function := unwrap(function), "__closure__", None):
            raise TypeError(f"{function} can read values that are not in its key")
        if (file := function.__code__.co_filename) not in self._codes:
            self._codes[file] = code_digest([Path(file)])
        return key_of(self._codes[file], function.__name__, content)

    def cached(
        self,
        kind: type[F],
        name: Name,
        function: Callable[P, tuple[pa.Table, Header]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> F:
        """Give a word's file. The function is called only if the cache lacks it."""
        entry = self.entry(kind, name, function, args, kwargs)
        return entry.file if entry.path else entry.fill(*function(*args, **kwargs))

    def entry(self, kind: type[F], name: Name, maker: Function, *content: object) -> "Entry[F]":
        """Look for a word's file, to fill it later. `content` is all that it depends on."""
        place = self._place(maker, name, content)
        return Entry(self, kind, name, place, self._find(place))

    def folder(
        self, build: Callable[Concatenate[Path, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> Folder:
        """Give a corpus-wide result. If the cache lacks it, `build` writes it into a folder."""

        def write(folder: Path) -> None:
            write_json({}, folder / "manifest.json")  # It has the arrays' format version.
            build(folder, *args, **kwargs)
            self.check_files(args)

        with self.cache.alone_with(place := self._place(build, args, kwargs), self.tell):
            if not (entry := self._find(place)):
                entry = self.keep(place, "", write)
                self.built += 1
        self.folders.append(entry)
        return self.checksums.folder(entry)

    def load(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Load a model or a user's data once, and keep it in memory."""
        if (key := self.key(function, args, kwargs)) not in self.loaded:
            with _LOADING:
                if key not in self.loaded:
                    loaded = function(*args, **kwargs)
                    self.check_files(args)
                    self.loaded[key] = loaded
        return cast(T, self.loaded[key])

    def keep(self, place: Path, suffix: str, write: Callable[[Path], object]) -> Path:
        entry = self.cache.store(place, suffix, write, self.checksums)
        if self.forced:
            self.cache.forget_others(entry)
        return entry

    def unfinished(self, build: Function, *content: object) -> Path:
        """Name the file in which a long build keeps its state, for a next try if this one dies."""
        place = self._place(build, content).relative_to(self.cache.folder)
        path = self.root / CACHE / place.with_suffix(".safetensors")
        if self.forced:
            path.unlink(missing_ok=True)
        return path

    def check_files(self, settings: object) -> None:
        """Refuse a file that has changed, lest its content be stored under its old checksum."""
        planned = {str(file.path): file.checksum for file in user_files_in(settings)}
        present = checksums(map(Path, planned), self.cache.folder) if planned else {}
        if changed := [path for path in planned if present[path] != planned[path]]:
            raise InputError(f"{changed[0]} has changed since this run began. Run it again.")

    def report(self, text: str) -> None:
        """Tell the user how far the work is, unless that has just been done."""
        watcher().advance()
        if time.monotonic() - self._last_report >= _PROGRESS_SECONDS:
            self._last_report = time.monotonic()
            self.tell(text)

    def each(self, targets: Iterable[T], what: str = "targets") -> Iterator[T]:
        """Report on a loop. The time left goes by the targets that are not cached."""
        started, listed = time.monotonic(), list(targets)
        for done, target in enumerate(listed):
            text = f"{done} of {len(listed)} {what}"
            if (computed := len(self.computed) + self.built) >= 3:
                minutes = (time.monotonic() - started) / 60 * (len(listed) - done) / computed
                text += f", about {minutes:.0f} min left" * (minutes >= 1)
            watcher().advance(done, len(listed), what)
            self.report(text)
            yield target

    def _place(self, function: Function, *content: object) -> Path:
        """Give the key, in a folder that is named after the function's module."""
        stage = Path(unwrap(function).__code__.co_filename).stem
        return self.cache.folder / stage / self.key(function, *content)

    def _find(self, place: Path) -> Path | None:
        entry = self.cache.find(place, self.checksums)
        if self.only_reads and not entry:
            raise NotCachedError(place)
        return None if self.forced else entry


@dataclass
class Entry(Generic[F]):
    """A word's file in the cache. It has no `path` until it is filled."""

    store: Store
    kind: type[F]
    name: Name
    place: Path
    path: Path | None

    @property
    def file(self) -> F:
        assert self.path
        return self.kind(self.path, self.store.checksums.of(self.path), self.name)

    def fill(self, table: pa.Table, header: Header) -> F:
        write = partial(write_table, table, **self.name._asdict(), **header.model_dump())
        self.path = self.store.keep(self.place, ".parquet", write)
        if self.name.role == Role.SAMPLE:
            self.store.built += 1
        else:
            self.store.computed.add(self.name.target)
        return self.file
