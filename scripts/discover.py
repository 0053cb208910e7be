"""Make targets of the words at the top of the vocabulary's ranking, and write discovery.tsv."""

from pathlib import Path

import pyarrow as pa

from sensedrift.report.tables import write_tsv
from sensedrift.spelling import fold
from sensedrift.storage import read_table, write_table
from sensedrift.workflow.job import Job, run


def main(job: Job, out: list[Path], ranked: Path) -> None:
    words = read_table(ranked / "words.parquet").to_pandas()
    unlisted = ~words["word"].map(fold).isin(map(fold, job.settings["listed"]))
    chosen = unlisted & (words.index < job.settings["count"])
    table = pa.Table.from_pandas(words[chosen], preserve_index=False)
    write_table(table, out[0] / "chosen.parquet", passed_over=int((unlisted & ~chosen).sum()))
    write_tsv([words.assign(studied=(chosen | ~unlisted).astype(int))], out[1])


if __name__ == "__main__":
    run(main)
