"""Count some blocks of the co-occurrence matrix."""

from pathlib import Path

from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan

TITLE = "Counting co-occurrences"


class Given(Settings):
    window: int
    vocabulary: int
    min_count: int
    memory_mb: int
    job: int
    jobs: int


def settings(plan: Plan, level: str, window: str, top: str, min: str, job: str) -> Given:
    counted = {"window": int(window), "vocabulary": int(top), "min_count": int(min)}
    compute = plan.config.compute
    return Given(**counted, memory_mb=compute.memory_mb, job=int(job), jobs=compute.count_jobs)


def main(store: Store, given: Given, vocabulary: Folder) -> Folder:
    return store.folder(build, store, given, vocabulary)


def build(folder: Path, store: Store, given: Given, vocabulary: Folder) -> None:
    from sensedrift.models.type_vectors.cooccurrence import count_blocks

    def progress(done: int, total: int) -> None:
        store.report(f"{done} of {total} blocks")

    count_blocks(vocabulary.path, folder, **dict(given), threads=store.threads, progress=progress)
