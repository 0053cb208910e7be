"""Gather one model's vectors for a shard, and standardise them if there is a sample."""

from pathlib import Path

from sensedrift.models.vectors import missing_reason, read_vectors, standardize, vectors_table
from sensedrift.storage import read_label, read_table
from sensedrift.workflow.cache import link
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, raw: Path, sample: list[Path]) -> None:
    files = target_files(raw / job.options["subfolder"])
    if not sample:
        for file in files:
            link(file, out / file.name)
        return
    (sample_file,) = target_files(sample[0] / job.options["subfolder"])
    yardstick, sample_key = read_vectors(sample_file), read_label(sample_file)["key"]
    for file in job.each(files):
        label = read_label(file)
        if miss := job.miss(out / file.name, label, label["key"], sample_key):
            ids = read_table(file, ["use_id"])["use_id"].to_pylist()
            why_missing = missing_reason(file) or "the text is too short to standardise by"
            miss.fill(vectors_table(ids, standardize(read_vectors(file), yardstick), why_missing))


if __name__ == "__main__":
    run(main)
