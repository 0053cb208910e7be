"""Write uses of random words."""

from pathlib import Path

from sensedrift.corpora.sentences import part_folders
from sensedrift.uses.search import random_uses
from sensedrift.uses.tables import uses_table
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run

SAMPLE_USES = 500  # A dimension's spread is then known to about 3%.


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    label, periods = {"target": "", "role": "sample"}, dict(job.settings["periods"])
    if miss := job.miss(out / "sample.parquet", label, [folder_key(folder) for folder in corpus]):
        per_period, seed = SAMPLE_USES // len(periods), job.settings["seed"]
        miss.fill(
            uses_table(random_uses(part_folders(corpus), periods, per_period=per_period, seed=seed))
        )


if __name__ == "__main__":
    run(main)
