"""Test a shard's targets, look for confounds, and date their change."""

from pathlib import Path

from sensedrift.change.comparing import read_compared
from sensedrift.storage import read_label, read_table
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: Path, vectors: Path, senses: list[Path]) -> None:
    settings, measure = job.settings, job.settings["measure"]
    for file in job.each(target_files(uses)):
        label, found = read_label(file), read_uses(file)
        keys = [read_label(folder / file.name)["key"] for folder in (vectors, *senses)]
        if miss := job.miss(out / file.name, label, keys, found, label["in_blocks"]):
            from sensedrift.change.assessing import Assessment  # Slow, so only at a miss.

            assessment = Assessment(
                label["target"],
                found,
                read_compared(vectors / file.name),
                label["in_blocks"],
                **{key: settings[key] for key in ("periods", "min_uses", "seed")},
            )
            labels = None
            for folder in senses:
                column = read_table(folder / file.name)[measure.removeprefix("jsd_")]
                labels = column.fill_null(-1).to_numpy()
            table = assessment.table(
                measure, labels, settings["language"], testable=settings["testable"]
            )
            miss.fill(table, timing=assessment.timing())


if __name__ == "__main__":
    run(main)
