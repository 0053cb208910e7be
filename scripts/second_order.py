"""Average the context words' vectors around each of a shard's uses."""

from pathlib import Path

from sensedrift.models.context_sum import context_words
from sensedrift.models.second_order import second_order
from sensedrift.models.vectors import vectors_table
from sensedrift.storage import read_label
from sensedrift.type_vectors.store import TypeVectors
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path, types: Path) -> None:
    model, key, settings = TypeVectors.load(types), folder_key(types), job.settings
    for file in job.each(target_files(uses)):
        found = read_uses(file)
        ids = [use.id for use in found]
        contexts = [context_words(use, settings["unit"], settings["context"]) for use in found]
        if miss := job.miss(out / file.name, read_label(file), key, ids, contexts):
            vectors = second_order(contexts, model, settings["seed"])
            miss.fill(vectors_table(ids, vectors, "the target stands alone"))


if __name__ == "__main__":
    run(main)
