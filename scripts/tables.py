"""Write the tables of scores and of senses."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from sensedrift.change.ranking import ranking
from sensedrift.change.scoring import read_scores
from sensedrift.frames import typed
from sensedrift.report.senses import NAME_COLUMNS, Portrait
from sensedrift.report.timeline import SHARE_COLUMNS, TIMING_COLUMNS, Timeline
from sensedrift.report.use_rows import use_rows
from sensedrift.storage import read_label, read_table
from sensedrift.tsv import write_tsv
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files

USE_COLUMNS = ["use_id", "document", "period", "year", "metadata"]
BATCH = 100  # targets; a data frame for each would take most of the time


def main(
    job: Job,
    out: list[Path],
    scores: Path,
    uses: list[Path],
    senses: list[Path],
    described: list[Path],
    assessed: list[Path],
) -> None:
    model, clustering = job.settings["model"], job.settings["clustering"]

    def with_senses(use_file: Path, sense_file: Path) -> pa.Table:
        table, label = read_table(use_file, USE_COLUMNS), read_label(use_file)
        for name in ("target", "role"):
            table = table.append_column(name, pa.repeat(label[name], len(table)))
        return table.append_column("sense", read_table(sense_file, [clustering])[clustering])

    def sense_rows() -> Iterator[pd.DataFrame]:
        pairs = list(zip(target_files(*uses), target_files(*senses), strict=True))
        for first in range(0, len(pairs), BATCH):
            batch = pa.concat_tables(with_senses(*pair) for pair in pairs[first : first + BATCH])
            metadata = job.settings["metadata"]
            yield use_rows(batch.to_pandas(), metadata, model=model, clustering=clustering)

    table = read_scores(scores)
    write_tsv([table], out[0])
    write_tsv([ranking(table, model=model, **job.settings["ranking"])], out[1])
    write_tsv(sense_rows(), out[2])

    timeline, names, shares, times = Timeline(**job.settings["timeline"]), [], list[dict](), []
    files = zip(*(target_files(*stage) for stage in (uses, described, assessed)), strict=True)
    for use_file, description, assessment in job.each(list(files)):
        word = Portrait.load(use_file, description)
        counts = timeline.counts(word.senses)
        names += word.name_rows()
        shares += (word.label | row for row in timeline.shares(counts))
        times.append(word.label | timeline.timing(counts, assessment))
    write_tsv([typed(names, NAME_COLUMNS)], out[3])
    write_tsv([typed(shares, SHARE_COLUMNS)], out[4])
    write_tsv([typed(times, TIMING_COLUMNS)], out[5])


if __name__ == "__main__":
    run(main)
