"""A study that is open: it takes words and labels, and answers without a run."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from sensedrift.audit.stored import Audited
from sensedrift.config.loading import checked, load_config
from sensedrift.config.sources import Target
from sensedrift.errors import InputError, suggestion
from sensedrift.layout import COMPARISON, OWN, RESULTS
from sensedrift.senses.corrections.labels import Act
from sensedrift.senses.corrections.tables import TYPED
from sensedrift.spelling import match_names
from sensedrift.store.folders import placed
from sensedrift.study import results_folder
from sensedrift.study.chain import Chain
from sensedrift.study.editing.labels import labelling, with_acts
from sensedrift.study.editing.targets import as_formerly, listed_as, with_change, without_target
from sensedrift.study.planning.audits import with_batch_names
from sensedrift.study.planning.edits import Change
from sensedrift.study.planning.plan import Plan
from sensedrift.study.session import Session
from sensedrift.study.steps.follow import replay_warnings
from sensedrift.study.word import Word


def open(path: Path | str = ".", *, cores: int | None = None) -> "Study":
    """Open the study of a config, or of the `config.yaml` in a folder. It need not have run."""
    config = config_at(Path(path))
    return Study(Session(config, config.parent, cores or os.cpu_count() or 1))


def config_at(path: Path) -> Path:
    """Find and check the config to open."""
    path = path.absolute()
    if not (config := path if path.is_file() else results_folder.config_in(path)):
        if (path / COMPARISON).exists():
            raise InputError(f"this study has no config yet. Copy {COMPARISON} to config.yaml.")
        raise InputError(
            f"there is no config.yaml in {path}. Name a config, or start with `sensedrift init`."
        )
    if (config.parent / OWN.name).is_dir():
        raise InputError(f"{config} is among a run's results. Open a copy of it beside {RESULTS}/.")
    load_config(config)
    return config


class Study:
    """It saves its edits beside the config, and answers for the files as they are."""

    def __init__(self, session: Session) -> None:
        self.config, self.root, self._session = session.config, session.root, session

    def __repr__(self) -> str:
        return f"<Study {str(self.config)!r}>"

    @property
    def targets(self) -> list[str]:
        with self._working():
            return sorted(
                self._session.compute(
                    lambda chain: [*(t.name for t in chain.plan.targets), *chain.choice.words]
                )
            )

    @property
    def ranking(self) -> pd.DataFrame:
        """The rows of `ranking.tsv`. Words that the cache lacks are computed first."""
        with self._working():
            return self._session.compute(lambda chain: chain.ranking)

    def word(self, name: str) -> Word:
        """Give a target or a planted word. Letter case and `_nn` may differ."""
        with self._working():
            return self._word(name)

    def add(self, name: str, **keys: object) -> Word:
        """Make a word a target, and compute it. It can have a target's `keys`, such as `pos`."""
        target = checked(Target, {"name": name, **keys}, f'"{name}"', None)
        with self._working():
            target = as_formerly(self.config, target, self._session.plan())
            if same := listed_as(target, self._session.plan()):
                if any(getattr(same, key) != getattr(target, key) for key in keys):
                    raise InputError(f'"{same.name}" is a target with other keys. Remove it first.')
                return self._word(same.name)
            with self._session.editing(lambda _: with_change(self.config, Change.ADD, target)):
                if not any((word := self._word(target.name)).sample.header.matches.values()):
                    raise InputError(
                        f'"{target.name}" has no use in the study, so it was not added.'
                    )
                return word

    def remove(self, name: str) -> None:
        """Take a word out of the targets. Its labels stay in their tables."""
        session, config = self._session, self.config
        with self._working():
            name = session.compute(lambda chain: named(chain, name))
            with session.editing(lambda _: without_target(config, name)) as plan:
                if any(target.name == name for target in plan.targets):
                    session.edit(lambda _: with_change(config, Change.REMOVE, Target(name=name)))
                elif name in session.compute(lambda chain: chain.names):
                    raise InputError(f'"{name}" is planted or discovered. Change that in {config}.')

    def label(self, name: str, senses: Mapping[str, str | None], *, act: str = "label") -> Word:
        """Give some uses a sense, by their ids. The `act` is a table's `sense_act`.

        "exclude" takes a use out, and `None` takes back all that was said of it.
        """
        if act not in TYPED:
            raise InputError(f'there is no act "{act}". {suggestion(act, TYPED)}')
        if not hasattr(senses, "items"):
            raise InputError('give each use its sense, as in {"a.txt#12": "machine"}.')
        with self._working():
            word = self._word(name)
            if not (rows := labelling(word, dict(senses.items()), Act(act))):
                return word
            target = word.name.target
            with self._session.editing(lambda plan: with_acts(self.config, plan, target, rows)):
                return self._word(name)

    def _word(self, name: str) -> Word:
        def compute(chain: Chain) -> Word:
            (word,) = chain.named([named(chain, name)])
            word.profile()  # It shows whether the files are still there.
            self._session.warn(label_warnings(word, chain.plan))
            return word

        return self._session.compute(compute)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._session.working():
            self._session.plan(afresh=True)
            yield


def label_warnings(word: Word, plan: Plan) -> list[str]:
    """Say which of the word's labels and judgments went unused, and what its acts could not do."""
    unmatched = word.labelled.header.warnings if word.labelled else []
    unused = word.file("audited", Audited).header.warnings if word.has("audited") else []
    unused = [with_batch_names(text, [t.path for t in plan.config.judgments]) for text in unused]
    return [*unmatched, *replay_warnings([word], placed([word.clustered])), *unused]


def named(chain: Chain, name: str) -> str:
    known = chain.names
    if (target := name if name in known else match_names([name], known).get(name)) is None:
        raise InputError(
            f'this study has no word "{name}". {suggestion(name, known)} To study it, add it.'
        )
    return target
