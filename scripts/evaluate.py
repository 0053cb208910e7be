"""Compare scores and senses with every gold."""

from collections.abc import Iterator
from pathlib import Path

from sensedrift.change.scoring import read_scores
from sensedrift.corpora.records import Gold
from sensedrift.evaluation.table import Labelled, evaluation_table
from sensedrift.frames import read_frame, write_frame
from sensedrift.storage import read_label, read_table
from sensedrift.tsv import write_tsv
from sensedrift.uses.tables import GOLD_COLUMNS, has_gold
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import files_by_model, target_files


def main(job: Job, out: list[Path], scores: Path, uses: list[Path], senses: list[Path]) -> None:
    sense_files = files_by_model(senses, job.settings["models"])

    def labelled() -> Iterator[Labelled]:
        for file in job.each(target_files(*uses)):
            table, label = read_table(file, GOLD_COLUMNS), read_label(file)
            if has_gold(table) or label["role"] == "planted":
                found = {m: read_frame(files[file.name]) for m, files in sense_files.items()}
                yield Labelled(label["target"], label["role"], table.to_pandas(), found)

    table = evaluation_table(
        read_scores(scores),
        labelled(),
        [Gold(**gold) for gold in job.settings["golds"]],
        **{key: job.settings[key] for key in ("periods", "data_name", "seed")},
    )
    write_frame(table, out[0])
    write_tsv([table], out[1])


if __name__ == "__main__":
    run(main)
