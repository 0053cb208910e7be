"""Train skip-gram on each period, and align the spaces."""

from pathlib import Path

from sensedrift.corpora.dates import Periods
from sensedrift.corpora.sentences import Corpus
from sensedrift.kinds.procrustes import Procrustes
from sensedrift.models.procrustes import train_aligned
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.running.job import Job
from sensedrift.stored.shards import Output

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
