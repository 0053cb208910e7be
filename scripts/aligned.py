"""Train skip-gram on each period, and align the spaces."""

from pathlib import Path

from sensedrift.config.kinds.procrustes import Procrustes
from sensedrift.models.procrustes import train_aligned
from sensedrift.store.folders import Output
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.text.dates import Periods
from sensedrift.text.sentences import Corpus

TITLE = "Training each period"


class Given(Settings):
    periods: Periods
    skip_gram: Procrustes
    seed: int


def settings(plan: Plan, model: str) -> Given:
    return Given(
        periods=plan.periods, skip_gram=plan.model_of(model, Procrustes), seed=plan.seed_of(model)
    )


def main(job: Job, given: Given, out: Output, corpus: Corpus) -> None:
    job.folder(out, build, job, given, corpus)


def build(folder: Path, job: Job, given: Given, corpus: Corpus) -> None:
    keys = given.skip_gram.model_dump(exclude={"kind", "seed"})
    train_aligned(corpus.parts, given.periods, folder, job.report, seed=given.seed, **keys)
