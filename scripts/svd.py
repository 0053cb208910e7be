"""Weight the counts by PPMI, and reduce them to type vectors."""

from pathlib import Path

from sensedrift.config.kinds.ppmi_svd import PpmiSvd
from sensedrift.models.type_vectors.blocks import Matrix
from sensedrift.models.type_vectors.store import write_type_vectors
from sensedrift.models.type_vectors.vocabulary import frequent_words
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan

TITLE = "SVD"


class Given(Settings):
    alpha: float
    dimensions: int
    gamma: float
    vocabulary: int
    min_count: int
    seed: int


def settings(plan: Plan, model: str) -> Given:
    return Given.pick(plan.model_of(model, PpmiSvd), seed=plan.seed_of(model))


def main(store: Store, given: Given, counts: list[Folder], vocabulary: Folder) -> Folder:
    table = frequent_words(vocabulary.path, vocabulary=given.vocabulary, min_count=given.min_count)
    matrix = Matrix([folder.path for folder in counts])
    return store.folder(build, store, given, table["word"].to_pylist(), matrix)


def build(folder: Path, store: Store, given: Given, words: list[str], counts: Matrix) -> None:
    from sensedrift.models.type_vectors.svd import ppmi_svd

    def progress(passes: int) -> None:
        store.report(f"pass {passes} over the matrix")

    keys = given.model_dump(exclude={"vocabulary", "min_count"})
    vectors = ppmi_svd(counts, len(words), **keys, threads=store.threads, progress=progress)
    write_type_vectors(folder, words, vectors)
