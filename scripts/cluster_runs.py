"""Cluster each of a shard's pseudowords several times, into its true number of senses."""

from pathlib import Path

from sensedrift.models.vectors import read_vectors
from sensedrift.storage import read_label, read_table
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path, vectors: Path) -> None:
    for file in job.each(target_files(vectors)):
        label, table = read_label(file), read_table(uses / file.name, ["use_id", "gold_sense"])
        k = len(table["gold_sense"].drop_null().unique())
        if miss := job.miss(out / file.name, label, label["key"], k):
            from sensedrift.clustering.senses import runs_table  # Slow, so only at a miss.

            ids, target = table["use_id"].to_pylist(), label["target"]
            miss.fill(runs_table(ids, read_vectors(file), k, target=target, **job.settings))


if __name__ == "__main__":
    run(main)
