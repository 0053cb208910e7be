"""Sum the type vectors around each of a shard's uses."""

from functools import cache
from pathlib import Path

from sensedrift.models.context_sum import context_sums, context_words
from sensedrift.models.vectors import Vectors, vectors_table
from sensedrift.storage import read_label
from sensedrift.type_vectors.store import TypeVectors
from sensedrift.type_vectors.vocabulary import inverse_document_frequency
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path, types: Path, idf: list[Path]) -> None:
    @cache
    def model() -> tuple[TypeVectors, Vectors | None]:
        loaded = TypeVectors.load(types)
        return loaded, inverse_document_frequency(idf[0], loaded.words) if idf else None

    keys = [folder_key(folder) for folder in (types, *idf)]
    for file in job.each(target_files(uses)):
        found = read_uses(file)
        ids = [use.id for use in found]
        contexts = [
            context_words(use, job.settings["unit"], job.settings["context"]) for use in found
        ]
        if miss := job.miss(out / file.name, read_label(file), keys, ids, contexts):
            vectors = context_sums(contexts, *model())
            miss.fill(vectors_table(ids, vectors, "the model knows no word of the context"))


if __name__ == "__main__":
    run(main)
