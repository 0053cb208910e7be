"""What an open study holds between answers: its plan, its store and its lock."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from threading import Lock, RLock
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from sensedrift.config.loading import load_config
from sensedrift.errors import DamageError
from sensedrift.layout import EDITS, LAST_RUN, RECORD
from sensedrift.naming import digest
from sensedrift.store.manifests import Work
from sensedrift.store.store import Store
from sensedrift.study.chain import Chain
from sensedrift.study.editing.files import Edits, trying
from sensedrift.study.lock import claim, lock
from sensedrift.study.planning.making import make_plan
from sensedrift.study.planning.plan import Plan
from sensedrift.terminal import without_controls

T = TypeVar("T")
_LOG = logging.getLogger("sensedrift")
_WITH_THREADS = ("scipy.linalg", "sklearn.cluster")


class Session:
    """It answers for the files as they are. Several threads may ask at once."""

    def __init__(self, config: Path, root: Path, cores: int) -> None:
        self.config, self.root = config, root
        self._store = Store(root, tell=_LOG.info, threads=cores)
        self._planning, self._locking = RLock(), Lock()
        self._workers, self._held = 0, ExitStack()
        self._plan: Plan | None = None
        self._stamps: dict[Path, object] = {}
        self._reader: Chain | None = None
        self._run = ""
        self._warned = set[str]()

    @property
    def last_run(self) -> str:
        """A mark that changes whenever a run starts or finishes."""
        return digest(*_stamped([self.root / LAST_RUN, self.root / RECORD]).values())

    def plan(self, *, afresh: bool = False) -> Plan:
        """Give the plan. It is made again once a file or a folder of its has been touched."""
        with self._planning:
            stamps = _stamped([*self._stamps, *self._own_files()])
            if afresh or not self._plan or stamps != self._stamps:
                self._stamps, plan = {}, self.plan_with({})
                self._plan = self._plan if self._plan == plan else plan
                self._stamps = _stamped(_with_folders(map(Path, plan.checksums))) | stamps
                self.warn(plan.warnings)
            assert self._plan
            return self._plan

    def plan_with(self, overrides: dict[str, Any]) -> Plan:
        """Plan for other settings than the config's."""
        claim(self.root)
        config = load_config(self.config, overrides)
        return make_plan(config, self.root, beside=[self.config], needs_words=False)

    def read(self, ask: Callable[[Chain], T], plan: Plan | None = None) -> T:
        """Answer from the cache, or raise `NotCachedError`. A run may go on meanwhile."""

        def chain() -> Chain:
            wanted = plan or self.plan()
            if not (reader := self._reader) or reader.plan is not wanted:
                reader = self._reader = Chain(wanted, self._store)
            reader.store = replace(self._fresh_store(wanted), only_reads=True)
            return reader

        return self._answer(ask, chain)

    def compute(self, ask: Callable[[Chain], T], plan: Plan | None = None) -> T:
        """Answer, and compute whatever the cache lacks for that."""

        def chain() -> Chain:
            wanted = plan or self.plan()
            return Chain(wanted, self._fresh_store(wanted))

        with self.working():
            return self._answer(ask, chain)

    def edit(self, edit: Callable[[Plan], Edits]) -> None:
        """Save an edit, unless the study could then not be planned."""
        with self.editing(edit):
            pass

    @contextmanager
    def editing(self, edit: Callable[[Plan], Edits]) -> Iterator[Plan]:
        """Save an edit, and give the new plan. The edit is undone if that or the block fails."""
        with self.working(), self._planning, trying(edit(self.plan())):
            yield self.plan()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep runs out. Compute on one thread, as a job does, since more round differently."""
        with self._locking:
            if not self._workers:
                for library in _WITH_THREADS:
                    import_module(library)
                self._held.enter_context(lock(self.root))
                self._held.enter_context(threadpool_limits(1))
            self._workers += 1
        try:
            yield
        finally:
            with self._locking:
                self._workers -= 1
                if not self._workers:
                    self._held.close()

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in (warning for warning in warnings if warning not in self._warned):
            self._warned.add(warning)
            _LOG.warning("Warning: %s", without_controls(warning))

    def _answer(self, ask: Callable[[Chain], T], chain: Callable[[], Chain]) -> T:
        try:
            return ask(chain())
        except (DamageError, FileNotFoundError):  # The cache was cleaned or damaged meanwhile.
            self._reader, self._store.memo, self._store.loaded = None, {}, {}
            return ask(chain())

    def _fresh_store(self, plan: Plan) -> Store:
        """Give a store that lists the cache anew, and has all that the last run has made."""
        if (run := self.last_run) != self._run:
            self._store.memo, self._run = Work(self.root).memo(), run
        return replace(self._store, shared=plan.cache)

    def _own_files(self) -> list[Path]:
        """List the config with its edits, and the folders beside it, which may get tables."""
        folders = filter(Path.is_dir, self.config.parent.iterdir())
        return [self.config, *map(self.config.with_suffix, EDITS), *folders]


def _with_folders(files: Iterable[Path]) -> set[Path]:
    paths = set(files)
    return paths | {
        above for folder in {p.parent for p in paths} for above in (folder, folder.parent)
    }


def _stamped(paths: Iterable[Path]) -> dict[Path, object]:
    stamps: dict[Path, object] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns
    return stamps
