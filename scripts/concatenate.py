"""Join several models' vectors for a shard."""

from pathlib import Path

from sensedrift.models.vectors import concatenate, missing_reason, read_vectors, vectors_table
from sensedrift.storage import read_label, read_table
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, parts: list[Path]) -> None:
    for first in job.each(target_files(parts[0])):
        files = [folder / first.name for folder in parts]
        keys = [read_label(file)["key"] for file in files]
        if miss := job.miss(out / first.name, read_label(first), keys):
            ids = read_table(first, ["use_id"])["use_id"].to_pylist()
            vectors = concatenate(list(map(read_vectors, files)), job.settings["normalize"])
            miss.fill(vectors_table(ids, vectors, max(map(missing_reason, files))))


if __name__ == "__main__":
    run(main)
