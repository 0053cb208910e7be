"""Write scores.tsv, ranking.tsv and senses.tsv."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sensedrift.change.scoring import read_scores
from sensedrift.report.tables import ranking, use_rows, write_tsv
from sensedrift.storage import read_label, read_table
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: list[Path], scores: Path, uses: list[Path], senses: list[Path]) -> None:
    model, clustering, table = (
        job.settings["model"],
        job.settings["clustering"],
        read_scores(scores),
    )

    def sense_rows() -> Iterator[pd.DataFrame]:
        for use_file, sense_file in zip(target_files(*uses), target_files(*senses), strict=True):
            label = read_label(use_file)
            yield use_rows(
                read_table(use_file).to_pandas(),
                job.settings["metadata"],
                model=model,
                clustering=clustering,
                target=label["target"],
                role=label["role"],
                sense=read_table(sense_file)[clustering].to_pandas(),
            )

    write_tsv([table], out[0])
    write_tsv([ranking(table, model=model, measure=job.settings["measure"])], out[1])
    write_tsv(sense_rows(), out[2])


if __name__ == "__main__":
    run(main)
