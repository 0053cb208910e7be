"""Group the uses of a shard's targets into senses."""

from pathlib import Path

import numpy as np

from sensedrift.models.vectors import present, read_vectors
from sensedrift.storage import read_label, read_table
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path, vectors: Path) -> None:
    for file in job.each(target_files(vectors)):
        label, table = (
            read_label(file),
            read_table(uses / file.name, ["use_id", "period", "gold_sense"]),
        )
        has_gold = table["gold_sense"].null_count < len(table)
        periods = table["period"].to_pylist() if has_gold else None
        if miss := job.miss(out / file.name, label, label["key"], periods):
            from sensedrift.clustering.senses import senses_table  # Slow, so only at a miss.

            ids, target = table["use_id"].to_pylist(), label["target"]
            settings: dict = job.settings | {"cut": job.settings["cut"] or label.get("cut")}
            found = read_vectors(file)
            if label.get("one_sense"):  # Its vectors differ by period alone.
                found = np.where(present(found), 1.0, np.nan)[:, None]
            miss.fill(senses_table(ids, found, periods, target=target, **settings))


if __name__ == "__main__":
    run(main)
