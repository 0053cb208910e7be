"""Train skip-gram on each period, and align the spaces."""

from pathlib import Path

from sensedrift.config.kinds.procrustes import Procrustes
from sensedrift.models.procrustes import train_aligned
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.text.dates import Periods
from sensedrift.text.sentences import Corpus

TITLE = "Training each period"


class Given(Settings):
    periods: Periods
    skip_gram: Procrustes
    seed: int


def settings(plan: Plan, model: str) -> Given:
    skip_gram = plan.model_of(model, Procrustes)
    return Given(periods=plan.periods, skip_gram=skip_gram, seed=plan.seed_of(model))


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, store, given, corpus)


def build(folder: Path, store: Store, given: Given, corpus: Corpus) -> None:
    keys = given.skip_gram.model_dump(exclude={"kind", "seed"})
    train_aligned(corpus.parts, given.periods, folder, store.report, seed=given.seed, **keys)
