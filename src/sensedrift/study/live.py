"""A study that is open: it takes words and labels, and answers without a run."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import pandas as pd
from threadpoolctl import threadpool_limits

from sensedrift.config.loading import checked, load_config
from sensedrift.config.sources import Target
from sensedrift.errors import DamageError, InputError, suggestion
from sensedrift.layout import LAST_RUN, OWN, RECORD, RESULTS
from sensedrift.senses.corrections.labels import Act
from sensedrift.senses.corrections.tables import TYPED
from sensedrift.spelling import fold, match_names
from sensedrift.store.files import recall_json
from sensedrift.store.folders import placed
from sensedrift.store.manifests import Work
from sensedrift.store.shards import shard_of
from sensedrift.store.store import Store
from sensedrift.study import results_folder
from sensedrift.study.chain import Chain
from sensedrift.study.editing.files import trying
from sensedrift.study.editing.labels import with_labels
from sensedrift.study.editing.targets import with_target, without_target
from sensedrift.study.lock import lock
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.steps.follow import replay_warnings
from sensedrift.study.word import Word
from sensedrift.terminal import without_controls
from sensedrift.text.language.text import CAPITALISES_NOUNS

T = TypeVar("T")
_LOG = logging.getLogger("sensedrift")
_WITH_THREADS = ("scipy.linalg", "sklearn.cluster")


def open(path: Path | str = ".", *, cores: int | None = None) -> "Study":
    """Open the study of a config, or of the `config.yaml` in a folder. It need not have run."""
    path = Path(path).absolute()
    if not (config := path if path.is_file() else results_folder.config_in(path)):
        raise InputError(
            f"there is no config.yaml in {path}. Name a config, or start with `sensedrift init`."
        )
    if (config.parent / OWN.name).is_dir():
        raise InputError(f"{config} is among a run's results. Open a copy of it beside {RESULTS}/.")
    load_config(config)
    return Study(config, cores or os.cpu_count() or 1)


class Study:
    """Its edits are saved in the config and its tables, and it answers for those as they are."""

    def __init__(self, config: Path, cores: int) -> None:
        self.config, self.root = config, config.parent
        self._store = Store(self.root, tell=_LOG.info, threads=cores)
        self._chain: Chain | None = None
        self._run: object = None  # the last one's mark
        self._warned = set[str]()

    def __repr__(self) -> str:
        return f"<Study {str(self.config)!r}>"

    @property
    def targets(self) -> list[str]:
        with self._working():
            return sorted(
                self._answer(lambda c: [*(t.name for t in c.plan.targets), *c.choice.words])
            )

    @property
    def ranking(self) -> pd.DataFrame:
        """The rows of `ranking.tsv`. Words that the cache lacks are computed first."""
        with self._working():
            return self._answer(lambda chain: chain.ranking).copy()

    def word(self, name: str) -> Word:
        """Give a target or a planted word. Letter case and `_nn` may differ."""
        with self._working():
            return self._word(name)

    def add(self, name: str, **keys: object) -> Word:
        """Make a word a target, and compute it. It can have a target's `keys`, such as `pos`."""
        target = checked(Target, {"name": name, **keys}, f'"{name}"', None)
        with self._working():
            listed, language = self._listed()
            by_case = target.case_sensitive or language in CAPITALISES_NOUNS
            spelled: Callable[[str], str] = str if by_case else fold
            if same := next((t for t in listed if spelled(t.name) == spelled(target.name)), None):
                if any(getattr(same, key) != getattr(target, key) for key in keys):
                    raise InputError(f'"{same.name}" is a target with other keys. Remove it first.')
                return self._word(same.name)
            with trying(with_target(self.config, [t.name for t in listed], target)):
                if not any((word := self._word(target.name)).sample.header.matches.values()):
                    raise InputError(
                        f'"{target.name}" has no use in the study, so it was not added.'
                    )
                return word

    def remove(self, name: str) -> None:
        """Take a word out of the targets. Its labels stay in their tables."""
        with self._working():
            target, listed = _named(chain := self._planned(), name), chain.plan.targets
            with trying(without_target(self.config, [t.name for t in listed], target)):
                self._planned()

    def label(self, name: str, senses: Mapping[str, str | None], *, act: str = "label") -> Word:
        """Give some uses a sense, by their ids. The `act` is a table's `sense_act`.

        "exclude" takes a use out, and `None` takes back all that this method said of it.
        """
        if act not in TYPED:
            raise InputError(f'there is no act "{act}". {suggestion(act, TYPED)}')
        if not hasattr(senses, "items"):
            raise InputError('give each use its sense, as in {"a.txt#12": "machine"}.')
        with self._working():
            word, tables = self._word(name), load_config(self.config).senses
            if not (senses := dict(senses.items())):
                return word
            with trying(with_labels(self.config, tables, word, senses, Act(act))):
                return self._word(name)

    def _listed(self) -> tuple[list[Target], str]:
        """Give the targets and the language. A study cannot be planned until it has a target."""
        try:
            return (plan := self._planned().plan).targets, plan.config.language
        except InputError:
            if (config := load_config(self.config)).targets:
                raise
            return [], config.language

    def _word(self, name: str) -> Word:
        def compute(chain: Chain) -> Word:
            target = _named(chain, name)
            (word,) = chain.words(str(shard_of(target, chain.plan.config.compute.shards)), [target])
            word.profile()  # It shows whether the files are still there.
            self._warn(word.labelled.header.warnings if word.labelled else [])
            self._warn(replay_warnings([word], placed([word.clustered])))
            return word

        return self._answer(compute)

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Keep runs out. Compute on one thread, as a job does, since more round differently."""
        for library in _WITH_THREADS:
            import_module(library)
        with lock(self.root), threadpool_limits(1):
            yield

    def _answer(self, ask: Callable[[Chain], T]) -> T:
        try:
            return ask(self._planned())
        except (DamageError, FileNotFoundError):  # The cache was cleaned or damaged meanwhile.
            self._chain, self._store.memo, self._store.loaded = None, {}, {}
            return ask(self._planned())

    def _planned(self) -> Chain:
        """Give the chain for the files as they are now, with all that the last run has made."""
        plan, store = plan_from([self.config], self.root), self._store
        self._warn(plan.warnings)
        if (run := [recall_json(self.root / LAST_RUN), (self.root / RECORD).exists()]) != self._run:
            store.memo = Work(self.root).memo()
            self._run, self._chain = run, None
        if not self._chain or self._chain.plan != plan:
            self._chain = Chain(plan, store)
        self._chain.store = replace(store, shared=plan.cache)  # It lists the cache anew.
        return self._chain

    def _warn(self, warnings: Iterable[str]) -> None:
        for warning in (warning for warning in warnings if warning not in self._warned):
            self._warned.add(warning)
            _LOG.warning("Warning: %s", without_controls(warning))


def _named(chain: Chain, name: str) -> str:
    known = [
        word.name for words in chain.plan.shards.values() for word in words
    ] + chain.choice.words
    if (target := name if name in known else match_names([name], known).get(name)) is None:
        raise InputError(
            f'this study has no word "{name}". {suggestion(name, known)} To study it, add it.'
        )
    return target
