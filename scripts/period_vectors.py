"""Give each of a shard's uses its word's vector in its period."""

from functools import cache
from pathlib import Path

import numpy as np

from sensedrift.models.vectors import vectors_table
from sensedrift.storage import read_label
from sensedrift.type_vectors.store import TypeVectors
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path, types: Path) -> None:
    @cache
    def space(period: str) -> TypeVectors | None:
        folder = types / str(job.settings["periods"].index(period))
        return TypeVectors.load(folder) if folder.exists() else None

    @cache
    def vector(period: str, word: str) -> np.ndarray | float:
        known = space(period)
        return known.vectors[row] if known and (row := known.rows([word])[0]) >= 0 else np.nan

    key = folder_key(types)
    for file in job.each(target_files(uses)):
        label, found = read_label(file), read_uses(file)
        words = [(use.id, use.period, use.lemma.word) for use in found]
        if miss := job.miss(out / file.name, label, key, words):
            vectors = np.full((len(found), job.settings["dimensions"]), np.nan)
            real = label["role"] in ("target", "random")
            for number, (_, period, word) in enumerate(words if real else []):
                vectors[number] = vector(period, word)
            why = "is a phrase, or is rare in the period's text" if real else "is not in the text"
            table = vectors_table([use.id for use in found], vectors, f"the word {why}")
            miss.fill(table, one_sense=True)


if __name__ == "__main__":
    run(main)
