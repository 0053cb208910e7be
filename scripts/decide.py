"""Decide by thresholds which words changed."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from sensedrift.change.binary import apply_thresholds
from sensedrift.change.scoring import read_scores
from sensedrift.storage import write_table
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, scores: list[Path]) -> None:
    table = apply_thresholds(pd.concat(map(read_scores, scores), ignore_index=True), **job.settings)
    table = table.sort_values(["model", "role", "target"], kind="stable")
    write_table(pa.Table.from_pandas(table, preserve_index=False), out)


if __name__ == "__main__":
    run(main)
